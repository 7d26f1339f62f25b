#include "runtime/io/tiff_file.h"

#include <set>

#include "runtime/io/file.h"
#include "runtime/io/module.h"
#include "runtime/io/tiff/entries.h"

namespace sg {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 4> magics{{{"II*\0", 4}, {"MM\0*", 4}, {"II+\0", 4}, {"MM\0+", 4}}};

void* entry(const char* function) { return module_entry(SG_TIFF_MODULE, function, "its format needs libtiff"); }

/// libtiff takes a TIFF that is cut between its pages for a shorter one, so follow the chain of their directories.
void require_whole_tiff(const fs::path& path, std::string_view start) {
  const bool big_endian = start[0] == 'M';
  const bool big_tiff = start[big_endian ? 3 : 2] == '+';
  const int offset_bytes = big_tiff ? 8 : 4;
  const int count_bytes = big_tiff ? 8 : 2;
  const int entry_bytes = big_tiff ? 20 : 12;
  File file = File::open(path);
  const auto number_at = [&](std::uint64_t at, int length) {
    std::string bytes(length, 0);
    if (std::fseek(file.handle(), static_cast<long>(at), SEEK_SET) != 0 || file.read(bytes) < bytes.size())
      throw Error("it is damaged or cut short");
    if (!big_endian) std::ranges::reverse(bytes);
    std::uint64_t number = 0;
    for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  };
  std::set<std::uint64_t> seen;
  for (std::uint64_t page = number_at(offset_bytes, offset_bytes); page != 0;
       page = number_at(page + count_bytes + (number_at(page, count_bytes) * entry_bytes), offset_bytes))
    if (!seen.insert(page).second) throw Error("it is damaged: its pages run in a circle");
}

}  // namespace

bool is_tiff(std::string_view first_bytes) { return std::ranges::count(magics, first_bytes.substr(0, 4)) > 0; }

std::unique_ptr<ImageSource> open_tiff(const fs::path& path) {
  require_whole_tiff(path, read_bytes(path, 4));
  return std::unique_ptr<ImageSource>(reinterpret_cast<decltype(&sg_open_tiff)>(entry("sg_open_tiff"))(path.c_str()));
}

void write_tiff(const fs::path& path, int width, int height, const GreyFiller& fill) {
  writing(path, [&] {
    reinterpret_cast<decltype(&sg_write_tiff)>(entry("sg_write_tiff"))(path.c_str(), width, height, fill);
  });
}

}  // namespace sg
