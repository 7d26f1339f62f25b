#include "runtime/io/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "runtime/io/item_types.h"
#include "runtime/support/error.h"

namespace sg {
namespace {

constexpr std::size_t max_header_bytes = 1 << 16;
constexpr std::size_t max_axes = 32;
constexpr std::int64_t chunk_values = 1 << 14;
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

[[noreturn]] void damaged() { throw Error("its header is damaged"); }

std::string read_exactly(const NpySource& source, std::size_t count) {
  std::string bytes(count, '\0');
  if (source.read(bytes) != count) throw Error("it ends inside its header");
  return bytes;
}

/// The rest of the header from a key's value on. The header is a Python dictionary, here without its spaces.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::string pattern = fmt::format("'{}':", key);
  const std::size_t at = header.find(pattern);
  if (at == std::string_view::npos) damaged();
  return header.substr(at + pattern.size());
}

void parse_type(std::string_view text, NpyHeader& header) {
  if (text.starts_with('[')) throw Error("it holds records, not plain numbers");
  const std::size_t end = text.find('\'', 1);
  if (!text.starts_with('\'') || end == std::string_view::npos || end < 3) damaged();
  const std::string_view name = text.substr(2, end - 2);
  const auto* type = std::ranges::find_if(
      items::types, [&](const items::Type& known) { return name == fmt::format("{}{}", known.kind, known.size); });
  if (type == items::types.end())
    throw Error(fmt::format("its type, {}, is not a real number", text.substr(0, end + 1)));
  header.swapped = (text[1] == '<' || text[1] == '>') && text[1] != native_order;
  header.item_size = type->size;
  header.convert = type->converter;
}

Shape parse_shape(std::string_view text) {
  if (!text.starts_with('(')) damaged();
  Shape shape;
  for (text.remove_prefix(1); !text.starts_with(')');) {
    std::int64_t length = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), length);
    if (error != std::errc() || length < 0 || shape.size() == max_axes) damaged();
    shape.push_back(length);
    text.remove_prefix(end - text.data());
    if (text.starts_with('L')) text.remove_prefix(1);  // Python 2's long integers.
    if (text.starts_with(',')) text.remove_prefix(1);
  }
  return shape;
}

/// Yields the row-major index of each value of a column-major array in turn.
class ColumnMajorWalk {
 public:
  explicit ColumnMajorWalk(const Shape& shape) : shape_(shape), at_(shape.size()), strides_(shape.size(), 1) {
    for (std::size_t axis = shape.size(); axis-- > 1;) strides_[axis - 1] = strides_[axis] * shape[axis];
  }
  std::int64_t next() {
    const std::int64_t current = index_;
    for (std::size_t axis = 0; axis < shape_.size(); axis++) {
      index_ += strides_[axis];
      if (++at_[axis] < shape_[axis]) break;
      index_ -= strides_[axis] * shape_[axis];
      at_[axis] = 0;
    }
    return current;
  }

 private:
  Shape shape_, at_, strides_;
  std::int64_t index_ = 0;
};

}  // namespace

NpyHeader read_npy_header(const NpySource& source) {
  if (source.size < std::ssize(npy_magic) || read_exactly(source, npy_magic.size()) != npy_magic)
    throw Error("it is not a NumPy array");
  const int version = static_cast<unsigned char>(read_exactly(source, 2)[0]);
  if (version < 1 || version > 3) throw Error(fmt::format("version {} of NumPy's format is not known", version));
  const std::string length_bytes = read_exactly(source, version == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t i = length_bytes.size(); i-- > 0;)
    length = length << 8 | static_cast<unsigned char>(length_bytes[i]);
  if (length > max_header_bytes) damaged();

  std::string text = read_exactly(source, length);
  std::erase(text, ' ');
  std::ranges::replace(text, '"', '\'');
  NpyHeader header{.shape = parse_shape(value_of(text, "shape"))};
  parse_type(value_of(text, "descr"), header);
  const std::string_view order = value_of(text, "fortran_order");
  header.column_major = order.starts_with("True");
  if (!header.column_major && !order.starts_with("False")) damaged();

  header.bytes = static_cast<std::int64_t>(npy_magic.size() + 2 + length_bytes.size() + length);
  const std::int64_t left = source.size - header.bytes;
  const std::int64_t needed = value_count(header.shape, max_stored_values) * header.item_size;
  if (left < needed)
    throw Error(fmt::format("it is cut short: the shape {} needs {} bytes, and {} are there", shape_text(header.shape),
                            needed, left));
  return header;
}

void NpyHeader::decode(std::span<char> items, std::span<float> values) const {
  if (swapped)
    for (auto item = items.begin(); item != items.end(); item += item_size) std::reverse(item, item + item_size);
  convert(items.data(), values);
}

std::vector<float> read_npy_values(const NpySource& source, const NpyHeader& header) {
  std::vector<float> values(value_count(header.shape));
  std::vector<char> items(chunk_values * header.item_size);
  std::vector<float> scattered(header.column_major ? chunk_values : 0);
  ColumnMajorWalk walk(header.shape);
  for (std::int64_t done = 0; done < std::ssize(values); done += chunk_values) {
    const std::size_t count = std::min(chunk_values, std::ssize(values) - done);
    const std::span bytes(items.data(), count * header.item_size);
    if (source.read(bytes) != bytes.size()) throw Error("it is cut short");
    const std::span converted(header.column_major ? scattered.data() : &values[done], count);
    header.decode(bytes, converted);
    if (header.column_major)
      for (const float value : converted) values[walk.next()] = value;
  }
  return values;
}

std::string npy_header_bytes(const Shape& shape) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t preamble = npy_magic.size() + 4;
  std::string text = fmt::format("{{'descr': '{}f4', 'fortran_order': False, 'shape': ({}{}), }}", native_order,
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  text.append(alignment - 1 - (preamble + text.size()) % alignment, ' ') += '\n';
  const std::array<char, 4> version_and_length{1, 0, static_cast<char>(text.size()),
                                               static_cast<char>(text.size() >> 8)};
  return std::string(npy_magic).append(version_and_length.data(), version_and_length.size()) + text;
}

}  // namespace sg
