#include "compiler/api/learned_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/sources.h"
#include "grammar-dsl/parser.h"
#include "runtime/io/file.h"
#include "runtime/io/staged_folder.h"
#include "runtime/learning/source_text.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

std::string in_quotes(const std::string& path) {
  if (path.find_first_of("\"\r\n") != std::string::npos)
    throw sg::Error(fmt::format("a grammar cannot name the file {}: it has a quote or a line break in it", path));
  return '"' + path + '"';
}

std::vector<syntax::File> trees_of(const std::vector<sg::SourceFile>& files) {
  Report report;
  std::vector<syntax::File> trees;
  for (const sg::SourceFile& file : files) trees.push_back(parse_file(report, report.add_file(file)));
  report.throw_if_errors();
  return trees;
}

/// Points the files of a grammar at each other and at their weights, from their new folder.
class Mover {
 public:
  Mover(std::vector<sg::SourceFile> sources, const sg::Grammar& original, const fs::path& output)
      : original_(original),
        sources_(std::move(sources)),
        trees_(trees_of(sources_)),
        folder_(weakly_canonical(absolute(output).parent_path())),
        stem_(output.stem()),
        names_{{0, output.filename()}} {
    for (int file = 1; file < std::ssize(sources_); file++)
      if (sources_[file].text != original.files[file].text) move(file);
  }

  [[nodiscard]] std::string weights_name() const { return stem_ + ".weights"; }

  void name_weights(const sg::Observation& observation) {
    // The numbers have moved the text, but not changed the order of the statements.
    const int file = observation.span.file;
    const std::vector<syntax::Observation> before = trees_of({original_.files[file]})[0].observations;
    const auto index = std::ranges::find(before, observation.span.offset, [](const auto& o) { return o.span.offset; });
    const syntax::Observation& written = trees_[file].observations.at(index - before.begin());
    if (written.weights)
      edits_.push_back({written.weights->span, in_quotes(weights_name())});
    else
      edits_.push_back({{file, written.span.offset + written.span.length, 0}, " from " + in_quotes(weights_name())});
    move(file);
  }

  Texts finish() {
    // A file that imports a moved one must move too.
    for (std::size_t moved = 0; moved != names_.size();) {
      moved = names_.size();
      for (int file = 0; file < std::ssize(trees_); file++)
        for (const syntax::Import& import : trees_[file].imports)
          if (names_.contains(target_of(file, import))) move(file);
    }
    for (const auto& [file, name] : names_)
      for (const syntax::Import& import : trees_[file].imports) redirect(import, target_of(file, import));
    const std::vector<sg::SourceFile> edited = sg::apply_edits(sources_, edits_);
    Texts texts;
    for (const auto& [file, name] : names_) texts[name] = edited[file].text;
    return texts;
  }

 private:
  void move(int file) {
    if (names_.contains(file)) return;
    const std::string& source = sources_[file].name;
    const std::string own = is_standard_name(source) ? source.substr(4) : fs::path(source).stem().string();
    std::string name = fmt::format("{}.{}.sg", stem_, own);
    if (std::ranges::any_of(names_, [&](const auto& other) { return other.second == name; }))
      name = fmt::format("{}.{}.{}.sg", stem_, own, file);
    names_[file] = name;
  }

  [[nodiscard]] int target_of(int file, const syntax::Import& import) const {
    const fs::path path = fs::path(sources_[file].name).parent_path() / import.target.text;
    const auto is_target = [&](const sg::SourceFile& source) {
      std::error_code unreadable;
      return import.is_file ? source.name == path.string() || equivalent(path, source.name, unreadable)
                            : source.name == import.target.text;
    };
    return static_cast<int>(std::ranges::find_if(sources_, is_target) - sources_.begin());
  }

  void redirect(const syntax::Import& import, int target) {
    if (names_.contains(target))
      edits_.push_back({import.target.span, in_quotes(names_[target])});
    else if (import.is_file && fs::path(import.target.text).is_relative())
      edits_.push_back(
          {import.target.span, in_quotes(relative(absolute(fs::path(sources_.at(target).name)), folder_))});
  }

  const sg::Grammar& original_;
  std::vector<sg::SourceFile> sources_;
  std::vector<syntax::File> trees_;
  fs::path folder_;
  std::string stem_;
  std::map<int, std::string> names_;  ///< Of the files that are written.
  std::vector<sg::Edit> edits_;
};

}  // namespace

Texts learned_files(const sg::Grammar& grammar, std::vector<sg::SourceFile> sources, const sg::WeightsSource& weights,
                    const fs::path& output) {
  Mover mover(std::move(sources), grammar, output);
  sg::WeightsFile all;
  for (const sg::Symbol& symbol : grammar.symbols) {
    if (!symbol.observation || symbol.observation->weights.empty()) continue;
    try {
      all[symbol.name] = sg::load_weights(grammar, symbol, weights);
    } catch (const sg::Error&) {
      continue;  // Learning has run without them, so the model does not read its `from`.
    }
    mover.name_weights(*symbol.observation);
  }
  Texts files = mover.finish();
  if (!all.empty()) files[mover.weights_name()] = sg::format_weights(all);
  return files;
}

std::set<fs::path> source_paths(const sg::Grammar& grammar) {
  std::set<fs::path> paths;
  for (const sg::SourceFile& file : grammar.files) {
    std::error_code missing;
    if (const fs::path path = fs::canonical(file.name, missing); !missing) paths.insert(path);
  }
  return paths;
}

void check_learned_name(const sg::Grammar& grammar, const fs::path& output) {
  std::error_code unreadable;
  if (output.extension() != ".sg" || is_directory(output, unreadable))
    throw sg::FileError("write", output, "a learned grammar needs the name of a .sg file, such as learned.sg");
  if (source_paths(grammar).contains(canonical(output, unreadable)))
    throw sg::FileError("write", output, "it is the grammar being learned, or one of its imports; choose another name");
  in_quotes(output.filename());
}

void write_beside(const fs::path& output, const Texts& texts, const std::set<fs::path>& inputs) {
  sg::StagedFolder staged(absolute(output).parent_path());
  for (const auto& [name, text] : texts) sg::write_text(staged.file(name), text);
  staged.commit(inputs);
}

}  // namespace sgc
