#include "compiler/check/load.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "compiler/check/context.h"
#include "compiler/check/sources.h"

namespace sgc {
namespace {

/// Reports the declarations that a file may have only once.
void check_repeats(Report& report, const syntax::File& tree) {
  const auto check = [&](const auto& declarations, std::string_view what) {
    for (std::size_t i = 1; i < declarations.size(); ++i) {
      report.error("repeated", declarations[i].span,
                   fmt::format("this file already has {}, on {}", what,
                               report.where(declarations[0].span, declarations[i].span)),
                   "remove one of them");
    }
  };
  check(tree.titles, "a name");
  check(tree.keeps, "a default `keep`");
}

std::string name_of(const syntax::File& tree, const std::string& file_name) {
  if (!tree.titles.empty()) return tree.titles[0].text;
  return is_standard_name(file_name) ? file_name.substr(file_name.find('.') + 1)
                                     : std::filesystem::path(file_name).stem().string();
}

std::shared_ptr<const sg::Grammar> check(sg::SourceFile main) {
  Report report;
  const std::vector<Module> modules = load_modules(report, std::move(main));
  for (const Module& module : modules) check_repeats(report, module.tree);
  Context context(report, modules);
  check_constants(context);
  check_symbols(context);
  check_rules(context);
  check_observations(context);
  report.throw_if_errors();
  if (context.grammar.symbols.empty()) {
    report.stop("no-symbols", {}, "this grammar has no symbols", "declare one, as in `symbol A: (x, y) root 1e-4;`");
  }
  context.grammar.name = name_of(modules.back().tree, report.file(0).name);
  context.grammar.files = report.files();
  return std::make_shared<const sg::Grammar>(std::move(context.grammar));
}

}  // namespace

std::shared_ptr<const sg::Grammar> load_grammar(const std::string& file_or_standard_name) {
  return check(is_standard_name(file_or_standard_name) ? read_standard(file_or_standard_name)
                                                       : read_file(file_or_standard_name));
}

std::shared_ptr<const sg::Grammar> parse_grammar(std::string_view text, const std::string& name) {
  return check({name, std::string(text)});
}

}  // namespace sgc
