#include "compiler/sgc/inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar-dsl/suggest.h"
#include "runtime/grammar/pose.h"
#include "runtime/io/file.h"
#include "runtime/io/image_file.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return is_directory(path, unreadable);
}

fs::path identity(const fs::path& path) {
  std::error_code unreadable;
  const fs::path resolved = canonical(path, unreadable);
  return unreadable ? path : resolved;
}

std::vector<Input> find_images(const std::vector<std::string>& arguments, int axes) {
  std::vector<Input> inputs;
  std::set<std::pair<fs::path, fs::path>> seen;
  std::map<std::string, int> stems{{"", 1}, {".", 1}, {"..", 1}};  // These cannot name a subfolder.
  for (const fs::path argument : arguments) {
    const std::vector<fs::path> paths = is_folder(argument) ? sg::list_images(argument, axes) : std::vector{argument};
    if (paths.empty()) throw sg::Error(fmt::format("there are no images in {}", argument.string()));
    if (argument.empty()) throw UsageError("the name of an image is empty");
    for (const fs::path& path : paths) {
      if (!seen.emplace(identity(path), path.filename()).second) continue;
      inputs.push_back({path, path.stem()});
      stems[path.stem()]++;
    }
  }
  std::map<std::string, fs::path> named;
  for (Input& input : inputs) {
    if (stems[input.name] > 1) input.name = input.path.filename();
    if (const auto [other, is_new] = named.emplace(input.name, input.path); !is_new)
      throw sg::Error(fmt::format("{} and {} would share a folder of results; run them one at a time",
                                  other->second.string(), input.path.string()));
  }
  return inputs;
}

fs::path evidence_for(const Input& input, const fs::path& path) {
  if (input.path.empty() || !is_folder(path)) return path;
  const std::string stem = path / input.path.stem();
  std::error_code unreadable;
  return fs::exists(stem + ".npz", unreadable) ? stem + ".npz" : stem + ".npy";
}

}  // namespace

int symbol_named(const sg::Grammar& grammar, const std::string& name) {
  if (const std::optional<int> symbol = sg::find_symbol(grammar, name)) return *symbol;
  std::vector<std::string> names;
  for (const sg::Symbol& symbol : grammar.symbols) names.push_back(symbol.name);
  throw sg::Error(fmt::format("--evidence names `{}`, which is not a symbol; {}", name,
                              did_you_mean(name, names, "use " + list_of(names))));
}

void hand_evidence(const sg::Evidence& evidence, sg::Session& session) {
  const std::vector<std::span<const float>> planes = evidence.planes();
  for (int plane = 0; plane < std::ssize(planes); plane++) session.set_evidence(plane, planes[plane]);
  for (int symbol = 0; symbol < std::ssize(session.model().symbols); symbol++)
    session.set_position_evidence(symbol, evidence.positions(symbol).values, evidence.positions(symbol).step);
  session.set_scorer(evidence.scorer());
}

Inputs::Inputs(const LoadedGrammar& loaded, const InputOptions& options, const std::vector<int>& size,
               const Console& console)
    : loaded_(loaded), options_(options) {
  if (options.images.empty()) {
    if (size.empty() && loaded.axes > 0) throw UsageError("give an image, or --size to stand in for one");
    layout_ = loaded.layout_of(size, console);
    inputs_.emplace_back();
  } else {
    if (!size.empty()) throw UsageError("--size stands in for an image; give one or the other");
    loaded.observer.require_ready();
    inputs_ = find_images(options.images, loaded.axes);
    if (std::ranges::none_of(loaded.grammar().symbols,
                             [](const auto& symbol) { return symbol.observation.has_value(); }))
      console.warn("the grammar has no `observe`, so an image gives only its size");
  }
  for (const InputOptions::EvidenceFile& file : options.evidence)
    evidence_symbols_.push_back(symbol_named(loaded.grammar(), file.symbol));
  for (const Input& input : inputs_) {
    files_.insert(identity(input.path));
    for (const InputOptions::EvidenceFile& file : options.evidence)
      files_.insert(identity(evidence_for(input, file.path)));
  }
}

sg::Image Inputs::read(const Input& input, const std::function<void(const sg::ImageLayout&)>& admit) const {
  if (input.path.empty()) {
    admit(layout_);
    return {layout_, {}};
  }
  const auto admit_named = [&](const sg::ImageLayout& layout) {
    sg::with_file_named("use", input.path, [&] { admit(layout); });
  };
  return sg::read_image(input.path, {loaded_.axes, loaded_.spacing, options_.signal, admit_named});
}

sg::Evidence Inputs::evidence(const Input& input, const sg::Image& image, const sg::ParallelFor& parallel_for,
                              sg::GpuArrays* gpu) const {
  sg::Evidence evidence(*loaded_.model, image.layout);
  for (std::size_t i = 0; i < evidence_symbols_.size(); i++)
    evidence.add_file(evidence_symbols_[i], evidence_for(input, options_.evidence[i].path));
  if (!image.values.empty()) evidence.add_image(loaded_.observer, image.view(), parallel_for, gpu);
  return evidence;
}

sg::TiledJob Inputs::tiled(const Input& input) const {
  sg::TiledJob job{
      loaded_.model, loaded_.observer, input.path, {loaded_.axes, loaded_.spacing, options_.signal}, layout_};
  for (std::size_t i = 0; i < evidence_symbols_.size(); i++)
    job.evidence.emplace_back(evidence_symbols_[i], evidence_for(input, options_.evidence[i].path));
  job.inputs = files_;
  return job;
}

}  // namespace sgc
