#pragma once

#include <filesystem>
#include <string>

namespace sgc {

/// The text of the weights file at sg::weights_path(). Throws sg::Error.
std::string read_weights(const std::filesystem::path& path);

}  // namespace sgc
