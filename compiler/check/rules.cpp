#include <fmt/core.h>

#include <utility>

#include "compiler/check/places.h"
#include "grammar-dsl/suggest.h"

namespace sgc {
namespace {

/// The values that a child sets, by attribute. Returns nothing if a setting is too wrong to tell which it meant.
std::optional<std::vector<const Term*>> match_settings(Report& report, const syntax::Child& child,
                                                       const sg::Symbol& symbol) {
  std::vector<const Term*> values(symbol.attributes.size());
  bool sound = true;
  for (const Term& setting : child.settings) {
    if (setting.kind != Term::Kind::Labelled) {
      report_arguments(report, setting.span, "a child's attributes are set by name, and its place follows `at`",
                       fmt::format("{}{} at (1, 0)", child.symbol.text,
                                   values.empty() ? "" : fmt::format("({} = ...)", symbol.attributes[0].name)));
      return std::nullopt;
    }
    const auto index = find_attribute(symbol, setting.text);
    if (!index) {
      const std::vector<std::string> names = attribute_names(symbol);
      const bool is_position = setting.text == "x" || setting.text == "y" || setting.text == "z";
      report.error("unknown-attribute", name_span(setting),
                   fmt::format("{} has no attribute {}", quote(child.symbol.text), quote(setting.text)),
                   is_position     ? "a child's position is an offset after `at`, such as `at (1, 0)`"
                   : names.empty() ? "remove it, or add it to the symbol's pose"
                                   : did_you_mean(setting.text, names, "it has " + list_of(names, "and")));
      sound = false;
    } else if (std::exchange(values[*index], &setting.operands.front())) {
      report.error("repeated", name_span(setting), fmt::format("{} is set twice", quote(setting.text)),
                   "remove one of them");
    }
  }
  return sound ? std::optional(values) : std::nullopt;
}

std::vector<sg::Expression> check_attributes(Report& report, const ExpressionChecker& parent,
                                             const syntax::Child& child, const sg::Symbol& symbol) {
  const auto values = match_settings(report, child, symbol);
  if (!values) return {};
  std::vector<sg::Expression> attributes;
  std::vector<std::string> unset;
  for (std::size_t i = 0; i < values->size(); ++i) {
    const sg::Attribute& attribute = symbol.attributes[i];
    if (const Term* value = (*values)[i]) {
      attributes.push_back(parent.value(*value, attribute));
    } else if (auto inherited = parent.inherited(attribute, child.symbol.span)) {
      attributes.push_back(std::move(*inherited));
    } else {
      unset.push_back(attribute.name);
    }
  }
  if (!unset.empty()) {
    report.error(
        "unset-attribute", child.symbol.span,
        fmt::format("{} needs {}, which its parent does not have", quote(child.symbol.text), list_of(unset, "and")),
        fmt::format("set it, as in `{}({} = any)`", child.symbol.text, unset[0]));
  }
  return attributes;
}

/// A file's `keep`. It is checked anew for each child, since it may use the attributes of that child's parent.
class DefaultKeep {
 public:
  explicit DefaultKeep(const syntax::File& tree) : term_(tree.keeps.empty() ? nullptr : &tree.keeps.front()) {}

  sg::Expression for_child(const Report& report, const ExpressionChecker& parent, const syntax::Child& child) {
    if (!term_) return default_number(1, child.span);
    const std::size_t errors = report.error_count();
    sg::Expression keep = parent.number(*term_);
    if (report.error_count() > errors) term_ = nullptr;
    return keep;
  }

 private:
  const Term* term_;
};

void check_rule(Context& context, const syntax::Rule& written, DefaultKeep& default_keep) {
  const auto head = context.names.require(Names::Space::Symbol, written.symbol);
  std::vector<std::optional<int>> symbols;
  symbols.reserve(written.children.size());
  for (const syntax::Child& child : written.children)
    symbols.push_back(context.names.require(Names::Space::Symbol, child.symbol));
  if (!head || !context.has_pose[*head]) return;

  const ExpressionChecker parent(context, context.grammar.symbols[*head]);
  sg::Rule rule{.span = written.span};
  if (written.condition) rule.condition = parent.number(*written.condition);
  if (written.probability) rule.probability = parent.number(*written.probability);
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    if (!symbols[i] || !context.has_pose[*symbols[i]]) continue;
    const syntax::Child& child = written.children[i];
    const sg::Symbol& symbol = context.grammar.symbols[*symbols[i]];
    rule.children.push_back(
        {*symbols[i], check_attributes(context.report, parent, child, symbol),
         check_place(context.report, parent, child, symbol),
         child.keep ? parent.number(*child.keep) : default_keep.for_child(context.report, parent, child), child.span});
  }
  context.grammar.symbols[*head].rules.push_back(std::move(rule));
}

}  // namespace

void check_rules(Context& context) {
  for (const Module& module : context.modules) {
    DefaultKeep default_keep(module.tree);
    for (const syntax::Rule& rule : module.tree.rules) check_rule(context, rule, default_keep);
  }
}

}  // namespace sgc
