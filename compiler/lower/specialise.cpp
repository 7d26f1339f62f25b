#include "compiler/lower/specialise.h"

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/inference/cell_records.h"

namespace sgc::lower {
namespace {

using sg::Record;
using sg::RecordShape;
using Records = std::vector<const Record*>;

struct Level {
  enum class Planes { Unrolled, ByEdges, BySlots, Together };
  Planes planes;             ///< Which planes share code.
  std::size_t max_unrolled;  ///< Longer lists become loops.
};

constexpr std::size_t any_length = std::numeric_limits<std::size_t>::max();
constexpr auto levels = std::to_array<Level>({{Level::Planes::Unrolled, any_length},
                                              {Level::Planes::ByEdges, any_length},
                                              {Level::Planes::ByEdges, 12},
                                              {Level::Planes::BySlots, 12},
                                              {Level::Planes::BySlots, 4},
                                              {Level::Planes::Together, 4}});

/// In records, each about ten instructions. Past this, compiling is slow and the code leaves the instruction cache.
/// A read-out runs only once, so it gets less.
sg::Word budget(sg::SweepPass pass) { return reads_out(pass) ? 150 : 700; }

RecordShape open_shape(const sg::Schema& schema) {
  RecordShape shape;
  shape.fields.resize(schema.fields);
  for (const sg::Schema* item : schema.lists) shape.lists.push_back({{open_shape(*item)}, true});
  return shape;
}

bool unrolls(const Record::List& list, Level level) { return !list.elastic && list.items.size() <= level.max_unrolled; }

bool share_code(const Record& a, const Record& b, Level level) {
  if (level.planes == Level::Planes::Together) return true;
  for (std::size_t i = 0; i < a.lists.size(); i++) {
    if (level.planes == Level::Planes::BySlots && a.schema->lists[i]->lists.empty()) continue;
    if (!unrolls(a.lists[i], level) && !unrolls(b.lists[i], level)) continue;
    const auto alike = [&](const Record& x, const Record& y) { return share_code(x, y, level); };
    if (!std::ranges::equal(a.lists[i].items, b.lists[i].items, alike)) return false;
  }
  return true;
}

RecordShape common_shape(const sg::Schema& schema, const Records& records, Level level);

RecordShape::List common_list(const sg::Schema& schema, const Records& owners, std::size_t index, Level level) {
  const std::size_t length = owners[0]->lists[index].items.size();
  const bool unrolled = std::ranges::all_of(owners, [&](const Record* owner) {
    return unrolls(owner->lists[index], level) && owner->lists[index].items.size() == length;
  });
  std::vector<Records> columns(unrolled ? length : 1);
  for (const Record* owner : owners)
    for (std::size_t i = 0; const Record& item : owner->lists[index].items)
      columns[unrolled ? i++ : 0].push_back(&item);
  RecordShape::List list{.looped = !unrolled};
  for (const Records& column : columns) list.items.push_back(common_shape(schema, column, level));
  return list;
}

RecordShape common_shape(const sg::Schema& schema, const Records& records, Level level) {
  if (records.empty()) return open_shape(schema);
  RecordShape shape;
  for (int field = 0; field < schema.fields; field++) {
    const sg::Word value = records[0]->fields[field].value;
    const bool known = std::ranges::all_of(records, [&](const Record* record) {
      return record->fields[field].structural && record->fields[field].value == value;
    });
    shape.fields.push_back(known ? std::optional(value) : std::nullopt);
  }
  for (std::size_t list = 0; list < schema.lists.size(); list++)
    shape.lists.push_back(common_list(*schema.lists[list], records, list, level));
  return shape;
}

RecordShape program_shape(const Record& program, Level level) {
  RecordShape shape;
  for (const Record::Field& field : program.fields) shape.fields.emplace_back(field.value);
  for (const Record::List& planes : program.lists) {
    std::vector<Records> runs;
    for (const Record& plane : planes.items) {
      if (runs.empty() || level.planes == Level::Planes::Unrolled || !share_code(*runs.back()[0], plane, level))
        runs.emplace_back();
      runs.back().push_back(&plane);
    }
    RecordShape::List& list = shape.lists.emplace_back();
    list.looped = runs.size() < planes.items.size();
    for (const Records& run : runs) list.items.push_back(common_shape(*run[0]->schema, run, level));
  }
  return shape;
}

sg::Word cost(const RecordShape& shape) {
  sg::Word records = 1;
  for (const RecordShape::List& list : shape.lists)
    for (const RecordShape& item : list.items) records += cost(item) + (list.looped ? 3 : 0);
  return records;
}

}  // namespace

RecordShape generic_shape() { return open_shape(sg::cell::Program::schema); }

std::vector<RecordShape> specialise(std::span<const Record> programs, sg::SweepPass pass, sg::Numbers numbers) {
  // Wide arithmetic costs so much more than a loop around it that unrolling would only slow the compiler.
  for (const Level level : numbers != sg::Numbers::Wide ? std::span<const Level>(levels) : std::span<const Level>()) {
    std::vector<RecordShape> shapes;
    std::vector<RecordShape> distinct;
    sg::Word total = 0;
    for (const Record& program : programs) {
      shapes.push_back(program_shape(program, level));
      if (std::ranges::find(distinct, shapes.back()) == distinct.end())
        total += cost(distinct.emplace_back(shapes.back()));
      if (total > budget(pass)) break;
    }
    if (total <= budget(pass)) return shapes;
  }
  return {programs.size(), generic_shape()};
}

}  // namespace sgc::lower
