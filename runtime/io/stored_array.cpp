#include "runtime/io/stored_array.h"

namespace sg {

StoredArray::StoredArray(File file, std::filesystem::path path, int axes)
    : file_(std::move(file)), path_(std::move(path)), axes_(axes) {
  header_ = reading(path_, [&] {
    std::rewind(file_.handle());
    return read_npy_header({[&](std::span<char> buffer) { return file_.read(buffer); }, file_.size()});
  });
  const std::size_t rank = header_.shape.size();
  strides_.resize(rank);
  std::int64_t stride = 1;
  for (std::size_t i = 0; i < rank; i++) {
    const std::size_t axis = header_.column_major ? i : rank - 1 - i;
    strides_[axis] = stride;
    stride *= header_.shape[axis];
  }
}

void StoredArray::create(const std::filesystem::path& path, const Shape& shape) {
  writing(path, [&] {
    const std::string header = npy_header_bytes(shape);
    File file = File::create(path);
    file.reserve(std::ssize(header) + (value_count(shape, max_stored_values) * std::int64_t{sizeof(float)}));
    file.write(header);
    file.close();
  });
}

StoredArray StoredArray::open_for_update(const std::filesystem::path& path, int axes) {
  return {writing(path, [&] { return File::update(path); }), path, axes};
}

std::int64_t StoredArray::byte_of(std::int64_t layer, const Area::Point& at) const {
  std::int64_t item = 0;
  for (int i = 0; i < std::ssize(strides_); i++) {
    const std::size_t axis = strides_.size() - 1 - i;
    item += strides_[axis] * (i < axes_ ? at[i] : layer % header_.shape[axis]);
    if (i >= axes_) layer /= header_.shape[axis];
  }
  return header_.bytes + (item * header_.item_size);
}

void StoredArray::read(std::int64_t layer, const Area& area, std::span<float> values) const {
  if (area.empty()) return;
  // A run goes along the position axis that is fastest in the file, past the other layers if they are faster still.
  const int along = header_.column_major ? std::max(axes_ - 1, 0) : 0;
  const std::int64_t gap = axes_ == 0 ? 1 : strides_[strides_.size() - 1 - along];
  const std::int64_t spacing = along == 0 ? 1 : area.length(0) * std::int64_t{along == 2 ? area.length(1) : 1};
  const bool in_place = gap == 1 && spacing == 1;
  const std::int64_t items = ((area.length(along) - 1) * gap) + 1;
  std::vector<char> bytes(items * header_.item_size);
  std::vector<float> run(in_place ? 0 : items);
  Area::Point one_run{1, 1, 1};
  one_run[along] = area.length(along);
  reading(path_, [&] {
    area.for_each_part(one_run, [&](const Area& part) {
      float* first = &values[area.index(part.low)];
      file_.read_at(byte_of(layer, part.low), bytes);
      header_.decode(bytes, in_place ? std::span(first, items) : run);
      for (std::int64_t i = 0; !in_place && i < area.length(along); i++) first[i * spacing] = run[i * gap];
    });
  });
}

void StoredArray::write(std::int64_t layer, const Area& part, const Area& area, std::span<const float> values) const {
  writing(path_, [&] {
    part.for_each_row([&](const Area::Point& at) {
      file_.write_at(byte_of(layer, at), bytes_of(values.subspan(area.index(at), part.length(0))));
    });
  });
}

void StoredArray::close() {
  writing(path_, [&] { file_.close(); });
}

}  // namespace sg
