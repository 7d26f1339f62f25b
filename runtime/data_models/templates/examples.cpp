#include "runtime/data_models/templates/examples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/data_models/pixel_model.h"
#include "runtime/data_models/templates/mixture.h"
#include "runtime/data_models/windows/sightings.h"
#include "runtime/support/error.h"

namespace sg::templates {
namespace {

constexpr double most_objects = 8000;
constexpr double most_rest = 30000;
constexpr double most_floats = 3e7;  ///< Of either kind, for one symbol.
constexpr std::size_t least_objects_a_component = 5;
constexpr std::size_t least_rest = 100;
constexpr double near_share = 0.2;   ///< A window is near a label within this share of its width and height,
constexpr double near_sizes = 1.5;   ///< unless their sizes differ by more than this ratio.
constexpr double prior_width = 0.7;  ///< Of the search's reach.

/// One image's windows, as the numbers that ranks exchange: how many objects, each with its label's number, then the
/// rest.
using Parcel = std::vector<double>;

Shape canvas_of(const Recipe& recipe) {
  return {recipe.shape.columns + (2 * recipe.search.across.steps), recipe.shape.rows + (2 * recipe.search.down.steps)};
}

/// The bricks whose windows lie wholly within an image.
struct Room {
  std::array<double, 2> first{};
  std::array<double, 2> count{1, 1};
};

/// Cuts one symbol's windows out of the images, just as scoring would see them.
class Cutter {
 public:
  Cutter(const Training& training, Training::Subject& subject)
      : training_(training),
        symbol_(subject.symbol),
        settings_(subject.planes[0]),
        labelled_(std::ranges::binary_search(training.dataset.labelled, symbol_)) {
    for (Arguments& arguments : subject.planes) {
      const Settings plane(arguments);
      if (plane.recipe != settings_.recipe || plane.channel != settings_.channel)
        throw Error(fmt::format(
            "`templates` trains one mixture for {}, so only its `pixel`, `gain` and `bias` may vary", name()));
      if (!labelled_ && plane.placement != settings_.placement)
        throw Error(fmt::format("`templates` needs labels for {}, since a mask gives no size, angle or side", name()));
      placements_.push_back(plane.placement);
    }
    rooms_before_.push_back(0);
    for (const Dataset::Entry& entry : training.dataset.entries) {
      sightings_.push_back(labelled_ ? sightings_in(entry, subject, placements_) : std::vector<Sighting>());
      labels_ += static_cast<double>(sightings_.back().size());
      const std::vector<double> rooms = rooms_in(entry.layout);
      rooms_before_.push_back(std::accumulate(rooms.begin(), rooms.end(), rooms_before_.back()));
    }
  }

  [[nodiscard]] const std::string& name() const { return training_.model.grammar->symbols[symbol_].name; }
  [[nodiscard]] const Recipe& recipe() const { return settings_.recipe; }

  [[nodiscard]] Parcel cut(const Example& example, std::size_t entry, FeatureCache& cache) const {
    settings_.require_fit(example.image.layout);
    const Octaves& image = octaves_of(cache, settings_.channel);
    Random random((entry * training_.model.symbols.size()) + symbol_);
    Parcel parcel{0};
    const std::vector<Sighting> objects = labelled_ ? some_labels(entry, random) : under_mask(example, random);
    double label = 0;
    for (std::size_t i = 0; i < objects.size(); i++) {
      if (i > 0 && objects[i].position != objects[i - 1].position) label++;
      const std::vector<float> warps = warps_of(objects[i], image);
      if (warps.empty()) continue;
      parcel[0]++;
      parcel.push_back(label);
      parcel.insert(parcel.end(), warps.begin(), warps.end());
    }
    if (recipe().null != NullKind::Iid) add_rest(example, entry, image, random, parcel);
    return parcel;
  }

 private:
  [[nodiscard]] const Plane& plane(int index) const {
    return training_.model.planes[training_.model.symbols[symbol_].first + index];
  }
  [[nodiscard]] double object_limit() const {
    return std::min(most_objects, most_floats / recipe().search.warps() / canvas_of(recipe()).pixels());
  }

  [[nodiscard]] Room room_of(int index, const ImageLayout& layout) const {
    const Shape& shape = recipe().shape;
    const Lattice window = shape.round({}, placements_[index].lattice());
    const double step = plane(index).step;
    Room room;
    for (int axis = 0; axis < settings_.axes; axis++) {
      const auto [low, high] =
          std::minmax({window.at(0, 0)[axis], window.at(shape.columns - 1, 0)[axis], window.at(0, shape.rows - 1)[axis],
                       window.at(shape.columns - 1, shape.rows - 1)[axis]});
      room.first[axis] = std::ceil((-low / step) - 1e-6);
      const double last = std::floor(((((layout.size[axis] - 1) * layout.spacing[axis]) - high) / step) + 1e-6);
      room.count[axis] = std::max(last - room.first[axis] + 1, 0.0);
    }
    return room;
  }

