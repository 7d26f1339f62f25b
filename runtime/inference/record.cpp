#include "runtime/inference/record.h"

namespace sg {
namespace {

/// The end of the run that starts at `first`: each run takes all the records that it can.
std::size_t end_of_run(const RecordShape& item, const std::vector<Record>& records, std::size_t first) {
  while (first < records.size() && matches(item, records[first])) first++;
  return first;
}

bool matches(const RecordShape::List& list, const std::vector<Record>& records) {
  std::size_t next = 0;
  for (const RecordShape& item : list.items) {
    if (list.looped)
      next = end_of_run(item, records, next);
    else if (next == records.size() || !matches(item, records[next++]))
      return false;
  }
  return next == records.size();
}

Word pack_at(const RecordShape& shape, const Record& record, Word at, std::vector<Word>& table) {
  for (std::size_t i = 0; i < shape.fields.size(); i++)
    if (!shape.fields[i]) table[at++] = record.fields[i].value;
  for (std::size_t i = 0; i < shape.lists.size(); i++) {
    const std::vector<Record>& records = record.lists[i].items;
    std::size_t next = 0;
    for (const RecordShape& item : shape.lists[i].items) {
      if (!shape.lists[i].looped) {
        at = pack_at(item, records[next++], at, table);
        continue;
      }
      const std::size_t end = end_of_run(item, records, next);
      Word run = std::ssize(table);
      table[at] = static_cast<Word>(end - next);
      table[at + 1] = (run - at) * Word{sizeof(Word)};
      table.resize(run + table[at] * table_words(item));
      at += 2;
      while (next < end) run = pack_at(item, records[next++], run, table);
    }
  }
  return at;
}

}  // namespace

bool matches(const RecordShape& shape, const Record& record) {
  for (std::size_t i = 0; i < shape.fields.size(); i++)
    if (shape.fields[i].value_or(record.fields[i].value) != record.fields[i].value) return false;
  for (std::size_t i = 0; i < shape.lists.size(); i++)
    if (!matches(shape.lists[i], record.lists[i].items)) return false;
  return true;
}

Word table_words(const RecordShape& shape) {
  Word words = 0;
  for (const auto& field : shape.fields) words += field ? 0 : 1;
  for (const RecordShape::List& list : shape.lists)
    for (const RecordShape& item : list.items) words += list.looped ? 2 : table_words(item);
  return words;
}

std::vector<Word> pack(const RecordShape& shape, const Record& record) {
  std::vector<Word> table(table_words(shape));
  pack_at(shape, record, 0, table);
  return table;
}

}  // namespace sg
