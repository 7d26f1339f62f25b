#pragma once

#include <span>
#include <string_view>

namespace sgc {

struct StandardGrammar {
  std::string_view name;  ///< std.NAME, for stdlib/NAME.sg.
  std::string_view text;
};

/// Defined in a file that the build writes.
std::span<const StandardGrammar> standard_library();

/// The text of stdlib/NAME, for a name such as cracks.weights; empty if there is none.
std::string_view standard_weights(std::string_view name);

}  // namespace sgc
