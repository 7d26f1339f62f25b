#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "grammar-dsl/report.h"
#include "grammar-dsl/syntax.h"

namespace sgc {

using syntax::Term;

/// A term without the brackets round it.
const Term& unwrap(const Term& term);

/// The elements of a tuple; anything else is its own only element.
std::span<const Term> components(const Term& term);

/// A number that the source leaves out. Its span is empty, and lies at the start of what it belongs to.
sg::Expression default_number(double value, const sg::SourceSpan& owner);

/// The call's name alone.
sg::SourceSpan name_span(const Term& call);

/// Reports a call whose arguments do not fit; `form` is an example of a right one.
void report_arguments(Report& report, const sg::SourceSpan& span, std::string_view what, std::string_view form);

/// A call's arguments, given by position or by name, in the order of `parameters`. The last `optional` ones may be
/// null. Reports a call that does not fit, and then returns nothing.
std::optional<std::vector<const Term*>> match_arguments(Report& report, const Term& call,
                                                        std::initializer_list<std::string_view> parameters,
                                                        std::string_view form, std::size_t optional = 0);

/// Whether a term is a range; reports it if not.
bool require_range(Report& report, const Term& term, std::string_view form);

/// Whether a call has one or more arguments, each `value: probability`; reports it if not.
bool require_alternatives(Report& report, const Term& call, std::string_view form);

}  // namespace sgc
