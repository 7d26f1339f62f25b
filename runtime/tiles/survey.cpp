#include "runtime/tiles/survey.h"

#include <fmt/core.h>

namespace sg::tiles {
namespace {

constexpr double ample_bytes = 0x1p28;
constexpr double most_redundancy = 64;

/// As numbers, for the other ranks: each name's length, its characters and its statistics.
void append(std::vector<double>& message, const std::map<std::string, Statistics>& statistics) {
  for (const auto& [name, found] : statistics) {
    message.push_back(static_cast<double>(name.size()));
    message.insert(message.end(), name.begin(), name.end());
    message.insert(message.end(), {found.count, found.sum, found.least, found.greatest});
  }
}

void add_to(std::map<std::string, Statistics>& statistics, std::span<const double> message) {
  while (!message.empty()) {
    const std::span<const double> name = message.subspan(1, static_cast<std::size_t>(message[0]));
    const std::span<const double> found = message.subspan(1 + name.size());
    statistics[std::string(name.begin(), name.end())].add({found[0], found[1], found[2], found[3]});
    message = found.subspan(4);
  }
}

std::vector<double> block_means(const Image& piece, const Tile& tile, int factor) {
  const Area blocks = reduced(tile.core, factor);
  std::vector<double> means;
  for (int channel = 0; channel < piece.layout.channels; channel++) {
    std::vector<std::array<double, 2>> sums(blocks.count());
    for_each_run(tile.core, tile.window, piece.view().channel(channel), factor, blocks,
                 [&](std::int64_t block, std::span<const float> run) {
                   auto [sum, count] = sums[block];
                   for (const float value : run) {
                     sum += std::isfinite(value) ? value : 0;
                     count += std::isfinite(value) ? 1 : 0;
                   }
                   sums[block] = {sum, count};
                 });
    for (const auto& [sum, count] : sums) means.push_back(count > 0 ? sum / count : NAN);
  }
  return means;
}

}  // namespace

Area reduced(Area area, int factor) {
  for (int& low : area.low) low /= factor;
  for (int& high : area.high) high = ((high - 1) / factor) + 1;
  return area;
}

ImageLayout reduced(ImageLayout layout, int factor) {
  for (int axis = 0; axis < 3; axis++)
    if (layout.size[axis] > 1) layout.spacing[axis] *= factor;
  layout.size = reduced(Area{.high = layout.size}, factor).high;
  return layout;
}

int reduction(const Area::Point& size, double values) {
  const bool signal = size[1] == 1 && size[2] == 1;
  const double longest = signal ? 1 << 16 : (size[2] > 1 ? std::sqrt(values) : 1 << 14);
  auto factor = static_cast<int>(std::ceil(std::ranges::max(size) / longest));
  while (static_cast<double>(reduced(Area{.high = size}, factor).count()) > std::max(values, 1.0)) factor++;
  return factor;
}

Survey survey_image(ImageSource& image, const TiledJob& job, const TiledOptions& options, const Budget& budget) {
  const ImageLayout& layout = image.layout;
  const int factor = reduction(layout.size, budget.picture_values() / layout.channels);
  std::vector<int> planes;
  double reach = 0;
  double working_bytes = 0;
  for (int plane = 0; plane < std::ssize(job.model->planes); plane++) {
    const Needs needs = job.observer.observes(plane) ? job.observer.data_model(plane).needs(layout) : Needs{};
    if (!needs.survey_reach) continue;
    planes.push_back(plane);
    reach = std::max(reach, *needs.survey_reach);
    working_bytes = std::max(working_bytes, needs.feature_bytes);
  }
  Cut cut{.quantum = {factor, factor, factor}};
  for (int axis = 0; axis < 3; axis++) cut.margin[axis] = round_up(reach / layout.spacing[axis], factor);
  constexpr double bytes_per_mean = 48;
  const double per_sample = working_bytes + ((layout.channels + 1) * (sizeof(float) + (bytes_per_mean / factor)));
  cut = cut.fitted(layout.size, most_redundancy, [&](const Area::Point& window) {
    return static_cast<double>(Area{.high = window}.count()) * per_sample <= std::min(budget.spare() / 2, ample_bytes);
  });
  const Area whole{.high = layout.size};
  std::vector<Tile> tiles = cut.tiles_of({whole, whole});
  std::erase_if(tiles, [](const Tile& tile) { return tile.core.empty(); });

  const auto look_at = [&](std::size_t index) {
    options.progress(fmt::format("reading piece {} of {}", index + 1, tiles.size()));
    const Tile& tile = tiles[index];
    const Image values = image.piece(tile.window);
    if (const std::string doubt = index == tiles.size() / 2 ? job.observer.doubt(values.view()) : ""; !doubt.empty())
      options.warn(doubt);
    Piece piece;
    for (int axis = 0; axis < 3; axis++) {
      piece.surveyed.low[axis] = tile.core.low[axis] - tile.window.low[axis];
      piece.surveyed.high[axis] = tile.core.high[axis] - tile.window.low[axis];
    }
    FeatureCache features(values.view(), &piece);
    for (const int plane : planes) job.observer.survey(features, plane);
    std::vector<double> message = block_means(values, tile, factor);
    append(message, piece.statistics);
    return message;
  };
  Survey survey{{reduced(layout, factor)}};
  if (options.ranks->leads()) survey.reduced.values.resize(survey.reduced.layout.samples() * layout.channels);
  share_items(*options.ranks, tiles.size(), look_at, [&](std::size_t index, std::span<const double> message) {
    const Area blocks = reduced(tiles[index].core, factor);
    for (int channel = 0; channel < layout.channels; channel++, message = message.subspan(blocks.count()))
      if (options.ranks->leads())
        copy_common(blocks, std::vector<float>(message.begin(), message.begin() + blocks.count()),
                    reduced(whole, factor), survey.reduced.channel(channel));
    add_to(survey.statistics, message);
  });
  return survey;
}

}  // namespace sg::tiles
