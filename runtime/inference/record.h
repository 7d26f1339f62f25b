#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/inference/number.h"

namespace sg {

/// How many fields a kind of record has, and what each of its lists holds.
struct Schema {
  int fields = 0;
  std::span<const Schema* const> lists;
};

/// A tree of words that tells a kernel what to do. The runtime builds it; see cell_records.h.
struct Record {
  struct Field {
    Word value = 0;
    bool structural = false;  ///< The same for every image size and every setting of the grammar's numbers.
  };
  struct List {
    std::vector<Record> items;
    bool elastic = false;  ///< Its length can change with the grammar's numbers.
  };

  explicit Record(const Schema& kind) : schema(&kind), fields(kind.fields), lists(kind.lists.size()) {}

  Record& set(int field, Word value, bool structural = false) {
    fields[field] = {value, structural};
    return *this;
  }
  /// The reference lasts until the list grows again.
  Record& add(int list) { return lists[list].items.emplace_back(*schema->lists[list]); }

  const Schema* schema;
  std::vector<Field> fields;
  std::vector<List> lists;
};

/// The part of a record that a kernel has compiled in. The kernel reads the rest from a table.
struct RecordShape {
  struct List {
    std::vector<RecordShape> items;
    bool looped = false;  ///< Each item stands for a run of any number of records, not for exactly one.
    bool operator==(const List&) const = default;
  };
  std::vector<std::optional<Word>> fields;
  std::vector<List> lists;
  bool operator==(const RecordShape&) const = default;
};

bool matches(const RecordShape& shape, const Record& record);

/// The words that one record takes in a table: its open fields, then for each list either its items or, for each
/// run, a count and the distance in bytes from that count to the run's items.
Word table_words(const RecordShape& shape);

/// The table for a record that matches the shape.
std::vector<Word> pack(const RecordShape& shape, const Record& record);

}  // namespace sg
