#pragma once

#include <optional>

#include "runtime/api/buffers.h"
#include "runtime/api/grammar_handle.h"
#include "runtime/grammar/layout.h"
#include "runtime/scenes/session.h"

namespace sg::abi {

/// One array of a symbol, with the memory that its conversions reuse.
struct Part {
  SymbolArray array;  ///< The part for positions has no planes.
  std::optional<Strided> evidence;
  double evidence_step = 1;  ///< Of the part for positions.
  Storage converted;
  Storage gathered;
};

/// A symbol's part for positions, then its others.
struct Parts {
  std::vector<Part> parts;
  std::vector<sg_part> for_c;
};

/// Throws Error for options that make no sense.
EngineOptions engine_options_of(const sg_engine_options& options);

}  // namespace sg::abi

struct sg_engine {  // NOLINT(readability-identifier-naming)
  sg_engine(const sg_grammar& source, const sg_size& size, const sg_engine_options& options);

  /// Throws Error if there is no such symbol or part.
  sg::abi::Part& part(int symbol, int index);
  /// Hands the session the sum of what the caller's arrays and the data models say.
  void load_evidence(const sg_image* image);
  /// Calls `progress` in place of the options' own.
  sg_summary infer(const sg_image* image, const sg_infer_options& options,
                   const std::function<bool(const sg_summary&)>& progress);

  sg_grammar grammar;
  sg::ImageLayout layout;
  sg::EngineOptions settings;
  sg::Session session;
  std::vector<sg::abi::Parts> symbols;
  sg::abi::Storage pixels;
  sg::FeatureCache features{{}};
  std::vector<std::vector<float>> scores;  ///< By plane.
  /// The session may point to evidence that the caller has replaced since, and perhaps freed.
  bool evidence_changed = false;
};
