#include "runtime/scoring/report.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "runtime/io/file.h"
#include "runtime/io/plot.h"

namespace sg {
namespace {

using Json = nlohmann::ordered_json;
using Subject = Evaluation::Subject;

constexpr int scores_version = 1;

struct Figure {
  Scores::Points Scores::* points;
  const char *key, *title, *x, *y;
  bool diagonal = false;
};
constexpr std::array<Figure, 5> figures{{
    {&Scores::precision_recall, "precision_recall", "precision and recall", "recall", "precision"},
    {&Scores::tolerant, "tolerant", "precision and recall within the tolerance", "recall", "precision"},
    {&Scores::roc, "roc", "ROC", "false positive rate", "true positive rate", true},
    {&Scores::calibration, "calibration", "calibration", "probability", "share that is true", true},
    {&Scores::localisation, "localisation", "localisation", "distance", "share of the labels within it"},
}};

const char* truth_name(const Subject& subject) { return subject.from_masks ? "masks" : "labels"; }

std::string cell(double value) {
  if (std::isnan(value)) return "-";
  return value != 0 && value < 0.001 ? fmt::format("{:.2e}", value) : fmt::format("{:.4f}", value);
}

Json json_of(const Scores& scores) {
  Json json;
  for (const Scores::Measure& measure : scores.measures) json[measure.key] = measure.value;
  for (const Figure& figure : figures)
    if (!(scores.*figure.points).empty()) json["curves"][figure.key] = scores.*figure.points;
  return json;
}

Plot plot_of(const Figure& figure, const Grammar& grammar, const Subject& subject) {
  using Style = Plot::Line::Style;
  const std::array<double, 2> unit{0, 1};
  Plot plot{
      fmt::format("{}: {}", grammar.symbols[subject.symbol].name, figure.title), {figure.x, unit}, {figure.y, unit}};
  if (figure.points == &Scores::localisation) plot.x.range.reset();
  if (figure.diagonal) plot.lines.push_back({.points = {{0, 0}, {1, 1}}, .style = Style::Guide});
  const auto add = [&](const std::string& name, const Scores& scores) {
    const Scores::Points& points = scores.*figure.points;
    const bool few = figure.points == &Scores::calibration || points.size() < 3;
    plot.lines.push_back({name, points, few ? Style::Marked : Style::Solid});
  };
  add(grammar.name, subject.grammar);
  if (subject.no_context) add("no context", *subject.no_context);
  return plot;
}

}  // namespace

std::string evaluation_table(const Grammar& grammar, const Evaluation& evaluation) {
  std::string table;
  const auto row = [&](std::string_view name, std::string_view first, std::string_view second) {
    table += fmt::format("{:<46}{:>9}", name, first) + (second.empty() ? "\n" : fmt::format("{:>12}\n", second));
  };
  for (const Subject& subject : evaluation.subjects) {
    row(fmt::format("{}, {:.0f} {}", grammar.symbols[subject.symbol].name, subject.truths,
                    subject.from_masks ? "on in the masks" : "labelled"),
        "grammar", subject.no_context ? "no context" : "");
    for (const Scores::Measure& measure : subject.grammar.measures)
      row("  " + measure.name, cell(measure.value), subject.no_context ? cell((*subject.no_context)[measure.key]) : "");
    table += '\n';
  }
  return table + fmt::format("{} {}; on average {:.1f} sweeps, {:.1f} ms for the evidence and {:.1f} ms for inference",
                             evaluation.images, evaluation.images == 1 ? "image" : "images", evaluation.sweeps,
                             evaluation.evidence_ms, evaluation.inference_ms);
}

void write_evaluation(const StagedFolder& folder, const Grammar& grammar, const Evaluation& evaluation,
                      const EvaluationOptions& options) {
  Json json{{"version", scores_version},
            {"images", evaluation.images},
            {"within", options.matching.within},
            {"iou", options.matching.iou},
            {"threshold", options.threshold},
            {"unsettled", evaluation.unsettled},
            {"sweeps", evaluation.sweeps},
            {"evidence_ms", evaluation.evidence_ms},
            {"inference_ms", evaluation.inference_ms}};
  for (const Subject& subject : evaluation.subjects) {
    const std::string& name = grammar.symbols[subject.symbol].name;
    json[truth_name(subject)][name] = {{"truths", std::llround(subject.truths)},
                                       {"grammar", json_of(subject.grammar)},
                                       {"no_context", subject.no_context ? json_of(*subject.no_context) : Json()}};
    for (const Figure& figure : figures)
      if (!(subject.grammar.*figure.points).empty())
        write_text(folder.file(fmt::format("{}-{}-{}.svg", name, truth_name(subject), figure.key)),
                   plot_svg(plot_of(figure, grammar, subject)));
  }
  write_text(folder.file("scores.json"), json.dump(1) + '\n');
}

}  // namespace sg
