#include "runtime/io/labels.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/data_models/pixel_model.h"
#include "runtime/io/csv.h"
#include "runtime/io/image_file.h"
#include "runtime/io/png.h"

namespace sg {
namespace {

std::string number(double value) { return fmt::format("{:.10g}", value); }

std::string attribute_cell(const Model& model, const Object& object, const std::string& name) {
  const std::vector<Attribute>& attributes = model.grammar->symbols[object.symbol].attributes;
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  if (found == attributes.end()) return "";
  const double value = object.attributes[found - attributes.begin()];
  return found->kind == Attribute::Kind::Named ? model.grammar->names[static_cast<int>(value)] : number(value);
}

}  // namespace

LabelsWriter::LabelsWriter(std::filesystem::path path, const Model& model)
    : path_(std::move(path)), model_(model), file_(writing(path_, [&] { return File::create(path_); })) {
  for (const Symbol& symbol : model.grammar->symbols) {
    axes_ = std::max(axes_, symbol.axes);
    for (const Attribute& attribute : symbol.attributes)
      if (std::ranges::count(attributes_, attribute.name) == 0) attributes_.push_back(attribute.name);
  }
  std::vector<std::string> headings{"image", "object", "symbol", "x", "y"};
  if (axes_ == 3) headings.emplace_back("z");
  headings.insert(headings.end(), {"width", "height"});
  for (const std::string& name : attributes_)
    headings.push_back(std::ranges::count(headings, name) > 0 ? "attributes." + name : name);
  writing(path_, [&] { file_.write(csv_row(headings)); });
}

void LabelsWriter::add(const std::string& image, std::span<const Object> objects) {
  // The same path, written so that a spreadsheet does not take it for a formula.
  const std::string image_cell = image.find_first_of("=+-@") == 0 ? "./" + image : image;
  std::vector<int> numbers;
  int wholes = 0;
  writing(path_, [&] {
    for (const Object& object : objects) {
      const Symbol& symbol = model_.grammar->symbols[object.symbol];
      numbers.push_back(object.parent ? numbers.at(*object.parent) : ++wholes);
      std::vector<std::string> cells{image_cell, std::to_string(numbers.back()), symbol.name};
      for (int axis = 0; axis < axes_; axis++) cells.push_back(axis < symbol.axes ? number(object.position[axis]) : "");
      for (const int side : {0, 1}) cells.push_back(object.box ? number((*object.box)[side]) : "");
      for (const std::string& name : attributes_) cells.push_back(attribute_cell(model_, object, name));
      file_.write(csv_row(cells));
    }
  });
}

void LabelsWriter::close() {
  writing(path_, [&] { file_.close(); });
}

void write_mask(const std::filesystem::path& stem, const Model& model, int symbol, const ImageLayout& image,
                std::span<const Brick> bricks) {
  const auto mark = [&](auto& samples, auto on) {
    for (const Brick& brick : bricks)
      if (const Plane& plane = model.planes[brick.plane]; plane.symbol == symbol)
        samples[nearest_sample(image, grid_of(plane, image.extent()), brick.index)] = on;
  };
  const int axes = model.grammar->symbols[symbol].axes;
  if (axes == 2) {
    Picture mask(image.size[0], image.size[1]);
    mark(mask.pixels, std::uint8_t{255});
    return write_png(stem.string() + ".png", mask);
  }
  std::vector<float> mask(image.samples());
  mark(mask, 1.0F);
  write_image(stem.string() + ".npy", {{.size = image.size}, mask}, axes);
}

}  // namespace sg
