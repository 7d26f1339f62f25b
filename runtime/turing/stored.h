#pragma once

#include <filesystem>

#include "runtime/turing/interview.h"

/// The files of a trained engine and of prepared tests. The parsers throw Error.
namespace sg::turing {

struct TrainedEngine {
  Vocabulary vocabulary;
  EngineSettings settings;
  std::vector<AnnotatedScene> scenes;  ///< Of their photos only the groups are stored.
};

std::string format_engine(const TrainedEngine& engine);
TrainedEngine parse_engine(std::string_view text);

struct Test {
  Photo photo;
  std::vector<Entry> entries;  ///< With the ambiguous ones, which no respondent sees.
};

struct TestSet {
  Vocabulary vocabulary;
  std::uint64_t seed = 0;
  bool by_person = false;
  std::vector<Test> tests;
};

/// Paths are stored relative to `folder`, which is the file's, so that tests and images can move together.
std::string format_tests(const TestSet& set, const std::filesystem::path& folder = {});
TestSet parse_tests(std::string_view text, const std::filesystem::path& folder = {});

TestSet read_tests(const std::filesystem::path& path);
/// Whole or not at all.
void write_tests(const std::filesystem::path& path, const TestSet& set);

/// The members of a JSON object, and back.
std::string photo_members(const Photo& photo);
Photo photo_from(const Json& json);

}  // namespace sg::turing
