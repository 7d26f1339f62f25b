#include "compiler/check/modules.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "compiler/check/sources.h"
#include "grammar-dsl/parser.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

/// The same for every spelling of one file's path, and never a standard name.
std::string identity_of_path(const std::string& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  return error ? "./" + path : canonical.string();
}

class Loader {
 public:
  explicit Loader(Report& report) : report_(report) {}

  int load(sg::SourceFile source, const std::string& identity) {
    const int file = report_.add_file(std::move(source));
    files_[identity] = file;
    bytes_ += std::ssize(report_.file(file).text);
    open_.push_back(file);
    Module module{file, parse_file(report_, file)};
    for (const syntax::Import& import : module.tree.imports) {
      const std::optional<int> imported = follow(import);
      if (!imported) {
        module.tree.incomplete = true;
        continue;
      }
      module.imports.push_back({*imported, import.alias, import.target.span});
      module.reaches |= std::ranges::find(modules_, *imported, &Module::file)->reaches;
      module.reaches.set(*imported);
    }
    open_.pop_back();
    modules_.push_back(std::move(module));
    return file;
  }

  std::vector<Module> take() { return std::move(modules_); }

 private:
  std::optional<int> follow(const syntax::Import& import) {
    const auto& [target, span] = import.target;
    const std::string name =
        import.is_file ? (fs::path(report_.file(span.file).name).parent_path() / target).string() : target;
    const std::string identity = import.is_file ? identity_of_path(name) : name;
    if (const auto known = files_.find(identity); known != files_.end()) {
      return closes_cycle(known->second, span) ? std::nullopt : std::optional(known->second);
    }
    if (std::ssize(open_) > max_import_depth || std::ssize(files_) == max_files) {
      report_.stop("import-limit", span,
                   std::ssize(files_) == max_files
                       ? fmt::format("a grammar may have at most {} files", max_files)
                       : fmt::format("imports are nested more than {} deep", max_import_depth),
                   "merge some of the files");
    }
    try {
      sg::SourceFile source = import.is_file ? read_file(name) : read_standard(name);
      if (bytes_ + std::ssize(source.text) > max_grammar_bytes) {
        report_.stop(
            "import-limit", span,
            fmt::format("with this import, the grammar's files come to more than {} MiB", max_grammar_bytes >> 20),
            "use attributes in place of many similar symbols and rules");
      }
      return load(std::move(source), identity);
    } catch (const MissingSource& missing) {
      report_.error("import-not-found", span, missing.cause,
                    import.is_file && is_standard_name(target) ? "a standard name has no quotes" : missing.fix);
      return std::nullopt;
    }
  }

  bool closes_cycle(int file, const sg::SourceSpan& span) {
    const auto first = std::ranges::find(open_, file);
    if (first == open_.end()) return false;
    std::string chain;
    for (auto link = first; link != open_.end(); ++link) chain.append(report_.file(*link).name).append(" imports ");
    report_.error("import-cycle", span, "these imports go round in a circle: " + chain + report_.file(file).name,
                  "move what the files share into a file of its own");
    return true;
  }

  Report& report_;
  std::map<std::string, int> files_;
  std::ptrdiff_t bytes_ = 0;
  std::vector<int> open_;  ///< The chain of files whose imports are being followed.
  std::vector<Module> modules_;
};

}  // namespace

std::vector<Module> load_modules(Report& report, sg::SourceFile main) {
  const std::string identity = is_standard_name(main.name) ? main.name : identity_of_path(main.name);
  Loader loader(report);
  loader.load(std::move(main), identity);
  return loader.take();
}

}  // namespace sgc
