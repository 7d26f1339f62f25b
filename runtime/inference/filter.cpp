#include "runtime/inference/filter.h"

#include <cmath>
#include <map>
#include <memory>

#include "runtime/inference/link_records.h"

namespace sg::bp {
namespace {

constexpr Word group_numbers = Word{link::ConvolveTask::vectors} * lanes;

std::byte* thread_scratch(Word bytes) {
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };
  thread_local std::vector<Line> lines;
  if (bytes > std::ssize(lines) * Word{sizeof(Line)}) lines.resize(divide_up(bytes, sizeof(Line)));
  return lines.front().bytes.data();
}

using Marginals = std::array<std::map<int, double>, 3>;

bool is_product(const std::vector<Stencil::Tap>& taps, Marginals& marginals, double total) {
  if (total <= 0 || marginals[0].size() * marginals[1].size() * marginals[2].size() != taps.size()) return false;
  return std::ranges::all_of(taps, [&](const Stencil::Tap& tap) {
    double product = total;
    for (int axis = 0; axis < 3; axis++) product *= marginals[axis][tap.offset[axis]] / total;
    return std::abs(product - tap.probability) <= 1e-9 * product;
  });
}

}  // namespace

Canvas::Canvas(const Workspace& workspace, const Box& box, Word encoded_fill)
    : workspace_(workspace), origin_(box.low) {
  const Offset size = box.size();
  const Word row = size[0] >= lanes ? round_up(size[0], lanes) : size[0];
  pitch_ = {1, row, row * size[1]};
  length_ = pitch_[2] * size[2];
  // A pass works on whole groups of vectors, so it reads and writes a little past the end.
  const Word capacity = round_up(length_, group_numbers) + 2 * group_numbers;
  values_ = thread_scratch(workspace.bytes(2 * capacity));
  spare_ = values_ + workspace.bytes(capacity);
  fill(workspace.numbers, values_, length_, encoded_fill);
}

std::byte* Canvas::at(const Offset& point) const {
  return values_ + workspace_.bytes(distance(point) - distance(origin_));
}

Canvas Canvas::twin() const {
  Canvas other = *this;
  std::swap(other.values_, other.spare_);
  fill(workspace_.numbers, other.values_, length_ + group_numbers, 0);
  return other;
}

std::vector<double> Canvas::correlate(const Box& twin_support, std::span<const Stencil::Tap> taps) const {
  const Offset& high = twin_support.high;
  const std::byte* first = at(twin_support.low);
  const Word count = (at({high[0], high[1] - 1, high[2] - 1}) - first) / number_bytes(workspace_.numbers);
  std::vector<Word> offsets;
  for (const Stencil::Tap& tap : taps) offsets.push_back(workspace_.bytes(distance(tap.offset - taps[0].offset)));
  fill(workspace_.numbers, values_ + workspace_.bytes(length_), group_numbers, 0);
  std::vector<std::array<float, lanes>> reals(taps.size());
  workspace_.run(LinkPass::Correlate,
                 std::array{address_of(first) + (spare_ - values_), address_of(first), divide_up(count, group_numbers),
                            address_of(offsets.data()), Word{std::ssize(offsets)}, address_of(reals.data())});
  std::vector<double> sums(taps.size());
  std::ranges::transform(reals, sums.begin(), [](const auto& vector) { return sum_of_lanes(&vector); });
  return sums;
}

Filter::Filter(const Stencil& stencil, bool mirrored, Numbers numbers) {
  std::vector<Stencil::Tap> taps = stencil.taps;
  if (taps.empty()) taps.emplace_back();
  Marginals marginals;
  double total = 0;
  for (Stencil::Tap& tap : taps) {
    total += tap.probability;
    for (int axis = 0; axis < 3; axis++) {
      if (mirrored) tap.offset[axis] = -tap.offset[axis];
      marginals[axis][tap.offset[axis]] += tap.probability;
    }
  }
  for (int axis = 0; axis < 3; axis++) {
    low_[axis] = marginals[axis].begin()->first;
    high_[axis] = marginals[axis].rbegin()->first;
  }
  if (taps.size() == 1 || !is_product(taps, marginals, total)) {
    std::vector<Tap>& pass = passes_.emplace_back();
    for (const auto& [offset, probability] : taps) pass.push_back({offset - low_, encode(numbers, probability)});
    return;
  }
  // The last axis first: its loads are aligned, and it leaves the least for the next pass.
  for (int axis = 2; axis >= 0; axis--) {
    if (marginals[axis].size() == 1) continue;
    const double scale = passes_.empty() ? 1 : 1 / total;
    std::vector<Tap>& pass = passes_.emplace_back();
    for (const auto& [offset, probability] : marginals[axis])
      pass.emplace_back(Offset{}, encode(numbers, probability * scale)).offset[axis] = offset - low_[axis];
  }
}

Box Filter::support(const Box& box) const { return {box.low + low_, box.high + high_}; }

void Filter::apply(Canvas& canvas) const {
  const Workspace& workspace = canvas.workspace_;
  thread_local std::vector<Word> taps;
  for (const std::vector<Tap>& pass : passes_) {
    taps.clear();
    Word farthest = 0;
    for (const auto& [offset, weight] : pass) {
      const Word distance = canvas.distance(offset);
      farthest = std::max(farthest, distance);
      taps.insert(taps.end(), {workspace.bytes(distance), weight});
    }
    // What an earlier task left there could raise a range flag.
    fill(workspace.numbers, canvas.values_ + workspace.bytes(canvas.length_), group_numbers, 0);
    canvas.length_ -= farthest;
    workspace.run(LinkPass::Convolve, std::array{address_of(canvas.values_), address_of(canvas.spare_),
                                                 divide_up(canvas.length_, group_numbers), address_of(taps.data()),
                                                 Word{std::ssize(pass)}});
    std::swap(canvas.values_, canvas.spare_);
  }
  canvas.origin_ = canvas.origin_ - low_;
}

}  // namespace sg::bp
