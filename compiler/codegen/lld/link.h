#pragma once

#include <span>
#include <string>

/// Runs lld in this process. It is a module of its own, since loading it would slow every start of sgc.
extern "C" bool sg_link(std::span<const char* const> arguments, std::string& messages);
