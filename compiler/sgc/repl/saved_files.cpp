#include "compiler/sgc/repl/saved_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/api/read_weights.h"
#include "compiler/check/sources.h"
#include "grammar-dsl/parser.h"
#include "runtime/learning/source_text.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

/// With any brackets around it, which the checked expression has lost.
sg::SourceSpan written_value(const sg::Grammar& grammar, const sg::Constant& constant) {
  Report report;
  const syntax::File tree = parse_file(report, report.add_file(grammar.files[constant.span.file]));
  const auto offset_of = [](const syntax::Constant& written) { return written.name.span.offset; };
  const sg::SourceSpan value = std::ranges::find(tree.constants, constant.span.offset, offset_of)->value.span;
  return {constant.span.file, value.offset, value.length};
}

fs::path folder_of(const fs::path& file) { return weakly_canonical(absolute(file).parent_path()); }

}  // namespace

Texts saved_files(const Setup& setup, const sg::Model& model, const fs::path& output) {
  const sg::Grammar& grammar = *model.grammar;
  std::vector<sg::Edit> edits;
  for (std::size_t i = 0; i < grammar.constants.size(); i++)
    if (const auto setting = setup.settings.find(grammar.constants[i].name); setting != setup.settings.end())
      edits.push_back({written_value(grammar, grammar.constants[i]),
                       fmt::format("{}{}", setting->second, model.in_degrees[i] ? "deg" : "")});
  const bool stays = !is_standard_name(setup.source.name) && folder_of(setup.source.name) == folder_of(output) &&
                     std::ranges::all_of(edits, [](const sg::Edit& edit) { return edit.span.file == 0; });
  std::vector<sg::SourceFile> sources = sg::apply_edits(grammar.files, std::move(edits));
  if (stays) return {{output.filename(), sources[0].text}};
  return learned_files(grammar, std::move(sources), sg::parsing(read_weights), output);
}

}  // namespace sgc
