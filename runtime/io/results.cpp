#include "runtime/io/results.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "runtime/grammar/pose.h"
#include "runtime/io/file.h"

namespace sg {
namespace {

using Json = nlohmann::ordered_json;

constexpr int summary_version = 1;

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Adding 0 turns -0 into 0.
double rounded(double value, double per_unit) { return std::round(value * per_unit) / per_unit + 0.0; }

Json attributes_of(const Model& model, int plane) {
  Json json = Json::object();
  const std::vector<Attribute>& attributes = model.grammar->symbols[model.planes[plane].symbol].attributes;
  for (int i = 0; i < std::ssize(attributes); i++) {
    const double value = attribute_value(model, plane, i);
    Json& slot = json[attributes[i].name];
    if (attributes[i].kind == Attribute::Kind::Named) {
      slot = model.grammar->names[static_cast<int>(value)];
    } else if (attributes[i].kind == Attribute::Kind::Scale) {
      slot = value;
    } else {
      slot = static_cast<std::int64_t>(value);
    }
  }
  return json;
}

}  // namespace

void write_summary(const std::filesystem::path& path, const RunReport& report) {
  constexpr double microseconds = 1e3;
  const Summary& summary = report.summary;
  Json json{{"version", summary_version},
            {"converged", summary.converged},
            {"sweeps", summary.sweeps},
            {"residual", summary.residual},
            {"log_evidence", summary.log_evidence},
            {"wide_numbers", summary.wide_numbers},
            {"compile_ms", rounded(summary.compile_ms, microseconds)},
            {"evidence_ms", rounded(report.evidence_ms, microseconds)},
            {"inference_ms", rounded(summary.inference_ms, microseconds)}};
  if (report.tiles > 0) json.update({{"tiles", report.tiles}, {"overlap", report.overlap}});
  for (const Answer& answer : report.answers)
    json["asked"].push_back({{"question", answer.question}, {"probability", answer.probability}});
  write_text(path, dump(json, 2) + '\n');
}

void write_objects(const std::filesystem::path& path, const Model& model, const EachObject& objects) {
  // Curves make objects by the ten thousand, so each plane's texts are made once and the numbers are put round them.
  struct Texts {
    std::string symbol, attributes;
  };
  std::vector<Texts> planes(model.planes.size());
  constexpr double places = 1e4;
  constexpr double probability_places = 1e6;

  writing(path, [&] {
    File file = File::create(path);
    file.write(std::string_view("["));
    fmt::memory_buffer line;
    const auto out = fmt::appender(line);
    const char* separator = "";
    objects([&](const Object& object, const Object*) {
      const Symbol& symbol = model.grammar->symbols[object.symbol];
      Texts& texts = planes[object.plane];
      if (texts.symbol.empty()) texts = {dump(symbol.name), dump(attributes_of(model, object.plane))};
      line.clear();
      fmt::format_to(out, FMT_COMPILE("{}\n  {{\"id\": {}, \"symbol\": {}"), std::exchange(separator, ","), object.id,
                     texts.symbol);
      for (int axis = 0; axis < symbol.axes; axis++)
        fmt::format_to(out, FMT_COMPILE(", \"{}\": {}"), "xyz"[axis], rounded(object.position[axis], places));
      for (int axis = symbol.axes; axis < 2; axis++) fmt::format_to(out, ", \"{}\": null", "xy"[axis]);
      if (object.box)
        fmt::format_to(out, R"(, "width": {}, "height": {})", rounded((*object.box)[0], places),
                       rounded((*object.box)[1], places));
      if (object.score) fmt::format_to(out, R"(, "score": {})", rounded(*object.score, places));
      fmt::format_to(out, FMT_COMPILE(R"(, "attributes": {}, "probability": {}, "parent": {}}})"), texts.attributes,
                     rounded(object.probability, probability_places),
                     object.parent ? fmt::to_string(*object.parent) : "null");
      file.write({line.data(), line.size()});
    });
    file.write(std::string_view("\n]\n"));
    file.close();
  });
}

}  // namespace sg
