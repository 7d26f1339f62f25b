#include "runtime/turing/population.h"

#include <algorithm>

#include "runtime/support/error.h"
#include "runtime/turing/random.h"

namespace sg::turing {
namespace {

constexpr std::size_t plenty = 12'000;  ///< More copies than this would only cost time.
constexpr double max_bytes = 4e9;

std::vector<const AnnotatedScene*> addresses(std::span<const AnnotatedScene> scenes) {
  std::vector<const AnnotatedScene*> list;
  for (const AnnotatedScene& scene : scenes) list.push_back(&scene);
  return list;
}

int copies_for(const Vocabulary& vocabulary, std::size_t scenes) {
  int most = vocabulary.mirror ? 2 : 1;
  if (vocabulary.jitter != std::array{0.0, 0.0}) most = word_bits;
  int copies = 1;
  while (copies < most && scenes * copies * 2 <= plenty) copies *= 2;
  return copies;
}

/// Moves the middle of an axis and holds its ends, so that nothing enters or leaves the image.
float bent(float share, double shift) { return share + static_cast<float>(4 * shift * share * (1 - share)); }

std::pair<int, int> types_of(const Population::Pair& pair) { return {pair.subject_type, pair.object_type}; }

}  // namespace

Population::Population(const Vocabulary& vocabulary, std::span<const AnnotatedScene> scenes)
    : Population(vocabulary, addresses(scenes)) {}

Population::Population(const Vocabulary& vocabulary, std::vector<const AnnotatedScene*> scenes)
    : vocabulary_(&vocabulary),
      copies_(copies_for(vocabulary, scenes.size())),
      pairs_(vocabulary.relationships.size()) {
  for (int bit = 0; bit < word_bits; bit += copies_) first_copies_ |= Word{1} << bit;
  for (const Box& window : vocabulary.windows) {
    const auto span_index = [&](int axis, std::array<float, 2> span) {
      auto& spans = axis_spans_[axis];
      const auto index = static_cast<std::size_t>(std::ranges::find(spans, span) - spans.begin());
      if (index == spans.size()) spans.push_back(span);
      return index;
    };
    spans_.push_back({span_index(0, {window.x0, window.x1}), span_index(1, {window.y0, window.y1})});
  }
  // A block takes as many words as its fullest scene, so like goes with like.
  std::stable_sort(scenes.begin(), scenes.end(), [](auto* a, auto* b) { return a->things.size() < b->things.size(); });
  allocate(scenes);
  for (std::size_t index = 0; index < scenes.size() * copies_; index++) place(*scenes[index / copies_], index);
  for (std::vector<Pair>& pairs : pairs_)
    std::sort(pairs.begin(), pairs.end(), [](const Pair& a, const Pair& b) { return types_of(a) < types_of(b); });
}

void Population::allocate(const std::vector<const AnnotatedScene*>& scenes) {
  all_.resize(((scenes.size() * copies_) + word_bits - 1) / word_bits);
  objects_.resize(vocabulary_->types.size());
  for (Objects& objects : objects_) objects.first.resize(all_.size() + 1);
  for (std::size_t i = 0; i < scenes.size(); i++) {
    std::vector<std::size_t> counts(objects_.size());
    for (const AnnotatedScene::Thing& thing : scenes[i]->things) {
      std::size_t& words = objects_[thing.type].first[(i * copies_ / word_bits) + 1];
      words = std::max(words, ++counts[thing.type]);
    }
  }
  double bytes = 0;
  for (std::size_t type = 0; type < objects_.size(); type++) {
    Objects& objects = objects_[type];
    for (std::size_t block = 0; block < all_.size(); block++) objects.first[block + 1] += objects.first[block];
    const auto blank = [&] {
      bytes += static_cast<double>(objects.first.back() * sizeof(Word));
      if (bytes > max_bytes)
        throw Error("the scenes would take more than 4 GB; use fewer scenes, windows or attributes");
      return Bits(objects.first.back());
    };
    while (objects.across.size() < axis_spans_[0].size()) objects.across.push_back(blank());
    while (objects.down.size() < axis_spans_[1].size()) objects.down.push_back(blank());
    for (std::vector<Bits>* sets : {&objects.certain, &objects.possible}) {
      sets->push_back(blank());
      for (const Vocabulary::Attribute& attribute : vocabulary_->attributes)
        sets->push_back(attribute.types[type] ? blank() : Bits());
    }
  }
}

void Population::place(const AnnotatedScene& scene, std::size_t index) {
  const Vocabulary& terms = *vocabulary_;
  const std::size_t copy = index % copies_;
  const bool mirrored = terms.mirror && copy % 2 == 1;
  Random random(index);
  const double strength = copy < (terms.mirror ? 2U : 1U) ? 0 : 1;
  const double right = strength * terms.jitter[0] * random.about_zero();
  const double lower = strength * terms.jitter[1] * random.about_zero();

  set_bit(all_, index);
  std::vector<std::size_t> counts(objects_.size());
  std::vector<std::uint32_t> bits;
  for (const AnnotatedScene::Thing& thing : scene.things) {
    Objects& objects = objects_[thing.type];
    const std::size_t bit =
        ((objects.first[index / word_bits] + counts[thing.type]++) * word_bits) + (index % word_bits);
    bits.push_back(static_cast<std::uint32_t>(bit));
    const auto mark = [&](std::vector<Bits>& sets, int axis, float low, float high) {
      for (std::size_t i = 0; i < sets.size(); i++)
        if (low < axis_spans_[axis][i][1] && axis_spans_[axis][i][0] < high) set_bit(sets[i], bit);
    };
    const Box& box = thing.box;
    mark(objects.across, 0, bent(mirrored ? 1 - box.x1 : box.x0, right), bent(mirrored ? 1 - box.x0 : box.x1, right));
    mark(objects.down, 1, bent(box.y0, lower), bent(box.y1, lower));
    set_bit(objects.possible[0], bit);
    if (!thing.crowd) set_bit(objects.certain[0], bit);
    for (std::size_t i = 0; i < terms.attributes.size(); i++) {
      if (!terms.attributes[i].types[thing.type]) continue;
      const std::size_t source = mirrored ? terms.attributes[i].mirror : i;
      if (thing.attributes[source] && !thing.crowd) set_bit(objects.certain[i + 1], bit);
      if (thing.attributes[source] || thing.unknown[source]) set_bit(objects.possible[i + 1], bit);
    }
  }
  for (const auto& [subject, relationship, object] : scene.relations)
    pairs_[mirrored ? terms.relationships[relationship].mirror : relationship].push_back(
        {static_cast<std::uint32_t>(index), bits[subject], bits[object],
         static_cast<std::uint16_t>(scene.things[subject].type),
         static_cast<std::uint16_t>(scene.things[object].type)});
}

std::span<const Population::Pair> Population::pairs(int relationship, int subject_type, int object_type) const {
  return std::ranges::equal_range(pairs_[relationship], std::pair(subject_type, object_type), {}, types_of);
}

}  // namespace sg::turing
