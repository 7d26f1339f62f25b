#include "runtime/io/array.h"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <exception>

#include "runtime/io/stored_array.h"

namespace sg {
namespace {

constexpr std::string_view zip_magic = "PK";
constexpr std::string_view npy_extension = ".npy";

using Zip = std::unique_ptr<zip_t, void (*)(zip_t*)>;

Zip open_zip(const std::filesystem::path& path, int flags) {
  int code = 0;
  Zip zip(zip_open(path.c_str(), flags, &code), zip_discard);
  if (zip) return zip;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = code == ZIP_ER_NOZIP ? "the archive is damaged or cut short" : zip_error_strerror(&error);
  zip_error_fini(&error);
  throw Error(cause);
}

NpySource file_source(const std::filesystem::path& path) {
  auto file = std::make_shared<File>(File::open(path));
  return {[file](std::span<char> buffer) { return file->read(buffer); }, file->size()};
}

NpySource member_source(zip_t* zip, zip_uint64_t index) {
  zip_stat_t status;
  zip_file_t* opened = zip_stat_index(zip, index, 0, &status) == 0 ? zip_fopen_index(zip, index, 0) : nullptr;
  if (opened == nullptr) throw Error(zip_strerror(zip));
  const auto read = [member = std::shared_ptr<zip_file_t>(opened, zip_fclose)](std::span<char> buffer) {
    const zip_int64_t count = zip_fread(member.get(), buffer.data(), buffer.size());
    if (count < 0) throw Error(fmt::format("the archive is damaged ({})", zip_file_strerror(member.get())));
    return static_cast<std::size_t>(count);
  };
  return {read, static_cast<std::int64_t>(status.size)};
}

void add_member(zip_t* zip, const std::string& name, zip_source_t* source) {
  const zip_int64_t index = source != nullptr ? zip_file_add(zip, name.c_str(), source, ZIP_FL_ENC_UTF_8) : -1;
  if (index < 0) zip_source_free(source);
  // A fixed date, the format's first, makes equal results equal files.
  constexpr zip_uint16_t first_date = 1 << 5 | 1;
  if (index < 0 || zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) != 0 ||
      zip_file_set_dostime(zip, index, 0, first_date, 0) != 0)
    throw Error(zip_strerror(zip));
}

/// The header must outlive the closing of the archive, which is when libzip reads the fragments.
void add_member(zip_t* zip, const ArrayPieces& array, std::span<const char> header) {
  std::vector<zip_buffer_fragment_t> fragments;
  const auto add = [&](std::span<const char> bytes) {
    fragments.push_back({reinterpret_cast<zip_uint8_t*>(const_cast<char*>(bytes.data())), bytes.size()});
  };
  add(header);
  for (const auto piece : array.pieces) add(bytes_of(piece));
  add_member(zip, array.name + std::string(npy_extension),
             zip_source_buffer_fragment(zip, fragments.data(), fragments.size(), 0));
}

/// This is when libzip writes.
void close_zip(Zip zip, const Pulse& pulse) {
  struct Watch {
    const Pulse& pulse;
    std::exception_ptr thrown;
  } watch{pulse};
  const auto cancels = [](zip_t*, void* state) {
    try {
      static_cast<Watch*>(state)->pulse();
    } catch (...) {
      static_cast<Watch*>(state)->thrown = std::current_exception();
      return 1;
    }
    return 0;
  };
  if (pulse) zip_register_cancel_callback_with_state(zip.get(), cancels, nullptr, &watch);
  if (zip_close(zip.get()) != 0) {
    if (watch.thrown) std::rethrow_exception(watch.thrown);
    throw Error(zip_strerror(zip.get()));
  }
  std::ignore = zip.release();  // Closing freed it.
}

}  // namespace

