#include "runtime/cuda/arrays.h"

#include <fmt/core.h>

#include "runtime/support/error.h"

namespace sg::cuda {
namespace {

struct Allocation {
  Allocation(std::shared_ptr<Device> its_device, Word bytes)
      : device(std::move(its_device)), buffer(*device, budget, bytes, "an array's values") {}

  std::shared_ptr<Device> device;
  bp::MemoryBudget budget{std::numeric_limits<Word>::max()};
  Buffer buffer;
};

}  // namespace

Queue& Arrays::queue() { return queue_ ? *queue_ : queue_.emplace(*device_, budget_); }

Queue& Arrays::fresh_queue() {
  if (helpers_.empty() || helpers_.back() == 0)
    load_helpers(*device_, *code_, HelperSet::Arrays, Numbers::Float, helpers_);
  queue().restart(helpers_, 0);
  return queue();
}

std::span<float> Arrays::resize(GpuFloats& floats, std::int64_t count) {
  if (std::ssize(floats.values) == count) return floats.values;
  floats = {};
  const auto allocation = std::make_shared<Allocation>(device_, count * Word{sizeof(float)});
  floats = {{reinterpret_cast<float*>(allocation->buffer.address()), static_cast<std::size_t>(count)}, allocation};
  return floats.values;
}

void Arrays::copy(std::span<float> to, std::span<const float> from) {
  const std::scoped_lock lock(mutex_);
  queue().download(to.first(from.size()), address_of(from.data()));
}

std::span<const float> Arrays::read(const StridedArray& from, GpuFloats& storage) {
  if (!from.in_place().empty()) return from.in_place();
  convert(Helper::ReadArray, from, resize(storage, from.count).data());
  return storage.values;
}

void Arrays::write(const StridedArray& to, std::span<const float> from) {
  convert(Helper::WriteArray, to, from.data());
}

void Arrays::convert(Helper helper, const StridedArray& array, const float* floats) {
  constexpr Word most_values = std::numeric_limits<std::uint32_t>::max();
  if (array.count > most_values)
    throw Error(fmt::format("an array of {} values on a GPU must be float32, in order and without gaps", array.count));
  std::vector<Word> axes;
  bool aligned = address_of(array.data) % array.element_bytes == 0;
  for (const auto [length, stride] : array.axes) {
    axes.insert(axes.end(), {length, stride});
    aligned &= stride % array.element_bytes == 0;
  }
  if (!aligned)
    throw Error(
        fmt::format("the address and the strides of an array on a GPU must be multiples of its values' {} bytes",
                    array.element_bytes));

  const std::scoped_lock lock(mutex_);
  Queue& queue = fresh_queue();
  TaskWords<ArrayTask> task(array.count);
  task[ArrayTask::Floats] = address_of(floats);
  task[ArrayTask::Data] = address_of(array.data);
  task[ArrayTask::Element] = static_cast<Word>(array.element);
  task[ArrayTask::Axes] = queue.table(axes);
  task[ArrayTask::AxisCount] = std::ssize(array.axes);
  queue.push(queue.prepare(helper, std::vector{task}));
  queue.wait();
}

}  // namespace sg::cuda
