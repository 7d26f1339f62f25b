#include <algorithm>
#include <cmath>

#include "compiler/check/load.h"
#include "grammar-dsl/diagnostics.h"
#include "grammar-dsl/format.h"
#include "grammar-dsl/parser.h"
#include "runtime/data_models/observer.h"
#include "runtime/inference/engine.h"
#include "tests/fuzz/targets/typed.h"

namespace sg::fuzz {
namespace {

/// Imports must stay within the target's folder.
bool names_other_folders(std::string_view text) {
  return text.find("\"/") != std::string_view::npos || text.find("../") != std::string_view::npos;
}

void show(std::span<const Problem> problems, std::span<const SourceFile> files) {
  for (const Problem& problem : problems) {
    const SourceSpan& span = problem.span;
    require(span.offset >= 0 && span.length >= 0 && span.offset + span.length <= std::ssize(files[span.file].text),
            "a problem lies within its file");
    require(!problem.id.empty() && !problem.message.empty(), "a problem has an id and a message");
  }
  sgc::render(problems, files, true);
}

void check_format(const SourceFile& source) {
  const std::string formatted = sgc::format_source(source);
  require(sgc::lex(formatted).tokens.size() == sgc::lex(source.text).tokens.size(), "formatting keeps the tokens");
  std::string again;
  require(accepts([&] { again = sgc::format_source({source.name, formatted}); }), "formatted text parses");
  require(again == formatted, "formatting twice changes nothing");
}

bool is_probability(double value) { return value >= 0 && value <= 1 + 1e-6; }

void check_slot(const Model& model, const Slot& slot) {
  double total = slot.absent;
  for (const Patch& patch : slot.patches) {
    double taps = patch.stencil->anywhere ? 1 : 0;
    for (const Stencil::Tap& tap : patch.stencil->taps) taps += tap.probability;
    for (const Patch::Target& target : patch.targets) {
      require(target.plane >= 0 && target.plane < std::ssize(model.planes), "a target is a plane");
      require(is_probability(target.probability), "a target has a probability");
      total += slot.keep * target.probability * taps;
    }
  }
  require(std::abs(total - 1) < 1e-3, "a slot's edges and its absence sum to 1");
}

void check_model(const Model& model) {
  for (const Plane& plane : model.planes) {
    require(is_probability(plane.root) && plane.step > 0 && std::isfinite(plane.step), "a plane has a root and a step");
    for (const Slot& slot : plane.shared) check_slot(model, slot);
    for (const Expansion& expansion : plane.expansions) {
      require(is_probability(expansion.probability), "a rule has a probability");
      for (const Slot& slot : expansion.slots) check_slot(model, slot);
    }
  }
}

void check_grammar(const SourceFile& source) try {
  accepts([&] { check_format(source); });
  const auto model = resolve(sgc::parse_grammar(source.text, source.name));
  check_model(*model);
  show(advise(*model), model->grammar->files);
  const WeightsSource no_weights = [](const std::filesystem::path&) -> WeightsFile { throw Error("there is none"); };
  show(Observer(model, built_in_data_models(), no_weights).warnings(), model->grammar->files);
  estimate_footprint(*model, {640, 480, 64});
} catch (const GrammarError& error) {
  show(error.problems, error.files);
  throw;
}

}  // namespace

Target grammar_target(const std::filesystem::path& folder) {
  copy(SG_SOURCE_DIR "/tests/golden/diagnostics/parts", folder / "parts", std::filesystem::copy_options::skip_existing);
  Seeds seeds = typed_seeds();
  for (const char* place : {"stdlib", "examples", "tests"})
    std::ranges::move(project_files(place, ".sg", 2000), std::back_inserter(seeds));
  return {seeds, [folder, model = varied_model()](std::string_view bytes) {
            if (bytes.find(';') == std::string_view::npos) read_typed(*model, bytes);
            if (bytes.size() % 8 == 0) edit_statements(std::string(bytes));
            if (!names_other_folders(bytes)) check_grammar({folder / "input.sg", std::string(bytes)});
          }};
}

}  // namespace sg::fuzz
