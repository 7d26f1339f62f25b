#pragma once

#include <string_view>

namespace sg {

/// Whether a source's name is that of a standard grammar, such as std.curves, rather than a path.
constexpr bool is_standard_name(std::string_view name) {
  return name.starts_with("std.") && name.find_first_of("./", 4) == std::string_view::npos && name != "std.sg";
}

/// Stands for the folder of the standard grammars in the paths of their weights, which are part of the compiler.
constexpr std::string_view standard_folder = "<std>";

}  // namespace sg
