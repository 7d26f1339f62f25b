#pragma once

#include "runtime/turing/interview.h"

namespace sg::turing {

/// The questions of existence and uniqueness about a type that the essential entries leave near one half. It counts
/// only a part of a large population, so they are candidates for estimate().
std::vector<Question> screen(const Replay& replay, const EngineSettings& settings, int type, bool with_attribute);

}  // namespace sg::turing
