#include "compiler/lower/table.h"

#include <algorithm>

namespace sgc::lower {

using ir::Value;
using sg::Word;

Value Table::word(Word index) const { return address_ + index * Word{sizeof(Word)}; }

Word Table::open_fields_before(int field) const {
  return std::count(shape_->fields.begin(), shape_->fields.begin() + field, std::nullopt);
}

Value Table::operator[](int field) const {
  if (const auto known = shape_->fields[field]) return address_.builder->index(*known);
  return load(word(open_fields_before(field)), ir::Type::Index);
}

Value Table::number(int field) const { return broadcast(word(open_fields_before(field))); }

void Table::walk(int list, bool reversed, const Visit& visit) const {
  std::vector<std::pair<const sg::RecordShape*, Word>> items;
  Word next = open_fields_before(static_cast<int>(shape_->fields.size()));
  for (int each = 0; each <= list; each++)
    for (const sg::RecordShape& item : shape_->lists[each].items) {
      if (each == list) items.emplace_back(&item, next);
      next += shape_->lists[each].looped ? 2 : table_words(item);
    }
  if (reversed) std::ranges::reverse(items);

  for (const auto& [item, at] : items) {
    if (!shape_->lists[list].looped) {
      visit({*item, word(at)});
      continue;
    }
    const ir::Words run{word(at)};
    const Value count = run[0];
    const Word stride = table_words(*item) * Word{sizeof(Word)};
    const Value first = run.address + run[1];
    const Value start = reversed ? first + (count + -1) * stride : first;
    address_.builder->loop(count,
                           [&, shape = item](Value i) { visit({*shape, start + i * (reversed ? -stride : stride)}); });
  }
}

}  // namespace sgc::lower
