#pragma once

#include <limits>
#include <mutex>
#include <optional>

#include "runtime/cuda/queue.h"
#include "runtime/inference/gpu_arrays.h"

namespace sg {
class PixelModel;
struct Grid;
}  // namespace sg

namespace sg::cuda {

/// Until it is used, it takes nothing on the device.
class Arrays final : public GpuArrays {
 public:
  Arrays(std::shared_ptr<Device> device, std::shared_ptr<CodeSource> code)
      : code_(std::move(code)), device_(std::move(device)) {}

  bool holds(const void* address) override { return device_->holds(address); }
  std::span<float> resize(GpuFloats& floats, std::int64_t count) override;
  void copy(std::span<float> to, std::span<const float> from) override;
  std::span<const float> read(const StridedArray& from, GpuFloats& storage) override;
  void write(const StridedArray& to, std::span<const float> from) override;
  Planes score(const Model& model, const Observer& observer, const ImageView& image, const Planes& other) override;

 private:
  Queue& queue();
  /// With the kernels loaded, and no tasks.
  Queue& fresh_queue();
  void convert(Helper helper, const StridedArray& array, const float* floats);
  /// All but Out and Unfit. Throws Error if the image does not fit the model.
  TaskWords<ScoreTask> score_task(const PixelModel& model, const ImageView& image, const Grid& grid);

  std::shared_ptr<CodeSource> code_;
  std::shared_ptr<Device> device_;
  std::mutex mutex_;
  bp::MemoryBudget budget_{std::numeric_limits<Word>::max()};
  std::vector<Word> helpers_;
  GpuFloats samples_;
  std::vector<GpuFloats> scores_;  ///< By plane.
  std::optional<Queue> queue_;     ///< Last, so that its work ends before the memory goes.
};

}  // namespace sg::cuda
