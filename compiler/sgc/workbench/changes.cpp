// The ways in which a workbench's setup is changed.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/load.h"
#include "compiler/sgc/memory.h"
#include "compiler/sgc/workbench/bricks.h"
#include "compiler/sgc/workbench/workbench.h"
#include "runtime/grammar/pose.h"
#include "runtime/io/image_file.h"

namespace sgc {
namespace {

/// Rules are typed one at a time, so their probabilities cannot always add up.
bool awaits_more(const sg::Problem& problem) {
  return problem.id == "rule-total" || problem.id == "no-rule-applies" || problem.id == "no-symbols";
}

bool declares(const sg::Grammar& grammar, const std::string& constant) {
  return std::ranges::count(grammar.constants, constant, &sg::Constant::name) > 0;
}

}  // namespace

Setup Workbench::with_source(sg::SourceFile source, const sg::Settings& settings) const {
  Setup next = setup_;
  next.settings = settings;
  next.grammar = parse_grammar(source.text, source.name);
  next.source = std::move(source);
  std::erase_if(next.settings, [&](const auto& setting) { return !declares(*next.grammar, setting.first); });
  std::erase_if(next.evidence, [&](const auto& file) { return !sg::find_symbol(*next.grammar, file.symbol); });
  return next;
}

void Workbench::load(const std::string& file_or_standard_name, const sg::Settings& settings) {
  Setup next = with_source(source_of({file_or_standard_name}), settings);
  next.reading = ++readings_;
  change(std::move(next));
}

std::optional<std::string> Workbench::edit(std::string text) {
  try {
    change(with_source({setup_.source.name, text}, setup_.settings));
    return std::nullopt;
  } catch (const sg::GrammarError& error) {
    if (!std::ranges::all_of(error.problems, awaits_more)) throw;
    remember(setup_);
    setup_.source.text = std::move(text);
    return error.what();
  }
}

void Workbench::set(const std::string& name, std::optional<double> value) {
  static_cast<void>(loaded());
  Setup next = setup_;
  if (value) {
    next.settings[name] = *value;
  } else if (next.settings.erase(name) == 0) {
    throw sg::Error(name + " has not been set");
  }
  change(std::move(next));
}

std::shared_ptr<const sg::Image> Workbench::image_at(const std::filesystem::path& path) const {
  const auto admit = [&](const sg::ImageLayout& layout) { memory_for_engine(model(), {layout}, options_.run); };
  if (std::ranges::none_of(loaded().grammar().symbols,
                           [](const auto& symbol) { return symbol.observation.has_value(); }))
    console_.warn("the grammar has no `observe`, so an image gives only its size");
  return std::make_shared<const sg::Image>(
      sg::read_image(path, {loaded().axes, loaded().spacing, options_.input.signal, admit}));
}

void Workbench::read_image(const std::filesystem::path& path) { use_image(image_at(path), path); }

void Workbench::use_image(std::shared_ptr<const sg::Image> image, std::string name) {
  Setup next = setup_;
  next.size = common_options().size;  // Without an image, its size stays.
  next.image = std::move(image);
  next.image_name = std::move(name);
  change(std::move(next));
}

void Workbench::add_evidence(const InputOptions::EvidenceFile& file) {
  static_cast<void>(loaded());
  Setup next = setup_;
  std::erase_if(next.evidence, [&](const auto& other) { return other.symbol == file.symbol; });
  next.evidence.push_back(file);
  next.reading = ++readings_;
  change(std::move(next));
}

void Workbench::give(std::span<const std::string> texts) {
  const auto blocks = [&](const sg::Given& given) {
    return sg::blocks_of(model(), image().layout.extent(), given.region);
  };
  Setup next = setup_;
  std::vector<std::vector<sg::Block>> known;
  known.reserve(givens_.size() + texts.size());
  for (const sg::Given& given : givens_) known.push_back(blocks(given));
  for (const std::string& text : texts) {
    std::vector<sg::Block> wanted = blocks(sg::parse_given(model(), text));
    if (const auto same = std::ranges::find(known, wanted); same != known.end()) {
      next.givens[same - known.begin()] = text;
    } else {
      next.givens.push_back(text);
      known.push_back(std::move(wanted));
    }
  }
  change(std::move(next));
}

void Workbench::retract(std::span<const std::string> texts) {
  const sg::Extent extent = image().layout.extent();
  std::vector<bool> retracted(givens_.size());
  for (const std::string& text : texts) {
    const std::vector<sg::Block> region = sg::blocks_of(model(), extent, sg::parse_given(model(), text).region);
    bool found = false;
    for (std::size_t i = 0; i < givens_.size(); i++)
      if (lies_in(sg::blocks_of(model(), extent, givens_[i].region), region)) retracted[i] = found = true;
    if (!found) throw sg::Error("nothing is given within " + text);
  }
  Setup next = setup_;
  next.givens.clear();
  for (std::size_t i = 0; i < givens_.size(); i++)
    if (!retracted[i]) next.givens.push_back(setup_.givens[i]);
  change(std::move(next));
}

}  // namespace sgc
