#include "compiler/check/places.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "grammar-dsl/suggest.h"

namespace sgc {
namespace {

using Kind = sg::Place::Kind;

class PlaceChecker {
 public:
  PlaceChecker(Report& report, const ExpressionChecker& parent, const sg::Symbol& symbol, const sg::SourceSpan& span)
      : report_(report), parent_(parent), symbol_(symbol), place_{.span = span} {}

  sg::Place no_offset() {
    add_vector({});
    return std::move(place_);
  }

  sg::Place check(const Term& term) {
    const bool is_word = term.kind == Term::Kind::Call || term.kind == Term::Kind::Name;
    if (term.kind == Term::Kind::Tuple) {
      add_vector(components(term));
    } else if (is_word && term.text == "anywhere") {
      place_.kind = Kind::Anywhere;
      match_arguments(report_, term, {}, "at anywhere");
    } else if (is_word && term.text == "choice") {
      choice(term);
    } else if (is_word && term.text == "normal") {
      normal(term);
    } else if (is_word && term.text == "uniform") {
      box(term, Kind::Uniform, "uniform(-2..2, -1..1)");
    } else if (is_word && term.text == "each") {
      each(term);
    } else {
      const sg::SourceSpan span = is_word ? name_span(term) : term.span;
      report_.error("unknown-place", span, fmt::format("{} is not a place", quote(report_.text(span))),
                    did_you_mean(term.text, {"anywhere", "choice", "normal", "uniform", "each"},
                                 "write an offset in brackets, such as `(1, 0)`, or `choice(...)`, `normal(...)`, "
                                 "`uniform(...)`, `each(...)` or `anywhere`"));
    }
    return std::move(place_);
  }

 private:
  /// As many of the components as the child has axes.
  std::span<const Term> fitted(std::span<const Term> parts) {
    const auto axes = static_cast<std::size_t>(symbol_.axes);
    if (parts.size() <= axes) return parts;
    report_.error(
        "too-many-axes", join(parts[axes].span, parts.back().span),
        fmt::format("{} has {} position {}, but this place gives {}", quote(symbol_.name), axes,
                    axes == 1 ? "axis" : "axes", parts.size()),
        axes == 0 ? "remove the place, or give the symbol a position" : "remove the rest, or add axes to the pose");
    return parts.first(axes);
  }

  void add_padded(sg::Place::Vector vector) {
    vector.resize(symbol_.axes, default_number(0, place_.span));
    place_.vectors.push_back(std::move(vector));
  }

  void add_vector(std::span<const Term> parts) {
    sg::Place::Vector vector;
    for (const Term& part : fitted(parts)) vector.push_back(parent_.number(part));
    add_padded(std::move(vector));
  }

  void choice(const Term& call) {
    place_.kind = Kind::Choice;
    if (!require_alternatives(report_, call, "choice((1, 0): 0.8, (1, 1): 0.2)")) return;
    for (const Term& alternative : call.operands) {
      add_vector(components(alternative.operands[0]));
      place_.numbers.push_back(parent_.number(alternative.operands[1]));
    }
  }

  void normal(const Term& call) {
    place_.kind = Kind::Normal;
    const auto arguments = match_arguments(report_, call, {"mean", "sigma"}, "normal((1, 0), 0.5)");
    if (!arguments) return;
    add_vector(components(*arguments->front()));
    const std::span<const Term> sigma = components(*arguments->back());
    if (sigma.size() == 1) {
      place_.vectors.emplace_back(symbol_.axes, parent_.number(sigma[0]));
    } else {
      add_vector(sigma);
    }
  }

  void box(const Term& call, Kind kind, std::string_view form) {
    place_.kind = kind;
    const std::span<const Term> parts = call.operands.size() == 1 ? components(call.operands[0]) : call.operands;
    const auto is_range = [](const Term& part) { return unwrap(part).kind == Term::Kind::Range; };
    if (std::ranges::none_of(parts, is_range)) {
      report_arguments(report_, call.span, fmt::format("`{}` needs a range for at least one axis", call.text), form);
      return;
    }
    sg::Place::Vector low;
    sg::Place::Vector high;
    for (const Term& part : fitted(parts)) {
      low.push_back(parent_.number(is_range(part) ? unwrap(part).operands[0] : part));
      high.push_back(is_range(part) ? parent_.number(unwrap(part).operands[1]) : low.back());
    }
    add_padded(std::move(low));
    add_padded(std::move(high));
  }

  void each(const Term& call) {
    if (call.operands.empty() || call.operands[0].kind != Term::Kind::Labelled) {
      box(call, Kind::EachBox, "each(-1..1, -2..2)` or `each(radius = 2)");
    } else if (const auto arguments = match_arguments(report_, call, {"radius"}, "each(radius = 2)")) {
      place_.kind = Kind::EachRadius;
      place_.numbers.push_back(parent_.number(*arguments->front()));
    }
  }

  Report& report_;
  const ExpressionChecker& parent_;
  const sg::Symbol& symbol_;
  sg::Place place_;
};

}  // namespace

sg::Place check_place(Report& report, const ExpressionChecker& parent, const syntax::Child& child,
                      const sg::Symbol& symbol) {
  PlaceChecker checker(report, parent, symbol, child.place ? child.place->span : child.span);
  return child.place ? checker.check(*child.place) : checker.no_offset();
}

}  // namespace sgc
