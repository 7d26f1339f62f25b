#pragma once

#include <string>

#include "runtime/inference/schedule.h"

namespace sgc::lower {

std::string to_text(const sg::Model& model, const sg::Schedule& schedule);

}  // namespace sgc::lower
