#include "runtime/data_models/weights.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "runtime/support/error.h"

namespace sg {
namespace {

using Json = nlohmann::json;

constexpr std::string_view format_name = "sg-weights";
constexpr int format_version = 1;
constexpr int max_depth = 16;

}  // namespace

WeightsFile parse_weights(std::string_view text) try {
  const Json json = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > max_depth) throw Error("it is nested too deeply to be a weights file");
    return true;
  });
  if (!json.is_object() || json.value("format", "") != format_name) throw Error("it is not a weights file");
  if (const double version = json.at("version"); version != format_version)
    throw Error(fmt::format("it has version {}, and this program reads version {}", version, format_version));
  WeightsFile file;
  for (const auto& [symbol, entry] : json.at("symbols").items()) {
    entry.at("model").get_to(file[symbol].model);
    entry.at("tables").get_to(file[symbol].tables);
  }
  return file;
} catch (const Json::exception& error) {
  const std::string_view message = error.what();
  throw Error(fmt::format("it is damaged: {:.200}", message.substr(message.find(' ') + 1)));
}

std::string format_weights(const WeightsFile& weights) {
  Json json{{"format", format_name}, {"version", format_version}, {"symbols", Json::object()}};
  for (const auto& [symbol, entry] : weights)
    json["symbols"][symbol] = {{"model", entry.model}, {"tables", entry.tables}};
  return json.dump() + '\n';
}

}  // namespace sg
