#include "runtime/data_models/hog/examples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/support/error.h"

namespace sg::hog {
namespace {

constexpr double most_turn = 0.15;  ///< Radians.
constexpr double most_zoom = 0.15;  ///< Octaves.
constexpr double near_cells = 1.5;  ///< A window this near to a label is no negative,
constexpr double near_sizes = 1.6;  ///< unless their sizes differ by more than this ratio.

/// From -1 to 1, with the same bits in every standard library.
double spread(Random& random) { return std::ldexp(static_cast<double>(random() >> 11), -52) - 1; }

bool same_lattice(const Window& a, const Window& b) {
  return a.cell == b.cell && a.angle == b.angle && a.mirrored == b.mirrored;
}

/// The features of a block of points with this one in its middle.
Level level_round(const Octaves& image, Lattice lattice, const Point& middle, const Shape& points) {
  lattice.origin = middle;
  lattice.origin = lattice.at((1 - points.columns) / 2.0, (1 - points.rows) / 2.0);
  return {image, lattice, points.columns, points.rows};
}

}  // namespace

Truth::Truth(const Training& training, Training::Subject& subject) {
  const Model& model = training.model;
  const std::string& name = model.grammar->symbols[subject.symbol].name;
  const std::vector<Window> planes(subject.planes.begin(), subject.planes.end());
  for (const Window& window : planes) {
    if (window.shape != planes[0].shape)
      throw Error(fmt::format("`hog` trains one filter for {}, so its `cells` must not vary", name));
    if (std::ranges::none_of(windows_, [&](const Window& other) { return same_lattice(window, other); }))
      windows_.push_back(window);
  }
  std::vector<Placement> placements(planes.size());
  std::ranges::transform(planes, placements.begin(), &Window::placement);
  for (const Dataset::Entry& source : training.dataset.entries) {
    Entry& entry = entries_.emplace_back();
    for (const Sighting& sighting : sightings_in(source, subject, placements)) {
      Instance instance{planes[sighting.plane], sighting.position};
      instance.window.mirrored = instance.window.mirrored != sighting.reflected;
      (sighting.reflected ? entry.reflected : entry.own).push_back(instance);
    }
    // A part that is not listed is unobserved, not absent.
    entry.complete = !entry.own.empty() || training.options.complete_labels;
    labels_ += entry.own.size() + entry.reflected.size();
  }
}

bool Truth::is_negative(std::size_t entry, const Window& window, const Point& point) const {
  return std::ranges::none_of(entries_[entry].own, [&](const Instance& label) {
    const auto [small, large] = std::minmax(window.cell, label.window.cell);
    const double x = point[0] - label.position[0];
    const double y = point[1] - label.position[1];
    const bool turned = std::cos(window.angle - label.window.angle) < std::cos(0.8);
    return !turned && large < near_sizes * small && (x * x) + (y * y) < near_cells * large * near_cells * large;
  });
}

std::vector<Positive> Truth::positives(std::size_t entry, const Octaves& image, int views, Random& random) const {
  std::vector<Positive> positives;
  for (const auto* labels : {&entries_[entry].own, &entries_[entry].reflected})
    for (const Instance& label : *labels)
      for (int view = 0; view < views; view++) {
        Window window = label.window;
        window.angle += most_turn * spread(random);
        window.cell *= std::exp2(most_zoom * spread(random));
        const Point truth{spread(random) / 2, spread(random) / 2};
        Lattice lattice = window.lattice();
        lattice.origin = label.position;
        const Shape points = Positive::shape_for(window.shape);
        const Level level = level_round(image, lattice, lattice.at(-truth[0], -truth[1]), points);
        positives.push_back({level.cut(0, 0, points.columns, points.rows, 1), truth});
      }
  return positives;
}

std::vector<Cells> Truth::random_negatives(std::size_t entry, const Octaves& image, int count, Random& random) const {
  const Extent extent = image.layout().extent();
  std::vector<Cells> negatives;
  for (int i = 0; i < count && is_complete(entry); i++) {
    // The smaller of two, as an image has more small windows than large ones.
    const std::size_t one = random() % windows_.size();
    const Window& window = std::min(windows_[one], windows_[random() % windows_.size()],
                                    [](const Window& a, const Window& b) { return a.cell < b.cell; });
    const Point point{extent[0] * (1 + spread(random)) / 2, extent[1] * (1 + spread(random)) / 2};
    if (!is_negative(entry, window, point)) continue;
    const auto [columns, rows] = window.shape;
    negatives.push_back(
        level_round(image, window.lattice(), point, {(2 * columns) - 1, (2 * rows) - 1}).cut(0, 0, columns, rows, 2));
  }
  return negatives;
}

}  // namespace sg::hog
