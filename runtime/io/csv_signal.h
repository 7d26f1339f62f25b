#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sg {

struct SignalOptions {
  std::string column;  ///< A heading, or a number from 1. Empty: the only column of numbers.
  char decimal = 0;    ///< '.' or ','; 0 takes it from the numbers, and refuses them if they could be read either way.
};

/// One column of a CSV file. An empty cell, NaN or NA is a missing sample; an empty row is no sample.
std::vector<float> read_signal(const std::filesystem::path& path, const SignalOptions& options = {});

}  // namespace sg