  [[nodiscard]] std::vector<double> rooms_in(const ImageLayout& layout) const {
    std::vector<double> rooms;
    for (int index = 0; index < std::ssize(placements_); index++) {
      const Room room = room_of(index, layout);
      rooms.push_back(room.count[0] * room.count[1]);
    }
    return rooms;
  }

  [[nodiscard]] std::vector<Sighting> some_labels(std::size_t entry, Random& random) const {
    std::vector<Sighting> some;
    for (const Sighting& sighting : sightings_[entry])
      if (std::uniform_real_distribution<>(0, labels_)(random) < object_limit()) some.push_back(sighting);
    return some;
  }

  [[nodiscard]] std::vector<Sighting> under_mask(const Example& example, Random& random) const {
    const Grid grid = grid_of(plane(0), example.image.layout.extent());
    std::vector<float> states(grid.count());
    gather_nearest(example.image.layout, example.masks.at(symbol_), grid, states);
    const auto on = static_cast<double>(std::ranges::count_if(states, [](float state) { return state > 0; }));
    const double wanted = object_limit() / static_cast<double>(sightings_.size());
    std::vector<Sighting> some;
    for (std::int64_t index = 0; index < grid.count(); index++)
      if (states[index] > 0 && std::uniform_real_distribution<>(0, on)(random) < wanted)
        some.push_back({0, {grid.position(index)[0] * grid.step, grid.position(index)[1] * grid.step}});
    return some;
  }

  /// Empty if the window is flat or has a missing sample.
  [[nodiscard]] std::vector<float> warps_of(const Sighting& object, const Octaves& image) const {
    const Search& search = recipe().search;
    const Shape canvas = canvas_of(recipe());
    const double step = plane(object.plane).step;
    const Point brick{round_to_grid(object.position[0] / step) * step, round_to_grid(object.position[1] / step) * step};
    std::vector<float> warps(static_cast<std::size_t>(search.warps()) * canvas.pixels());
    float* out = warps.data();
    for (int zoom = -search.zoom.steps; zoom <= search.zoom.steps; zoom++)
      for (int turn = -search.turn.steps; turn <= search.turn.steps; turn++, out += canvas.pixels()) {
        const auto [pitch, angle, mirrored] = placements_[object.plane];
        const Placement warp{pitch * std::exp(zoom * search.zoom.step), angle + (turn * search.turn.step),
                             mirrored != object.reflected};
        image.sample(canvas.round(brick, warp.lattice()), pitch, canvas.columns, canvas.rows, out);
      }
    return is_usable(warps) ? warps : std::vector<float>();
  }

  static bool is_usable(std::span<const float> window) { return std::isnormal(spread_of(window).deviation); }

  [[nodiscard]] bool is_off(const Example& example, std::size_t entry, int index, const Point& brick) const {
    if (!labelled_) {
      const Grid grid = grid_of(plane(0), example.image.layout.extent());
      const std::int64_t at = grid.index({grid.nearest(0, brick[0]), grid.nearest(1, brick[1]), 0});
      return example.masks.at(symbol_)[nearest_sample(example.image.layout, grid, at)] == 0;
    }
    return std::ranges::none_of(sightings_[entry], [&](const Sighting& label) {
      const auto [small, large] = std::minmax(placements_[index].pitch, placements_[label.plane].pitch);
      const Point gap{brick[0] - label.position[0], brick[1] - label.position[1]};
      const Shape& shape = recipe().shape;
      if (large > near_sizes * small || std::abs(gap[0]) + std::abs(gap[1]) > large * shape.pixels()) return false;
      const Point apart = placements_[label.plane].lattice().locate(gap);
      return std::abs(apart[0]) <= (near_share * shape.columns) + recipe().search.across.steps &&
             std::abs(apart[1]) <= (near_share * shape.rows) + recipe().search.down.steps;
    });
  }

  /// Every brick of every image is as likely to be chosen.
  void add_rest(const Example& example, std::size_t entry, const Octaves& image, Random& random, Parcel& parcel) const {
    const Shape& shape = recipe().shape;
    const double share = std::min(std::min(most_rest, most_floats / shape.pixels()) / rooms_before_.back(), 1.0);
    const double count = std::floor(share * rooms_before_[entry + 1]) - std::floor(share * rooms_before_[entry]);
    if (count == 0) return;
    const std::vector<double> rooms = rooms_in(image.layout());
    std::discrete_distribution<> planes(rooms.begin(), rooms.end());
    std::vector<float> window(shape.pixels());
    for (int i = 0; i < count; i++) {
      const int index = planes(random);
      const Room room = room_of(index, image.layout());
      Point brick{};
      for (const int axis : {0, 1})
        brick[axis] = plane(index).step *
                      (room.first[axis] + static_cast<double>(random() % static_cast<std::uint64_t>(room.count[axis])));
      if (!is_off(example, entry, index, brick)) continue;
      const Placement& placement = placements_[index];
      image.sample(shape.round(brick, placement.lattice()), placement.pitch, shape.columns, shape.rows, window.data());
      if (is_usable(window)) parcel.insert(parcel.end(), window.begin(), window.end());
    }
  }

