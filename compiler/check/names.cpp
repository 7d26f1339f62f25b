#include "compiler/check/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <ranges>

#include "grammar-dsl/suggest.h"

namespace sgc {
namespace {

using Space = Names::Space;

constexpr std::size_t most_candidates = 100'000;
constexpr std::array spaces{Space::Constant, Space::Pose, Space::Symbol, Space::Alias};

std::string_view noun(Space space) {
  constexpr std::array<std::string_view, 4> nouns{"constant", "pose", "symbol", "prefix"};
  return nouns[static_cast<int>(space)];
}

bool may_be_missing(const Module& module, std::string_view name) {
  return module.tree.incomplete || module.tree.doubtful_names.contains(name.substr(name.rfind('.') + 1));
}

}  // namespace

Names::Names(Report& report, Budget& budget, std::span<const Module> modules)
    : report_(report), budget_(budget), modules_(modules), tables_(modules.size()), prefixes_(modules.size()) {
  int constants = 0;
  int poses = 0;
  int symbols = 0;
  for (const Module& module : modules) {
    for (const Module::Import& import : module.imports) {
      if (!import.alias) merge(module.file, import);
    }
    for (const Module::Import& import : module.imports) {
      if (import.alias) declare(Space::Alias, *import.alias, import.file);
    }
    for (const syntax::Constant& constant : module.tree.constants) declare(Space::Constant, constant.name, constants++);
    for (const syntax::Pose& pose : module.tree.poses) declare(Space::Pose, pose.name, poses++);
    for (const syntax::Symbols& group : module.tree.symbols) {
      for (const syntax::Word& name : group.names) declare(Space::Symbol, name, symbols++);
    }
  }
  choose_prefixes();
}

void Names::merge(int file, const Module::Import& import) {
  for (const Space space : spaces) {
    budget_.spend(table(import.file, space).size(), import.span);
    for (const auto& [name, brought] : table(import.file, space)) {
      Entry& held = table(file, space).try_emplace(name, brought).first->second;
      if (held.index == brought.index) continue;
      // Many grammars call a pose Pixel, and nothing outside the source names one: it matters only if it is used.
      if (space == Space::Pose) {
        held.rival = brought.span;
        continue;
      }
      report_.error("import-clash", import.span,
                    fmt::format("this import brings a second {} {}; the first is on {}", noun(space), quote(name),
                                report_.where(held.span, import.span)),
                    "give one of the imports a prefix with `as`");
    }
  }
}

void Names::declare(Space space, const syntax::Word& name, int index) {
  Entry& held = table(name.span.file, space).try_emplace(name.text, Entry{index, name.span}).first->second;
  if (held.index == index) return;
  const bool imported = held.span.file != name.span.file;
  if (imported && space == Space::Pose) {
    held = {index, name.span};
    return;
  }
  report_.error("duplicate-name", name.span,
                fmt::format("there is already a {} {}, on {}", noun(space), quote(name.text),
                            report_.where(held.span, name.span)),
                imported ? "rename this one, or give the import a prefix with `as`" : "rename or remove one of them");
}

/// A file that is imported by several routes takes the one with the fewest prefixes.
void Names::choose_prefixes() {
  std::vector<int> lengths(modules_.size(), std::numeric_limits<int>::max());
  lengths[0] = 0;
  for (const Module& module : modules_ | std::views::reverse) {
    for (const Module::Import& import : module.imports) {
      const int length = lengths[module.file] + (import.alias ? 1 : 0);
      if (length >= lengths[import.file]) continue;
      lengths[import.file] = length;
      prefixes_[import.file] = prefixes_[module.file] + (import.alias ? import.alias->text + "." : "");
    }
  }
}

std::string Names::full_name(const syntax::Word& declared) const {
  return prefixes_[declared.span.file] + declared.text;
}

const Names::Entry* Names::entry(Space space, const syntax::Word& name) const {
  int file = name.span.file;
  for (std::string_view rest = name.text;;) {
    const std::size_t dot = rest.find('.');
    const Table& names = table(file, dot == std::string_view::npos ? space : Space::Alias);
    const auto found = names.find(rest.substr(0, dot));
    if (found == names.end()) return nullptr;
    if (dot == std::string_view::npos) return &found->second;
    file = found->second.index;
    rest.remove_prefix(dot + 1);
  }
}

std::optional<int> Names::find(Space space, const syntax::Word& name) const {
  const Entry* found = entry(space, name);
  return found ? std::optional(found->index) : std::nullopt;
}

std::optional<int> Names::require(Space space, const syntax::Word& name) const {
  const Entry* found = entry(space, name);
  if (!found) {
    const std::string_view form =
        space == Space::Pose ? "declare it, as in `pose {} = (x, y);`" : "declare it, as in `symbol {}: (x, y);`";
    const bool plain = name.text.find('.') == std::string::npos;
    report_unknown(space, name, {},
                   plain ? fmt::format(fmt::runtime(form), name.text) : "a prefix comes from `import ... as PREFIX;`");
    return std::nullopt;
  }
  if (!found->rival) return found->index;
  report_.error("import-clash", name.span,
                fmt::format("two imports have a pose {}: on {} and on {}", quote(name.text),
                            report_.where(found->span, name.span), report_.where(*found->rival, name.span)),
                "declare the pose in this file, or give one of the imports a prefix with `as`");
  return std::nullopt;
}

void Names::report_unknown(Space space, const syntax::Word& name, std::vector<std::string> others,
                           const std::string& fix) const {
  if (std::ranges::any_of(modules_, [&](const Module& module) { return may_be_missing(module, name.text); })) return;
  const std::string_view wanted = space == Space::Constant ? "constant or attribute" : noun(space);
  std::string message = fmt::format("there is no {} {}", wanted, quote(name.text));
  for (const Space other : spaces) {
    if (entry(other, name)) message = fmt::format("{} is a {}, not a {}", quote(name.text), noun(other), wanted);
  }
  for (const auto& own : table(name.span.file, space)) others.push_back(own.first);
  for (const auto& [prefix, alias] : table(name.span.file, Space::Alias)) {
    if (others.size() > most_candidates) break;
    for (const auto& imported : table(alias.index, space))
      others.push_back(fmt::format("{}.{}", prefix, imported.first));
  }
  report_.error(space == Space::Constant ? "unknown-name"
                : space == Space::Pose   ? "unknown-pose"
                                         : "unknown-symbol",
                name.span, message, did_you_mean(name.text, others, fix));
}

}  // namespace sgc
