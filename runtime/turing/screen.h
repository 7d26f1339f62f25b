#pragma once

#include "runtime/turing/interview.h"

namespace sg::turing {

/// The questions of existence and uniqueness about a type that the essential entries leave near one half. It counts
/// only a part of a large population, so they are candidates for estimate().
std::vector<Question> screen(const Replay& replay, const EngineSettings& settings, int type, bool with_attribute);

/// Whether a part of a large population already shows that the history makes a question predictable.
bool is_hopeless(const Replay& replay, const EngineSettings& settings, const Question& question);

}  // namespace sg::turing
