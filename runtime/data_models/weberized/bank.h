#pragma once

#include <string>
#include <vector>

#include "runtime/data_models/arguments.h"

namespace sg::weberized {

/// One of the functions of the image that are Weberized.
struct Filter {
  enum class Source { Brightness, RedGreen, BlueYellow, Channel };
  struct Tap {
    int x = 0;
    int y = 0;
    float weight = 0;
  };

  std::string name;  ///< In one spelling, which weights files keep.
  Source source = Source::Brightness;
  int channel = 0;
  /// With taps, it is 4 × the root of the size of their sum over the brightness. Without, it is the source itself.
  std::vector<Tap> taps;
};

/// No tap lies further from a kernel's middle.
constexpr int kernel_reach = 4;

/// Sorted by name, without repeats.
using Bank = std::vector<Filter>;

/// Reads the argument `filters`, and reports a wrong one.
Bank bank_of(Arguments& arguments);

std::vector<std::string> names_of(const Bank& bank);
bool reads_channels(const Bank& bank);

}  // namespace sg::weberized
