#pragma once

#include <filesystem>
#include <string>

/// Libraries from one object file, with no other tool. These throw sg::Error.
namespace sgc::codegen {

std::string static_library(const std::string& object, const std::string& member_name);

void link_shared_library(const std::filesystem::path& object, const std::filesystem::path& library);

}  // namespace sgc::codegen
