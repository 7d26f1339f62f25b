// The per-pixel data models, on the device.
#include <bit>

#include "runtime/cuda/arrays.h"
#include "runtime/data_models/observer.h"
#include "runtime/data_models/pixel_model.h"

namespace sg::cuda {

TaskWords<ScoreTask> Arrays::score_task(const PixelModel& model, const ImageView& image, const Grid& grid) {
  const ImageLayout& layout = image.layout;
  require_same_axes(layout, grid);
  TaskWords<ScoreTask> task(grid.count());
  const std::optional<int> channel = model.needs(layout).channel;
  if (!channel && layout.kind == ImageLayout::Kind::Colour) {
    task[ScoreTask::Samples] = address_of(image.values.data());
    task[ScoreTask::ChannelBytes] = layout.samples() * Word{sizeof(float)};
  } else {
    FeatureCache channels(image);
    task[ScoreTask::Samples] = address_of(samples_of(channels, channel).data());
  }
  task[ScoreTask::Width] = grid.size[0];
  task[ScoreTask::Height] = grid.size[1];
  for (Word axis = 0, stride = 1; axis < 3; stride *= grid.size[axis++]) {
    std::vector<Word> nearest(grid.size[axis]);
    for (int point = 0; point < grid.size[axis]; point++)
      nearest[point] = nearest_sample(layout, grid, point * stride) * Word{sizeof(float)};
    task[ScoreTask::Nearest + axis] = queue().table(nearest);
  }

  const auto [line, counts, table, low, high] = model.formula();
  const auto set = [&](int field, double value) { task[field] = std::bit_cast<Word>(value); };
  set(ScoreTask::Slope, line.slope);
  set(ScoreTask::Centre, line.centre);
  set(ScoreTask::Bias, line.bias);
  set(ScoreTask::IfInfinite, line.if_infinite);
  set(ScoreTask::Least, counts ? 0 : -std::numeric_limits<double>::infinity());
  set(ScoreTask::Missing, std::numeric_limits<double>::quiet_NaN());
  set(ScoreTask::Low, low);
  set(ScoreTask::High, high);
  set(ScoreTask::Bins, static_cast<double>(table.size()));
  std::vector<Word> entries;
  for (const double entry : table) entries.push_back(std::bit_cast<Word>(entry));
  if (!entries.empty()) task[ScoreTask::Table] = queue().table(entries);
  return task;
}

GpuArrays::Planes Arrays::score(const Model& model, const Observer& observer, const ImageView& image,
                                const Planes& other) {
  Planes planes(model.planes.size());
  std::map<int, const PixelModel*> chosen;
  for (int plane = 0; plane < std::ssize(planes); plane++)
    if (observer.observes(plane) && other[plane].empty())
      if (const auto* found = dynamic_cast<const PixelModel*>(&observer.data_model(plane))) chosen[plane] = found;
  if (chosen.empty()) return planes;

  const std::scoped_lock lock(mutex_);
  Queue& queue = fresh_queue();
  ImageView samples = image;
  if (!holds(image.values.data())) {
    samples.values = resize(samples_, std::ssize(image.values));
    queue.upload(address_of(samples.values.data()), std::as_bytes(image.values));
  }
  scores_.resize(planes.size());
  std::vector<Word> unfit(planes.size());
  const Word flags = queue.table(unfit);
  std::vector<TaskWords<ScoreTask>> tasks;
  for (const auto& [plane, pixel_model] : chosen) {
    const Grid grid = grid_of(model.planes[plane], image.layout.extent());
    try {
      tasks.push_back(score_task(*pixel_model, samples, grid));
    } catch (const Error&) {
      continue;  // The CPU says what is wrong.
    }
    planes[plane] = resize(scores_[plane], grid.count());
    tasks.back()[ScoreTask::Out] = address_of(planes[plane].data());
    tasks.back()[ScoreTask::Unfit] = flags + plane * Word{sizeof(Word)};
  }
  if (!tasks.empty()) queue.push(queue.prepare(Helper::Score, tasks));
  queue.download(unfit, flags);
  for (std::size_t plane = 0; plane < planes.size(); plane++)
    if (unfit[plane] != 0) planes[plane] = {};
  return planes;
}

}  // namespace sg::cuda
