#include "runtime/cuda/queue.h"

#include <algorithm>
#include <bit>
#include <map>

namespace sg::cuda {

constexpr Word word_bytes = sizeof(Word);

void load_helpers(Device& device, CodeSource& code, HelperSet set, Numbers numbers, std::vector<Word>& helpers) {
  helpers.resize(helper_names.size());
  for (std::size_t helper = 0; helper < helpers.size(); helper++)
    if (set_of(static_cast<Helper>(helper)) == set)
      helpers[helper] = device.kernel(code.helpers(set, numbers), helper_names[helper]);
}

void Queue::restart(std::vector<Word> helpers, Word flags) {
  flush();
  tables_.clear();
  helpers_ = std::move(helpers);
  flags_ = flags;
}

Launch Queue::prepare(Word kernel, std::span<Word> words, Word count) {
  if (count == 0) return {.count = 0};
  const Word length = std::ssize(words) / count;
  Launch launch{.kernel = kernel, .count = count, .stride = length * word_bytes};
  for (Word first = 0; first < std::ssize(words); first += length) {
    words[first + Task::Flags] = flags_;
    launch.threads = std::max(launch.threads, words[first + Task::Threads]);
  }
  launch.task = tables_.add(words);
  return launch;
}

Launch Queue::prepare_by_value(std::vector<Word> words) {
  Launch launch = prepare(0, words, 1);
  launch.words = std::make_shared<const std::vector<Word>>(std::move(words));
  return launch;
}

void Queue::set(Word address, Word value) {
  if (tables_.get(address) == value) return;
  flush();
  tables_.set(address, value);
}

void Queue::set(const Launch& launch, int field, Word value) {
  for (Word task = 0; task < launch.count; task++) set(launch.task + task * launch.stride + field * word_bytes, value);
}

void Queue::push(const Launch& launch) {
  if (launch.count > 0 && launch.threads > 0) pending_.push_back(launch);
}

void Queue::push(Helper helper, const Launch& tasks, Word threads) {
  push(Launch{kernel(helper), tasks.task, threads, tasks.count, tasks.stride});
}

void Queue::push(const std::vector<Launch>& launches) {
  for (const Launch& launch : launches) push(launch);
}

void Queue::flush() {
  if (pending_.empty()) return;
  const std::vector<Launch> launches = std::exchange(pending_, {});
  tables_.upload(*stream_);
  stream_->run(launches);
}

void Queue::upload(Word to, std::span<const std::byte> from) {
  flush();
  stream_->upload(to, from);
}

void Fills::add(Word address, Word bytes, Word word) {
  if (bytes == 0) return;
  auto& task = tasks_.emplace_back(bytes / word_bytes);
  task[FillTask::Address] = address;
  task[FillTask::Value] = word;
}

void Fills::add(Word address, Word count, Numbers numbers, double value) {
  const Word encoded = encode(numbers, value);
  add(address, count * number_bytes(numbers), numbers == Numbers::Float ? encoded | encoded << 32 : encoded);
}

std::vector<Launch> Fills::prepare(Queue& queue) const {
  std::map<int, std::vector<TaskWords<FillTask>>> by_size;
  for (auto task : tasks_) {
    const int size = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(task[Task::Threads]) >> 16)) / 2;
    task[FillTask::Words] = task[Task::Threads];
    task[Task::Threads] = divide_up(task[Task::Threads], FillTask::width);
    by_size[size].push_back(task);
  }
  std::vector<Launch> launches;
  launches.reserve(by_size.size());
  for (const auto& [size, tasks] : by_size) launches.push_back(queue.prepare(Helper::Fill, tasks));
  return launches;
}

}  // namespace sg::cuda
