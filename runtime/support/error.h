#pragma once

#include <stdexcept>

namespace sg {

/// Bad input. The message names the cause in the user's words.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// No scene of the grammar can explain the evidence.
struct ImpossibleEvidence : Error {
  using Error::Error;
};

/// A progress callback asked to stop.
struct Cancelled : Error {
  Cancelled() : Error("cancelled") {}
};

}  // namespace sg
