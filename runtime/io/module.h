#pragma once

#include <string_view>

namespace sg {

/// A function of a module that is too slow to load at every start, given its path from the program's folder.
/// The module stays loaded. Throws an Error that begins with `need`.
void* module_entry(const char* module, const char* function, std::string_view need);

}  // namespace sg
