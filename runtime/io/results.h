#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "runtime/inference/engine.h"
#include "runtime/scenes/objects.h"

namespace sg {

struct Answer {
  std::string question;
  double probability = 0;
};

/// What summary.json says about one run.
struct RunReport {
  Summary summary;
  double evidence_ms = 0;
  std::vector<Answer> answers;
};

void write_summary(const std::filesystem::path& path, const RunReport& report);

void write_objects(const std::filesystem::path& path, const Model& model, std::span<const Object> objects);

}  // namespace sg
