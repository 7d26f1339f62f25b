#include "runtime/data_models/hog/window.h"

#include <fmt/core.h>

#include "runtime/data_models/windows/lazy.h"
#include "runtime/grammar/pose.h"

namespace sg::hog {
namespace {

Shape shape_of(Arguments& arguments) {
  const auto [columns, rows] = cells_of(arguments);
  return {columns, rows};
}

}  // namespace

Window::Window(Arguments& arguments)
    : shape(shape_of(arguments)), cell(arguments.number("cell", Arguments::Range::Positive)) {
  const Frame frame = frame_of(arguments.model(), arguments.plane());
  angle = frame.angle;
  mirrored = frame.mirrored;
  if (arguments.model().planes[arguments.plane()].axes != 2)
    arguments.refuse("", "`hog` needs a symbol with the axes x and y", "give its pose those two, or use `filters`");
}

const Level& Window::level(FeatureCache& cache) const {
  const Octaves& image = octaves_of(cache);
  require_pixel_in_cell(image.layout(), cell);
  return *lazily(cache, fmt::format("hog {:.9g} {:.9g} {}", cell, angle, mirrored),
                 [&] { return std::make_shared<const Level>(Level::covering(image, placement().lattice(cache))); });
}

}  // namespace sg::hog
