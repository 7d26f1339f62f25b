#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/grammar/model.h"
#include "runtime/support/image.h"

namespace sg {

class KernelSource;
class Observer;
enum class Device;

/// Numbers in someone else's memory.
struct StridedArray {
  enum class Element { Float32, Float64, Uint8, Int8, Uint16, Int16, Uint32, Int32, Uint64, Int64 };
  struct Axis {
    std::int64_t length;
    std::int64_t stride;  ///< In bytes.
  };

  std::byte* data = nullptr;
  Element element = Element::Float32;
  std::int64_t element_bytes = sizeof(float);
  std::int64_t count = 1;
  std::vector<Axis> axes;  ///< Last first, merged where there is no gap between them.

  /// Its values, if they are floats in order and without gaps.
  [[nodiscard]] std::span<float> in_place() const {
    const bool plain = element == Element::Float32 && axes.size() == 1 && axes[0].stride == sizeof(float) &&
                       reinterpret_cast<std::uintptr_t>(data) % alignof(float) == 0;
    return {reinterpret_cast<float*>(data), plain ? static_cast<std::size_t>(count) : 0};
  }
};

/// Floats in a GPU's memory, which the host must not touch. They may outlive whatever made them.
struct GpuFloats {
  std::span<float> values;
  std::shared_ptr<void> owner;
};

/// Work on whole arrays in a GPU's memory. Each call finishes its work before it returns, and throws Error, with the
/// amount needed, if memory runs out. Calls from several threads take turns.
class GpuArrays {
 public:
  using Planes = std::vector<std::span<const float>>;

  virtual ~GpuArrays() = default;

  /// Whether the address is the GPU's. If so, this waits for CUDA's default stream, where it may still be in use.
  /// Throws Error if it is another GPU's.
  virtual bool holds(const void* address) = 0;

  /// Keeps the memory if it has that size already.
  virtual std::span<float> resize(GpuFloats& floats, std::int64_t count) = 0;

  /// Either may lie in either memory.
  virtual void copy(std::span<float> to, std::span<const float> from) = 0;

  /// An array on the GPU as floats in order: in place if they lie so, and otherwise converted into `storage`.
  virtual std::span<const float> read(const StridedArray& from, GpuFloats& storage) = 0;
  /// Between arrays on the GPU. `to` holds floats or doubles.
  virtual void write(const StridedArray& to, std::span<const float> from) = 0;

  /// Runs the per-pixel data models of the planes that have no `other` evidence, on samples in either memory. Returns
  /// log ratios on the GPU, by plane, which last until the next call. The planes that it leaves empty are for the CPU
  /// to score, and those include any that the image does not fit.
  virtual Planes score(const Model& model, const Observer& observer, const ImageView& image, const Planes& other) = 0;
};

/// Null for the CPU. Throws Error if there is no GPU, or no code for one.
std::shared_ptr<GpuArrays> gpu_arrays(KernelSource& kernels, Device device);

}  // namespace sg
