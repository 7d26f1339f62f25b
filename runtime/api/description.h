#pragma once

#include <sg/types.h>

#include <list>

#include "runtime/grammar/model.h"

namespace sg::abi {

/// A model as C reads it. It points into the model, which it keeps.
class Description {
 public:
  explicit Description(std::shared_ptr<const Model> model);
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;

  [[nodiscard]] const sg_grammar_info& info() const { return info_; }

 private:
  sg_attribute describe(const Attribute& attribute, const std::vector<double>& values);

  struct Named {
    std::vector<double> indices;
    std::vector<const char*> names;
  };
  std::shared_ptr<const Model> model_;
  std::list<Named> named_;
  std::list<std::vector<sg_attribute>> attributes_;
  std::vector<sg_symbol> symbols_;
  std::vector<sg_parameter> parameters_;
  sg_grammar_info info_{};
};

}  // namespace sg::abi
