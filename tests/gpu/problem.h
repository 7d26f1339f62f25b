#pragma once

#include <sg/grammar.h>

#include <filesystem>
#include <limits>
#include <vector>

#include "runtime/cuda/memory.h"
#include "runtime/inference/engine.h"

namespace sg::gpu_check {

using Planes = std::vector<std::vector<float>>;

api::Grammar reference_grammar();
api::Grammar curves_grammar();
api::Grammar face_parts_grammar();
api::Grammar ribbons_grammar();

/// A compiled grammar, with evidence for one image size.
struct Problem {
  Problem(const api::Grammar& grammar, const Extent& size);

  /// Draws a scene, and gives each terminal evidence as from Gaussian noise with on and off `contrast` sigmas apart.
  void draw(double contrast);

  /// It reads this problem's evidence.
  [[nodiscard]] Engine engine(Device device) const;

  /// The area under the precision-recall curve of the last plane.
  [[nodiscard]] double score(const Engine& solved) const;

  std::shared_ptr<const Model> model;
  std::shared_ptr<KernelSource> kernels;
  Extent extent;
  Planes evidence;
  Planes truth;
};

Planes marginals(const Engine& engine);
double distance(const Planes& a, const Planes& b);

/// A caller's arrays on the device. They last as long as this does.
class DeviceMemory {
 public:
  explicit DeviceMemory(cuda::Device& device) : device_(device) {}

  template <class T>
  std::span<T> allocate(std::size_t count) {
    const auto bytes = static_cast<Word>(count * sizeof(T));
    return {reinterpret_cast<T*>(buffers_.emplace_back(device_, budget_, bytes, "the checks' arrays").address()),
            count};
  }
  /// Either may lie in either memory.
  template <class T>
  void copy(std::span<T> to, const T* from) {
    stream_->download(std::as_writable_bytes(to), address_of(from));
  }
  template <class T>
  T* copy_of(const std::vector<T>& values) {
    const std::span<T> to = allocate<T>(values.size());
    copy(to, values.data());
    return to.data();
  }
  template <class T>
  std::vector<T> read(const T* from, std::size_t count) {
    std::vector<T> values(count);
    copy(std::span(values), from);
    return values;
  }

 private:
  cuda::Device& device_;
  bp::MemoryBudget budget_{std::numeric_limits<Word>::max()};
  std::vector<cuda::Buffer> buffers_;
  std::unique_ptr<cuda::Stream> stream_ = device_.make_stream();
};

/// Prints each outcome.
struct Checks {
  void that(const std::string& what, bool holds);
  void at_most(const std::string& what, double value, double limit);
  bool passed = true;
};

void check_engine(Checks& checks, cuda::Device& device);
void check_interfaces(Checks& checks, cuda::Device& device);
/// Also saves the curve problems in the folder, if there is one.
void benchmark(cuda::Device& device, const std::filesystem::path& folder);

}  // namespace sg::gpu_check
