#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/grammar/model.h"

/// Readers of users' files and text, each in a form that can be given any bytes.
namespace sg::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  Seeds seeds;  ///< Inputs to start from.
  /// Throws Error to refuse the bytes. Any other exception is a fault.
  std::function<void(std::string_view bytes)> read;
};

/// Each keeps its files in the folder.
Target grammar_target(const std::filesystem::path& folder);
Target images_target(const std::filesystem::path& folder);
Target tables_target(const std::filesystem::path& folder);
Target turing_target(const std::filesystem::path& folder);
Target weights_target(const std::filesystem::path& folder);

std::map<std::string, Target (*)(const std::filesystem::path&)> targets();

/// Whether the work ran without an Error.
bool accepts(const std::function<void()>& work);

/// Throws std::logic_error unless a property holds.
void require(bool holds, const char* property);

/// The contents of the project's files with this extension, below one of its folders and in the order of their paths.
Seeds project_files(const std::string& folder, const std::string& extension, std::size_t most_bytes);

std::string contents(const std::filesystem::path& path);

/// Returns the path.
std::filesystem::path written(const std::filesystem::path& path, std::string_view bytes);

/// A grammar with every kind of attribute, a box, and a step that varies.
std::shared_ptr<const Model> varied_model();

}  // namespace sg::fuzz
