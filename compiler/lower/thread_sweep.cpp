#include "compiler/lower/cell.h"
#include "compiler/lower/threads.h"

namespace sgc::lower {
namespace {

using namespace sg::cuda;
using ir::Array;
using ir::Type;
using ir::Words;

/// Says that a word fits 32 bits, so that an address takes one multiply-add.
Value short_index(Value word) { return word & word.like(0xffffffff); }

/// Each vector of a cell is a row of its own, and an edge between cells has one for λ and one for π.
class ThreadCell final : public CellMemory {
 public:
  ThreadCell(Words task, Value first)
      : task_(task),
        first_(first),
        row_bytes_(short_index(task[SweepTask::RowLength]) * first.builder->number_bytes()),
        own_(Type::Number, first, row_bytes_, true),
        statistics_(rows(SweepTask::Statistics, Type::Real, real_size, true)),
        counts_(rows(SweepTask::Counts, Type::Real, real_size, true)) {}

  [[nodiscard]] Value lambda_address(Value at) const override { return first_ + row(at) * row_bytes_; }
  [[nodiscard]] Value to_pi(Value lambda_address) const override { return lambda_address + task_[SweepTask::Reply]; }
  [[nodiscard]] Value to_lambda(Value pi_address) const override { return pi_address - task_[SweepTask::Reply]; }

  [[nodiscard]] Value own(Value at) const override { return own_.get(row(at)); }
  void set_own(Value at, Value value) const override { own_.set(row(at), value); }
  [[nodiscard]] Value damped(Value at, Value fresh) const override {
    return blend(own(at), fresh, ir::Words{task_[SweepTask::Damping]}[0]);
  }

  void add_statistic(Value at, Value term) const override { add(statistics_, at, term); }
  void add_count(Value at, Value term) const override { add(counts_, at, term); }

  [[nodiscard]] Array tape() const override { return private_rows(SweepTask::Tape); }
  [[nodiscard]] Array scratch() const override { return private_rows(SweepTask::Scratch); }

  [[nodiscard]] Array rows(int field, Type type, sg::Word bytes, bool lasting) const {
    return {type, task_[field] + thread_of(task_) * bytes, task_[Task::Threads] * bytes, lasting};
  }

 private:
  static Value row(Value at) { return at / at.like(static_cast<double>(at.builder->vector_bytes())); }
  static void add(const Array& sums, Value at, Value term) {
    const Value index = at / at.like(sg::vector_bytes(sg::Numbers::Float));
    sums.set(index, sums.get(index) + term);
  }
  [[nodiscard]] Array private_rows(int field) const {
    return rows(field, Type::Number, first_.builder->number_bytes(), false);
  }

  Words task_;
  Value first_;
  Value row_bytes_;
  Array own_;
  Array statistics_;
  Array counts_;
};

}  // namespace

void emit_thread_sweep(Words task, const sg::RecordShape& program, sg::SweepPass pass) {
  ir::Builder& builder = *task.address.builder;
  const ThreadLayout layout{{task.at(SweepTask::Fields)}};
  const Value thread = thread_of(task);
  const Value step = task[SweepTask::Step];
  const Value first = number_address(task[SweepTask::Messages], thread);
  const ThreadCell memory(task, first);
  Cell cell{.pass = pass,
            .memory = &memory,
            .address = first,
            .index = step * layout.words[Layout::Pitch] + thread,
            .inside = layout.contains(layout.position(step, thread))};
  if (reads_out(pass)) cell.totals = start_totals(builder);
  emit_cell(cell, Table(program, layout.words.at(Layout::Fields)));
  if (!cell.totals) return;

  const Array totals = memory.rows(SweepTask::Totals, Type::Double, word_size, true);
  const auto total = [&](int which) { return totals.get(builder.index(which)); };
  const auto raise = [&](int which, Value value) { totals.set(builder.index(which), max(total(which), value)); };
  const Value evidence = log(cell.totals->product.get());
  totals.set(builder.index(SweepTask::LogEvidence), total(SweepTask::LogEvidence) + evidence);
  raise(SweepTask::MinusWeakestCertainty, evidence.like(0) - log(cell.totals->weakest_certainty.get()));
  raise(SweepTask::StrongestMessage, log(cell.totals->strongest_message.get()));
}

}  // namespace sgc::lower
