#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data_models/weights.h"
#include "runtime/grammar/model.h"

namespace sg {

/// The arguments of an `observe`, evaluated for one plane. A wrong one becomes a problem and reads as a harmless value,
/// so that one run reports them all.
class Arguments {
 public:
  enum class Range { Finite, Positive, NonNegative, Index, Count };
  using LoadWeights = std::function<const Weights*()>;

  Arguments(const Model& model, int plane, std::span<const std::string> parameters, LoadWeights load_weights,
            std::vector<Problem>& problems);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] int plane() const { return plane_; }

  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  /// Without a default the argument is required.
  double number(std::string_view name, Range range, std::optional<double> otherwise = {});
  /// Empty if the argument is not there.
  std::vector<double> tuple(std::string_view name, Range range);
  /// An argument that is a bare name, or else empty.
  [[nodiscard]] std::string word(std::string_view name) const { return has(name) ? find(name)->word : ""; }
  /// Null if they cannot be had. That is reported, and stops only a run on an image.
  [[nodiscard]] const Weights* weights() const { return load_weights_(); }

  /// Reports an error at an argument, or at the `observe` if it is not there.
  void refuse(std::string_view name, std::string message, std::string fix);

 private:
  [[nodiscard]] const Observation::Argument* find(std::string_view name) const;
  void report(std::string id, std::string message, std::string fix, const SourceSpan& span);

  const Model& model_;
  int plane_;
  const Observation& observation_;
  LoadWeights load_weights_;
  std::vector<Problem>& problems_;
  std::map<std::string_view, const Observation::Argument*> bound_;
};

}  // namespace sg
