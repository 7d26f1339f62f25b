#pragma once

#include <array>
#include <vector>

#include "runtime/cuda/code.h"
#include "runtime/cuda/memory.h"
#include "runtime/cuda/tasks.h"

namespace sg::cuda {

/// The words of a task that is being written.
template <class Kind>
struct TaskWords : std::array<Word, Kind::Fields> {
  explicit TaskWords(Word threads) : std::array<Word, Kind::Fields>{threads} {}
};

/// Loads one set of helpers, into their places in a list that has one for each Helper.
void load_helpers(Device& device, CodeSource& code, HelperSet set, Numbers numbers, std::vector<Word>& helpers);

/// A solver's tasks, and the launches that wait to go to the device together.
class Queue {
 public:
  Queue(Device& device, bp::MemoryBudget& budget) : tables_(device, budget), stream_(device.make_stream()) {}

  /// Forgets all tasks. `helpers` has a kernel for each Helper, and `flags` goes into every task.
  void restart(std::vector<Word> helpers, Word flags);

  /// Returns the address of these words on the device.
  Word table(std::span<const Word> words) { return tables_.add(words); }

  /// Room for results that are read as soon as they are written: the next change to a table may overwrite them.
  Word reserve(Word words) { return tables_.add(std::vector<Word>(words)); }

  /// Makes a launch of tasks, which lie one after another in `words`.
  Launch prepare(Word kernel, std::span<Word> words, Word count);
  template <class Kind>
  Launch prepare(Helper helper, const std::vector<TaskWords<Kind>>& tasks) {
    std::vector<Word> words;
    for (const auto& task : tasks) words.insert(words.end(), task.begin(), task.end());
    return prepare(kernel(helper), words, std::ssize(tasks));
  }
  [[nodiscard]] Word kernel(Helper helper) const { return helpers_[static_cast<int>(helper)]; }

  /// For a kernel that takes its task by value too. The kernel is left for the caller to fill in.
  Launch prepare_by_value(std::vector<Word> words);

  /// Changes a word of a table, for the launches that are pushed from now on.
  void set(Word address, Word value);
  /// Changes a field in each of a launch's tasks, likewise.
  void set(const Launch& launch, int field, Word value);

  void push(const Launch& launch);
  /// The same tasks, for another helper.
  void push(Helper helper, const Launch& tasks, Word threads);
  void push(const std::vector<Launch>& launches);
  void flush();

  void upload(Word to, std::span<const std::byte> from);
  /// Waits for all that has been pushed.
  template <class Range>
  void download(Range&& to, Word from) {
    flush();
    stream_->download(std::as_writable_bytes(std::span(to)), from);
  }
  void wait() {
    flush();
    stream_->download({}, 0);
  }

 private:
  Tables tables_;
  std::unique_ptr<Stream> stream_;
  std::vector<Word> helpers_;
  Word flags_ = 0;
  std::vector<Launch> pending_;
};

/// Ranges of memory, each to be set to one word over and over.
class Fills {
 public:
  /// `address` and `bytes` are multiples of a word.
  void add(Word address, Word bytes, Word word);
  void add(Word address, Word count, Numbers numbers, double value);

  /// A launch for each size, to within a factor of four.
  [[nodiscard]] std::vector<Launch> prepare(Queue& queue) const;

 private:
  std::vector<TaskWords<FillTask>> tasks_;
};

}  // namespace sg::cuda
