#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "runtime/inference/engine.h"
#include "runtime/io/each_object.h"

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
  std::int64_t tiles = 0;       ///< 0 for an image that was not cut.
  std::vector<double> overlap;  ///< For each axis, the least that a tile reaches past its own part.
};

void write_summary(const std::filesystem::path& path, const RunReport& report);

void write_objects(const std::filesystem::path& path, const Model& model, const EachObject& objects);
inline void write_objects(const std::filesystem::path& path, const Model& model, std::span<const Object> objects) {
  write_objects(path, model, each_of(objects));
}

}  // namespace sg
