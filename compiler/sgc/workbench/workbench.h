#pragma once

#include <deque>

#include "compiler/sgc/loaded_grammar.h"
#include "compiler/sgc/workbench/setup.h"
#include "compiler/sgc/workbench/why.h"
#include "runtime/io/evidence.h"
#include "runtime/scenes/session.h"

namespace sgc {

/// A scene from the prior, and its image if the data models can draw one.
struct Sample {
  std::vector<sg::Object> objects;
  std::shared_ptr<const sg::Image> image;
};

/// A grammar and its inputs, as they are changed by hand. A change that throws has changed nothing, unless it threw
/// sg::Cancelled. Inference always starts afresh, so a result depends on the setup alone and not on the way to it.
class Workbench {
 public:
  Workbench(const WorkbenchOptions& options, const Console& console);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  /// These throw sg::Error while there is no grammar.
  [[nodiscard]] const LoadedGrammar& loaded() const;
  [[nodiscard]] const sg::Model& model() const { return *loaded().model; }
  /// Without values where a size stands in.
  [[nodiscard]] sg::ImageView image() const;
  [[nodiscard]] std::span<const sg::Given> givens() const { return givens_; }
  /// What has another command work on this grammar.
  [[nodiscard]] CommonOptions common_options() const;
  [[nodiscard]] const std::string& device() const { return options_.run.device; }

  /// Infers at once if anything is observed, so that an impossible setup is refused. Givens that no longer fit the
  /// grammar or the image are retracted with a warning.
  void change(Setup next);
  void load(const std::string& file_or_standard_name, const sg::Settings& settings);
  /// New text for the main file. Returns the reason if that leaves it unfinished.
  std::optional<std::string> edit(std::string text);
  void set(const std::string& name, std::optional<double> value);
  void read_image(const std::filesystem::path& path);
  void use_image(std::shared_ptr<const sg::Image> image, std::string name);
  void add_evidence(const InputOptions::EvidenceFile& file);
  /// Each takes the place of any given about the same bricks.
  void give(std::span<const std::string> texts);
  /// Removes the givens that lie in these regions. Throws if one of them holds none.
  void retract(std::span<const std::string> texts);
  void undo();

  /// The posterior, inferred if it is not current.
  sg::Session& session();
  const sg::Summary& summary();
  const sg::Summary& infer();
  double ask(const sg::Region& region);
  /// Of the region's most probable brick.
  Explanation why(const sg::Region& region);
  [[nodiscard]] Sample sample(std::uint64_t seed) const;

 private:
  /// What follows from the image and the evidence files.
  struct Observed {
    std::string key;  ///< All that it depends on, but for the image.
    LoadedGrammar loaded;
    sg::ImageLayout layout;
    std::shared_ptr<const sg::Model> first_model;  ///< Which the evidence refers to.
    std::optional<sg::Evidence> evidence;
  };

  void adopt(Setup next);
  void remember(Setup step);
  [[nodiscard]] std::unique_ptr<Observed> observe(const Setup& next, const std::shared_ptr<const sg::Model>& model,
                                                  std::string key) const;
  /// Without the settings and the evidence for names that the new source lacks.
  [[nodiscard]] Setup with_source(sg::SourceFile source, const sg::Settings& settings) const;
  [[nodiscard]] std::shared_ptr<const sg::Image> image_at(const std::filesystem::path& path) const;
  void prepare_session();
  sg::Summary run(std::vector<sg::Given> givens);
  /// The session keeps its progress callback from one call to the next, so the line that it writes is a member.
  auto with_progress(const auto& work) {
    Progress progress(console_);
    progress_ = &progress;
    return work();
  }

  const Console& console_;
  WorkbenchOptions options_;
  sg::EngineOptions engine_;
  std::shared_ptr<sg::KernelSource> kernels_;
  Setup setup_;
  std::deque<Setup> earlier_;
  int readings_ = 0;
  std::unique_ptr<Observed> observed_;
  std::vector<sg::Given> givens_;
  std::optional<sg::Session> session_;
  std::optional<sg::Summary> summary_;  ///< Present while the session holds this setup's posterior.
  Progress* progress_ = nullptr;        ///< Valid within with_progress().
};

}  // namespace sgc
