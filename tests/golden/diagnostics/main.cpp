// Checks that ID.sg (or ID.variant.sg) reports the id and prints ID.txt, and that docs/diagnostics.md lists the same
// ids. With --update, it first rewrites the .txt files.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>
#include <string>

#include "compiler/check/load.h"
#include "grammar-dsl/diagnostics.h"
#include "grammar-dsl/limits.h"
#include "runtime/grammar/model.h"

namespace {

namespace fs = std::filesystem;
using Ids = std::set<std::string>;

std::string read(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// Inputs too bulky to keep in the repository; the cases import them.
void write_bulky_files() {
  fs::create_directory("bulky");
  std::ofstream("bulky/large.sg") << "// A large file.\n" << std::string(sgc::max_source_bytes, '\n');
  for (int i = 1; i <= sgc::max_import_depth + 1; ++i) {
    std::ofstream("bulky/" + std::to_string(i) + ".sg") << "import \"" << i + 1 << ".sg\";\n";
  }
  std::ofstream("bulky/long.sg") << "A -> <B\n" << std::string(sgc::max_statement_tokens, ',');
  std::ofstream copies("bulky/copies.sg");
  copies << "pose P = (k: {\n";
  for (int i = 0; i < 2000; ++i) copies << 'n' << i << ",\n";
  copies << "last});\n";
  for (int i = 0; i < 2000; ++i) copies << "symbol S" << i << ": P;\n";
}

struct Outcome {
  std::string text;
  Ids ids;

  Outcome(const std::vector<sg::Problem>& problems, const std::vector<sg::SourceFile>& files)
      : text(sgc::render(problems, files, false)) {
    for (const sg::Problem& problem : problems) ids.insert(problem.id);
  }
};

Outcome check(const std::string& file) {
  try {
    const auto grammar = sgc::load_grammar(file);
    return {sg::advise(*sg::resolve(grammar)), grammar->files};
  } catch (const sg::GrammarError& error) {
    return {error.problems, error.files};
  }
}

Ids documented_ids() {
  Ids ids;
  std::ifstream page(SG_SOURCE_DIR "/docs/diagnostics.md");
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("| `")) ids.insert(line.substr(3, line.find('`', 3) - 3));
  }
  return ids;
}

}  // namespace

int main(int argc, char** argv) {
  const bool update = argc > 1 && std::string(argv[1]) == "--update";
  const fs::path cases = SG_SOURCE_DIR "/tests/golden/diagnostics";
  fs::remove_all(SG_SCRATCH_DIR);
  fs::copy(cases, SG_SCRATCH_DIR, fs::copy_options::recursive);
  fs::current_path(SG_SCRATCH_DIR);
  write_bulky_files();

  int failures = 0;
  const auto fail = [&]() -> std::ostream& {
    ++failures;
    return std::cerr << "FAILED: ";
  };
  Ids tested;
  Ids reported;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(cases), {})) {
    if (path.extension() != ".sg") continue;
    const std::string file = path.filename();
    const std::string id = file.substr(0, file.find('.'));
    const Outcome outcome = check(file);
    const fs::path expected = fs::path(path).replace_extension(".txt");
    if (update) std::ofstream(expected, std::ios::binary) << outcome.text;
    if (outcome.text != read(expected)) fail() << file << " printed\n" << outcome.text << "and not\n" << read(expected);
    if (!outcome.ids.contains(id)) fail() << file << " does not report " << id << '\n';
    tested.insert(id);
    reported.insert(outcome.ids.begin(), outcome.ids.end());
  }
  const Ids documented = documented_ids();
  for (const std::string& id : documented) {
    if (!tested.contains(id)) fail() << id << " is in docs/diagnostics.md, but there is no " << id << ".sg\n";
  }
  for (const std::string& id : reported) {
    if (!documented.contains(id)) fail() << id << " is not in docs/diagnostics.md\n";
  }
  std::cout << tested.size() << " ids, " << failures << " failures\n";
  return failures == 0 ? 0 : 1;
}
