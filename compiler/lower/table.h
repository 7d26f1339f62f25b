#pragma once

#include <functional>

#include "compiler/ir/builder.h"
#include "runtime/inference/record.h"

namespace sgc::lower {

/// A record as a kernel sees it: constants and unrolled lists where its shape knows them, loads and loops elsewhere.
class Table {
 public:
  using Visit = std::function<void(const Table&)>;

  Table(const sg::RecordShape& shape, ir::Value address) : shape_(&shape), address_(address) {}

  ir::Value operator[](int field) const;
  [[nodiscard]] ir::Value number(int field) const;
  [[nodiscard]] bool known_to_be(int field, sg::Word value) const { return shape_->fields[field] == value; }
  [[nodiscard]] bool known_to_be_empty(int list) const { return shape_->lists[list].items.empty(); }

  void for_each(int list, const Visit& visit) const { walk(list, false, visit); }
  void for_each_reversed(int list, const Visit& visit) const { walk(list, true, visit); }

 private:
  [[nodiscard]] ir::Value word(sg::Word index) const;
  [[nodiscard]] sg::Word open_fields_before(int field) const;
  void walk(int list, bool reversed, const Visit& visit) const;

  const sg::RecordShape* shape_;
  ir::Value address_;
};

}  // namespace sgc::lower
