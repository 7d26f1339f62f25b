#include <fmt/core.h>

#include <cerrno>
#include <fstream>

#include "compiler/sgc/commands.h"
#include "compiler/sgc/inputs.h"
#include "runtime/graph/uai.h"
#include "runtime/io/file.h"
#include "runtime/io/staged_folder.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

constexpr int default_side = 8;

void write_stream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream file(path, std::ios::binary);
  write(file);
  file.close();
  if (!file) throw sg::FileError("write", path, std::generic_category().message(errno));
}

std::vector<float> evidence_by_node(const sg::Grammar& grammar, const sg::Graph& graph, const sg::Evidence& evidence) {
  for (int symbol = 0; symbol < std::ssize(grammar.symbols); symbol++)
    if (!evidence.positions(symbol).values.empty())
      throw sg::Error(fmt::format("the graph takes evidence for each brick of {}, not for its positions alone",
                                  grammar.symbols[symbol].name));
  return sg::node_evidence(graph, evidence.planes());
}

}  // namespace

int run_command(const ExportOptions& options, const Console& console) {
  const LoadedGrammar loaded(options.common);
  const bool sized = !options.common.size.empty() || !options.input.images.empty();
  const Inputs inputs(loaded, options.input, sized ? options.common.size : std::vector(loaded.axes, default_side),
                      console);
  if (inputs.all().size() > 1) throw UsageError("export takes one image");
  const Input& input = inputs.all()[0];

  sg::Graph graph;
  const sg::Image image = inputs.read(
      input, [&](const sg::ImageLayout& layout) { graph = sg::build_graph(*loaded.model, layout.extent()); });
  const std::vector<float> evidence =
      evidence_by_node(loaded.grammar(), graph, inputs.evidence(input, image, sg::thread_pool(1)));
  console.stop_if_interrupted();
  if (options.output.empty()) {
    sg::write_uai(console.out, graph, evidence);
    return exit_done;
  }

  const fs::path output = options.output;
  const fs::path file = sg::lower_case(output.extension().string()) == ".uai" ? output : output / "graph.uai";
  const fs::path legend = fs::path(file).replace_extension(".variables.csv");
  sg::StagedFolder folder(absolute(file).parent_path());
  sg::UaiSummary summary;
  write_stream(folder.file(file.filename()), [&](std::ostream& out) { summary = sg::write_uai(out, graph, evidence); });
  write_stream(folder.file(legend.filename()),
               [&](std::ostream& out) { sg::write_uai_legend(out, *loaded.model, graph); });
  console.stop_if_interrupted();
  folder.commit(inputs.files());
  console.print(fmt::format("{}: {} variables and {} factors for {}", file.string(), count_text(summary.variables),
                            count_text(summary.factors), loaded.size_text(image.layout)));
  console.print(fmt::format("{}: the first {} variables, which are the bricks", legend.string(),
                            count_text(static_cast<double>(graph.nodes.size()))));
  console.print(fmt::format("log evidence = log(partition function) + {}", summary.log_scale));
  return exit_done;
}

}  // namespace sgc
