#include "runtime/learning/source_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace sg {

std::vector<SourceFile> apply_edits(std::vector<SourceFile> files, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, std::greater(), [](const Edit& edit) { return edit.span.offset; });
  for (const auto& [span, text] : edits) files[span.file].text.replace(span.offset, span.length, text);
  return files;
}

namespace em {
namespace {

constexpr int exact_digits = 17;

double number_in(const std::string& text) {
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// So many significant digits, also of the distance to 1, and at least two decimals.
std::string rounded(double value, int digits) {
  const auto magnitude = [](double x) { return x != 0 ? static_cast<int>(std::floor(std::log10(std::abs(x)))) : 0; };
  const int near_one = value > 0 && std::abs(value - 1) < 0.01 ? -2 - magnitude(value - 1) : 0;
  std::string text =
      fmt::format("{:.{}g}", value, std::min(std::max(digits + near_one, magnitude(value) + 3), exact_digits));
  if (const std::size_t exponent = text.find("e-0"); exponent != std::string::npos) text.erase(exponent + 2, 1);
  return text;
}

bool resolves(const Unknowns& unknowns) try { return unknowns.resolve() != nullptr; } catch (const GrammarError&) {
  return false;
}

}  // namespace

std::vector<std::string> written_values(Unknowns& unknowns) {
  const std::vector<double> exact = unknowns.values();
  std::vector<std::string> texts(exact.size());
  for (const int digits : {4, 8, exact_digits}) {
    for (int i = 0; i < std::ssize(exact); i++) {
      texts[i] = rounded(exact[i], digits);
      unknowns.set(i, number_in(texts[i]));
      if (unknowns.all()[i].degrees) texts[i] += "deg";
    }
    if (resolves(unknowns)) break;
  }
  unknowns.set_values(exact);
  return texts;
}

std::vector<SourceFile> written_source(Unknowns& unknowns) {
  const Model& model = unknowns.scope();
  std::map<std::pair<int, int>, Edit> by_place;
  const auto put = [&](const SourceSpan& span, const std::string& text) {
    by_place[{span.file, span.offset}] = {span, span.length == 0 ? " : " + text : text};
  };
  for (const int i : unknowns.overridden())
    put(model.grammar->constants[i].value.span,
        fmt::format("{}{}", model.constants[i], model.in_degrees[i] ? "deg" : ""));
  const std::vector<std::string> texts = written_values(unknowns);
  for (int i = 0; i < std::ssize(texts); i++) {
    const Unknown& unknown = unknowns.all()[i];
    if (unknown.span.length == 0 || std::abs(unknowns.value(i) - unknown.start) > 1e-9 * std::abs(unknown.start))
      put(unknown.span, texts[i]);
  }
  // Rounding must not leave anything to a rule that had nothing.
  std::map<const Rule*, bool> always_nothing;
  for (const Plane& plane : model.planes)
    for (const Expansion& expansion : plane.expansions)
      always_nothing.try_emplace(&model.grammar->symbols[plane.symbol].rules[expansion.rule], true).first->second &=
          expansion.probability == 0;
  for (const auto& [rule, nothing] : always_nothing)
    if (nothing && !rule->probability) put({rule->span.file, rule->span.offset + rule->span.length, 0}, "0");

  std::vector<Edit> edits;
  for (const auto& [place, edit] : by_place) edits.push_back(edit);
  return apply_edits(model.grammar->files, std::move(edits));
}

}  // namespace em
}  // namespace sg
