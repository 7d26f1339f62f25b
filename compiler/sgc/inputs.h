#pragma once

#include <optional>
#include <set>

#include "compiler/sgc/loaded_grammar.h"
#include "runtime/io/evidence.h"
#include "runtime/scenes/session.h"
#include "runtime/tiles/tiled_inference.h"

namespace sgc {

/// The symbol that --evidence names. Throws sg::Error.
int symbol_named(const sg::Grammar& grammar, const std::string& name);

/// The session reads the evidence's buffers from then on.
void hand_evidence(const sg::Evidence& evidence, sg::Session& session);

/// One image to work on, or none where --size stands in.
struct Input {
  std::filesystem::path path;
  std::string name;  ///< Its stem, or its whole file name where two share a stem.
};

/// The images and evidence files of a command line.
class Inputs {
 public:
  /// Without images there is one input, of the given size. Throws for whatever would fail for every image alike.
  Inputs(const LoadedGrammar& loaded, const InputOptions& options, const std::vector<int>& size,
         const Console& console);

  [[nodiscard]] const std::vector<Input>& all() const { return inputs_; }

  /// `admit` sees the layout before anything large is allocated. Without a file the image has no values.
  [[nodiscard]] sg::Image read(const Input& input, const std::function<void(const sg::ImageLayout&)>& admit) const;
  [[nodiscard]] sg::Evidence evidence(const Input& input, const sg::Image& image, const sg::ParallelFor& parallel_for,
                                      sg::GpuArrays* gpu = nullptr) const;

  /// The same work in tiles, with no givens, questions or output yet.
  [[nodiscard]] sg::TiledJob tiled(const Input& input) const;

  /// Every file that is read, which no result may replace.
  [[nodiscard]] const std::set<std::filesystem::path>& files() const { return files_; }

  [[nodiscard]] std::span<const int> evidence_symbols() const { return evidence_symbols_; }

 private:
  const LoadedGrammar& loaded_;
  const InputOptions& options_;
  sg::ImageLayout layout_;
  std::vector<Input> inputs_;
  std::vector<int> evidence_symbols_;
  std::set<std::filesystem::path> files_;
};

}  // namespace sgc
