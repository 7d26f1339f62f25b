#pragma once

#include <string>
#include <string_view>

namespace sg {

/// The text with ASCII for the blanks, minus signs and degree signs that a grammar may also use, so that a pose or a
/// setting can be copied from one, or from a paper.
std::string with_plain_signs(std::string_view text);

}  // namespace sg
