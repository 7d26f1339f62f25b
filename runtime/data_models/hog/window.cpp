#include "runtime/data_models/hog/window.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "runtime/grammar/pose.h"
#include "runtime/support/error.h"

namespace sg::hog {
namespace {

/// The cache makes one thing at a time, and levels should be made side by side.
struct LazyLevel {
  std::mutex mutex;
  std::optional<Level> level;
};

Shape shape_of(Arguments& arguments) {
  std::vector<double> cells = arguments.tuple("cells", Arguments::Range::Count);
  if (cells.empty()) cells = {arguments.number("cells", Arguments::Range::Count)};
  if (cells.size() <= 2 && std::ranges::max(cells) <= most_cells)
    return {static_cast<int>(cells.front()), static_cast<int>(cells.back())};
  arguments.refuse("cells", fmt::format("`cells` must be a width and a height of at most {}", most_cells),
                   "write `cells = (7, 7)`, with a larger `cell` for a larger window");
  return {};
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
  const double sample = std::min(image.layout().spacing[0], image.layout().spacing[1]);
  if (cell < sample) throw Error(fmt::format("a cell of {:g} is smaller than a pixel, which is {:g}", cell, sample));
  LazyLevel& lazy = *cache.shared(fmt::format("hog {:.9g} {:.9g} {}", cell, angle, mirrored),
                                  [] { return std::make_shared<LazyLevel>(); });
  const std::scoped_lock lock(lazy.mutex);
  if (!lazy.level) lazy.level = Level::covering(image, lattice());
  return *lazy.level;
}

}  // namespace sg::hog