  const Training& training_;
  int symbol_;
  Settings settings_;
  bool labelled_;  ///< Otherwise it has masks.
  std::vector<Placement> placements_;
  std::vector<std::vector<Sighting>> sightings_;  ///< By entry.
  double labels_ = 0;
  std::vector<double> rooms_before_;  ///< By entry, and one more.
};

std::span<const double> next(std::span<const double>& rest, std::size_t count) {
  return std::exchange(rest, rest.subspan(count)).first(count);
}

void unpack(std::span<const double> parcel, Examples& examples) {
  const Recipe& recipe = examples.recipe;
  const int first_label = examples.fold.empty() ? 0 : examples.fold.back() + 1;
  for (auto count = static_cast<int>(next(parcel, 1)[0]); count > 0; count--) {
    examples.fold.push_back((first_label + static_cast<int>(next(parcel, 1)[0])) % folds);
    const auto warps = next(parcel, static_cast<std::size_t>(recipe.search.warps()) * canvas_of(recipe).pixels());
    examples.objects.emplace_back(warps.begin(), warps.end());
  }
  while (!parcel.empty()) {
    const auto window = next(parcel, recipe.shape.pixels());
    examples.rest.emplace_back(window.begin(), window.end());
  }
}

void require_enough(const Examples& examples, const std::string& name) {
  const Recipe& recipe = examples.recipe;
  if (const std::size_t least = least_objects_a_component * recipe.components; examples.objects.size() < least)
    throw Error(
        fmt::format("`templates` needs at least {} examples of {} for `components = {}`, and has {} that are neither "
                    "flat nor missing a sample",
                    least, name, recipe.components, examples.objects.size()));
  if (recipe.null != NullKind::Iid && examples.rest.size() < least_rest)
    throw Error(
        fmt::format("`templates` needs at least {} windows that lie within an image, are not flat and show no {}, and "
                    "found {}; add images of the background, lower `size` or `pixel`, or use `null = iid`",
                    least_rest, name, examples.rest.size()));
}

}  // namespace

std::vector<Examples> gather_examples(Training& training) {
  std::vector<Cutter> cutters;
  std::vector<Examples> all;
  for (Training::Subject& subject : training.subjects)
    all.push_back({cutters.emplace_back(training, subject).recipe()});
  const auto work = [&](const Example& example, std::size_t entry) {
    FeatureCache cache(example.image.view());
    Parcel joined;
    for (const Cutter& cutter : cutters) {
      const Parcel parcel = cutter.cut(example, entry, cache);
      joined.push_back(static_cast<double>(parcel.size()));
      joined.insert(joined.end(), parcel.begin(), parcel.end());
    }
    return joined;
  };
  for_each_example(training, "templates", work, [&](std::span<const double> joined) {
    for (Examples& examples : all) {
      const auto size = static_cast<std::size_t>(next(joined, 1)[0]);
      unpack(next(joined, size), examples);
    }
  });
  for (std::size_t i = 0; i < all.size(); i++) require_enough(all[i], cutters[i].name());
  return all;
}

std::vector<float> Examples::pose_priors() const {
  const Search& search = recipe.search;
  std::vector<float> priors{0};
  for (const Search::Axis& axis : {search.zoom, search.turn, search.down, search.across}) {
    std::vector<double> logs;
    double total = 0;
    for (int step = -axis.steps; step <= axis.steps; step++) {
      logs.push_back(-0.5 * std::pow(step / (prior_width * std::max(axis.steps, 1)), 2));
      total += std::exp(logs.back());
    }
    for (const float prior : std::exchange(priors, {}))
      for (const double log : logs) priors.push_back(static_cast<float>(prior + log - std::log(total)));
  }
  return priors;
}

std::vector<int> Examples::offsets(std::span<const int> pixels) const {
  const int columns = recipe.shape.columns;
  std::vector<int> found;
  for (const int pixel : pixels) found.push_back((pixel / columns * canvas_of(recipe).columns) + (pixel % columns));
  return found;
}

void Examples::cut(std::size_t object, int pose, std::span<const int> offsets, float* out) const {
  const Search& search = recipe.search;
  const Shape canvas = canvas_of(recipe);
  const int shift = pose % search.shifts();
  const float* start =
      &objects[object][(pose / search.shifts() * canvas.pixels()) + (shift / search.across.count() * canvas.columns) +
                       (shift % search.across.count())];
  for (const int offset : offsets) *out++ = start[offset];
}

}  // namespace sg::templates
