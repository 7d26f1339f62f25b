#include "compiler/sgc/checkpoint_file.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "runtime/io/file.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

constexpr int version = 1;
constexpr const char* format_name = "sg-checkpoint";

}  // namespace

std::string fingerprint(const sg::Model& model, const LearnOptions& options, std::span<const fs::path> files) {
  const DatasetOptions& data = options.dataset;
  std::string text =
      fmt::format("{} {} {} {} {} {} {}\n", fmt::join(model.constants, ","), fmt::join(options.common.spacing, ","),
                  options.complete_labels, data.signal.column, static_cast<int>(data.signal.decimal),
                  options.sweep_tolerance.value_or(-1), options.max_sweeps.value_or(-1));
  for (const sg::SourceFile& file : model.grammar->files) text += file.text;
  for (const auto& [symbol, folder] : data.files.masks)
    text += fmt::format("{}={}\n", symbol, absolute(folder).string());
  for (const auto& [name, symbol] : data.files.renames) text += fmt::format("{}={}\n", name, symbol);
  for (const fs::path& file : files) {
    std::error_code unreadable;
    text += fmt::format("{} {} {}\n", weakly_canonical(file, unreadable).string(), file_size(file, unreadable),
                        last_write_time(file, unreadable).time_since_epoch().count());
  }
  return fmt::format("{:016x}", std::hash<std::string>()(text));
}

std::string format_checkpoint(const sg::Checkpoint& checkpoint, const std::string& fingerprint) {
  nlohmann::json history = nlohmann::json::array();
  for (const sg::Iteration& iteration : checkpoint.history)
    history.push_back({{"log_evidence", iteration.log_evidence}, {"change", iteration.change}});
  return nlohmann::json{{"format", format_name},       {"version", version},
                        {"fingerprint", fingerprint},  {"history", history},
                        {"values", checkpoint.values}, {"weights", sg::format_weights(checkpoint.weights)}}
      .dump();
}

std::optional<sg::Checkpoint> read_checkpoint(const fs::path& path, const std::string& fingerprint) try {
  if (std::error_code unreadable; !exists(path, unreadable)) return std::nullopt;
  const auto json = nlohmann::json::parse(sg::read_bytes(path, std::int64_t{1} << 30));
  if (json.at("format") != format_name || json.at("version") != version)
    throw sg::FileError("resume from", path, "it is not a checkpoint of this version; delete it, or add --restart");
  if (json.at("fingerprint") != fingerprint) return std::nullopt;
  sg::Checkpoint checkpoint{json.at("values").get<std::vector<double>>(),
                            sg::parse_weights(json.at("weights").get<std::string>())};
  for (const nlohmann::json& iteration : json.at("history"))
    checkpoint.history.push_back({iteration.at("log_evidence").get<double>(), iteration.at("change").get<double>()});
  return checkpoint;
} catch (const nlohmann::json::exception&) {
  throw sg::FileError("resume from", path, "it is damaged; delete it, or add --restart");
}

}  // namespace sgc
