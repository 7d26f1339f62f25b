#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "compiler/check/load.h"
#include "compiler/codegen/jit.h"
#include "compiler/sgc/commands.h"
#include "compiler/sgc/dump/dump.h"
#include "compiler/sgc/loaded_grammar.h"
#include "compiler/sgc/memory.h"
#include "runtime/inference/engine.h"

namespace sgc {
namespace {

std::vector<int> typical_size(int axes) {
  const std::array<std::vector<int>, 4> sizes{{{}, {10000}, {640, 480}, {128, 128, 64}}};
  return sizes[axes];
}

std::string dump(const CheckOptions& options) {
  // An early stage can be shown even if a later one fails.
  if (options.dump == "syntax") return dump_syntax(source_of(options.common));
  if (options.dump == "grammar")
    return dump_grammar(*parse_grammar(source_of(options.common).text, options.common.grammar));
  const LoadedGrammar loaded(options.common);
  if (options.dump == "model") return dump_model(*loaded.model);
  const std::map<std::string, Stage> stages{
      {"schedule", Stage::Schedule}, {"ir", Stage::Ir}, {"llvm", Stage::Llvm}, {"asm", Stage::Assembly}};
  return dump_stage(*loaded.model, stages.at(options.dump));
}

void print_costs(const LoadedGrammar& loaded, const sg::ImageLayout& layout, const Console& console) {
  const sg::Model& model = *loaded.model;
  const std::vector<sg::Symbol>& symbols = loaded.grammar().symbols;
  const sg::Footprint footprint = sg::estimate_footprint(model, layout.extent());
  std::vector<double> roots(symbols.size());
  for (const sg::Plane& plane : model.planes)
    roots[plane.symbol] += plane.root * static_cast<double>(sg::grid_of(plane, layout.extent()).count());

  std::size_t name_width = std::string_view("symbol").size();
  for (const sg::Symbol& symbol : symbols) name_width = std::max(name_width, symbol.name.size());
  const auto print_row = [&](const auto&... cells) {
    console.print(fmt::format("  {1:<{0}} {2:>13} {3:>15} {4:>9} {5:>15}", name_width, cells...));
  };
  const auto print_share = [&](const std::string& name, const sg::Footprint::Share& share, double expected) {
    print_row(name, count_text(share.bricks), count_text(share.edges), bytes_text(share.bytes),
              expected < 1000 ? fmt::format("{:.3g}", expected) : count_text(expected));
  };
  console.print(fmt::format("{} has no errors. For {}:", loaded.grammar().name, loaded.size_text(layout)));
  print_row("symbol", "bricks", "edges", "memory", "expected roots");
  sg::Footprint::Share total;
  double total_roots = 0;
  for (std::size_t symbol = 0; symbol < symbols.size(); symbol++) {
    const sg::Footprint::Share& share = footprint.symbols[symbol];
    print_share(symbols[symbol].name, share, roots[symbol]);
    total = {total.bricks + share.bricks, total.edges + share.edges, total.bytes + share.bytes};
    total_roots += roots[symbol];
  }
  print_share("total", total, total_roots);
  console.print(fmt::format("With the program, an image and its results, `sgc infer` needs about {}.",
                            bytes_text(total.bytes + sg::command_bytes(model, {layout}))));
}

}  // namespace

int run_command(const CheckOptions& options, const Console& console) {
  if (!options.dump.empty()) {
    console.out << dump(options);
    return exit_done;
  }
  const LoadedGrammar loaded(options.common);
  std::vector<sg::Problem> advice = sg::advise(*loaded.model);
  advice.insert(advice.end(), loaded.observer.warnings().begin(), loaded.observer.warnings().end());
  console.show(advice, loaded.grammar().files);
  const std::vector<int>& size = options.common.size;
  print_costs(loaded, loaded.layout_of(size.empty() ? typical_size(loaded.axes) : size, console), console);
  return exit_done;
}

}  // namespace sgc
