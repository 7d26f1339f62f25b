#pragma once

#include "grammar-dsl/report.h"

namespace sgc {

/// The value of a number token, with or without `deg`. Reports one that a double cannot hold.
double number_value(Report& report, const sg::SourceSpan& span);

}  // namespace sgc
