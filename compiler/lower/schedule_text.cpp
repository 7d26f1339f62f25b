#include "compiler/lower/schedule_text.h"

#include <fmt/core.h>

namespace sgc::lower {
namespace {

using sg::Schedule;

std::string plane_name(const sg::Model& model, int plane) {
  const int symbol = model.planes[plane].symbol;
  const std::string& name = model.grammar->symbols[symbol].name;
  return model.symbols[symbol].count == 1 ? name : fmt::format("{}[{}]", name, plane - model.symbols[symbol].first);
}

std::string choices_text(const sg::Model& model, const Schedule& schedule,
                         const std::vector<Schedule::Choice>& choices) {
  std::string text;
  for (const Schedule::Choice& choice : choices) {
    if (choice.link >= 0) {
      text += fmt::format("        wide slot {}\n", choice.link);
      continue;
    }
    text += fmt::format("        slot: absent {:g}", choice.absent);
    for (const int index : choice.edges) {
      const Schedule::Edge& edge = schedule.edges[index];
      const sg::Offset& offset = edge.pool < 0 ? edge.offset : schedule.pools[edge.pool].offset;
      text += fmt::format(", {} at ({}, {}, {}) {:g}", plane_name(model, edge.child), offset[0], offset[1], offset[2],
                          edge.weight);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string to_text(const sg::Model& model, const Schedule& schedule) {
  std::string text;
  for (int next = 0; const Schedule::Layer& layer : schedule.layers) {
    text += fmt::format("layer {}\n", next++);
    for (const int index : layer.groups) {
      const Schedule::Group& group = schedule.groups[index];
      text +=
          fmt::format("  group {}: {}, {} edges ahead, {} behind, {} local\n", index, group.tiled() ? "tiled" : "flat",
                      group.ahead, group.behind, std::ssize(group.edges) - group.ahead - group.behind);
      for (const int plane : group.planes) {
        const Schedule::Node& node = schedule.nodes[plane];
        text += fmt::format("    {}\n{}", plane_name(model, plane), choices_text(model, schedule, node.choices));
        for (const Schedule::Alternative& alternative : node.alternatives)
          text += fmt::format("      rule {:g}\n{}", alternative.probability,
                              choices_text(model, schedule, alternative.choices));
      }
    }
    for (const int stage : layer.stages) {
      text += fmt::format("  stage {}: wide slots", stage);
      for (const int link : schedule.stages[stage].links) text += fmt::format(" {}", link);
      text += '\n';
    }
  }
  return text;
}

}  // namespace sgc::lower
