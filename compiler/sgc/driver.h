#pragma once

#include <string>
#include <vector>

#include "compiler/sgc/console.h"

namespace sgc {

constexpr int exit_done = 0;
constexpr int exit_bad_input = 1;
constexpr int exit_bad_usage = 2;
constexpr int exit_interrupted = 130;

/// Tells the user about the exception that is being handled.
void report_failure(const Console& console);

/// Runs one command line, without the program's name, and returns the exit status.
int run(std::vector<std::string> arguments, const Console& console);

}  // namespace sgc