std::int64_t value_count(const Shape& shape, std::int64_t limit) {
  std::int64_t nonempty = 1;
  for (const std::int64_t length : shape) {
    if (length > limit / nonempty)
      throw Error(fmt::format("the shape {} has more than the limit of {} values", shape_text(shape), limit));
    nonempty *= std::max<std::int64_t>(length, 1);
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : nonempty;
}

std::string shape_text(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

bool is_array_file(std::string_view first_bytes) {
  return first_bytes.starts_with(npy_magic) || first_bytes.starts_with(zip_magic);
}

struct ArrayFile::Archive {
  Zip zip;
  std::vector<zip_uint64_t> members;  ///< For each entry.
};

ArrayFile::ArrayFile(std::filesystem::path path) : path_(std::move(path)) {
  reading(path_, [&] {
    if (read_bytes(path_, zip_magic.size()) != zip_magic) {
      entries_.push_back({"", read_npy_header(file_source(path_)).shape});
      return;
    }
    archive_ = std::make_unique<Archive>(Archive{open_zip(path_, ZIP_RDONLY)});
    zip_t* zip = archive_->zip.get();
    for (zip_int64_t index = 0; index < zip_get_num_entries(zip, 0); index++) {
      const char* stored_name = zip_get_name(zip, index, 0);
      std::string_view name = stored_name != nullptr ? stored_name : "";
      if (!name.ends_with(npy_extension)) continue;
      name.remove_suffix(npy_extension.size());
      entries_.push_back({std::string(name), read_npy_header(member_source(zip, index)).shape});
      archive_->members.push_back(index);
    }
    if (entries_.empty()) throw Error("the archive holds no NumPy array");
  });
}

ArrayFile::ArrayFile(ArrayFile&&) noexcept = default;
ArrayFile::~ArrayFile() = default;

std::vector<float> ArrayFile::read(std::size_t entry) const {
  return reading(path_, [&] {
    const NpySource source =
        archive_ ? member_source(archive_->zip.get(), archive_->members.at(entry)) : file_source(path_);
    const NpyHeader header = read_npy_header(source);
    if (header.shape != entries_.at(entry).shape) throw Error("it changed while it was being read");
    std::vector<float> values = read_npy_values(source, header);
    std::array<char, 1> past_the_end{};
    // libzip verifies the checksum only when a read reaches the end.
    if (source.read(past_the_end) > 0 && archive_)
      throw Error("the archive is damaged (an array is longer than its shape)");
    return values;
  });
}

StoredArray ArrayFile::stored(std::size_t entry, int axes, const std::filesystem::path& scratch,
                              const Pulse& pulse) const {
  return reading(path_, [&]() -> StoredArray {
    if (!archive_) return {File::open(path_), path_, axes};
    const NpySource source = member_source(archive_->zip.get(), archive_->members.at(entry));
    File copy = writing(scratch, [&] { return File::temporary(scratch); });
    std::vector<char> buffer(1 << 20);
    std::int64_t done = 0;
    while (const std::size_t count = source.read(buffer)) {
      writing(scratch, [&] { copy.write_at(done, std::span(buffer).first(count)); });
      done += static_cast<std::int64_t>(count);
      pulse();
    }
    return {std::move(copy), path_, axes};
  });
}

void write_npy(const std::filesystem::path& path, const ArrayPieces& array) {
  writing(path, [&] {
    File file = File::create(path);
    file.write(npy_header_bytes(array.shape));
    for (const auto piece : array.pieces) file.write(bytes_of(piece));
    file.close();
  });
}

void write_npz(const std::filesystem::path& path, std::span<const ArrayPieces> arrays) {
  writing(path, [&] {
    std::vector<std::string> headers;
    for (const ArrayPieces& array : arrays) headers.push_back(npy_header_bytes(array.shape));
    Zip zip = open_zip(path, ZIP_CREATE | ZIP_TRUNCATE);
    for (std::size_t i = 0; i < arrays.size(); i++) add_member(zip.get(), arrays[i], headers[i]);
    close_zip(std::move(zip), {});
  });
}

void pack_npz(const std::filesystem::path& path, std::span<const std::filesystem::path> members, const Pulse& pulse) {
  writing(path, [&] {
    Zip zip = open_zip(path, ZIP_CREATE | ZIP_TRUNCATE);
    for (const std::filesystem::path& member : members)
      add_member(zip.get(), member.filename(), zip_source_file(zip.get(), member.c_str(), 0, 0));
    close_zip(std::move(zip), pulse);
  });
}

}  // namespace sg
