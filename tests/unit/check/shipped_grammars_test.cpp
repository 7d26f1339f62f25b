#include <algorithm>
#include <random>

#include "runtime/grammar/model.h"
#include "tests/unit/check/support.h"

using namespace check_tests;

namespace {

namespace fs = std::filesystem;

/// The blocks fenced as `sg` in the README and under docs/.
std::vector<sg::SourceFile> documented_grammars() {
  std::vector<fs::path> pages{SG_SOURCE_DIR "/README.md"};
  for (const auto& entry : fs::recursive_directory_iterator(SG_SOURCE_DIR "/docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  std::ranges::sort(pages);
  std::vector<sg::SourceFile> blocks;
  for (const fs::path& page : pages) {
    std::ifstream stream(page);
    bool inside = false;
    int number = 0;
    for (std::string line; std::getline(stream, line);) {
      ++number;
      const std::string_view fence = std::string_view(line).substr(std::min(line.find_first_not_of(' '), line.size()));
      // Blank lines in front make diagnostics give the page's own line numbers.
      if (fence == "```sg") blocks.push_back({page, std::string(number, '\n')});
      if (fence.starts_with("```")) {
        inside = fence == "```sg";
      } else if (inside) {
        blocks.back().text += line + "\n";
      }
    }
  }
  return blocks;
}

}  // namespace

TEST_CASE("the standard library is stdlib/, and all of it resolves") {
  std::size_t files = 0;
  for (const auto& entry : fs::directory_iterator(SG_SOURCE_DIR "/stdlib")) {
    if (entry.path().extension() != ".sg") continue;
    ++files;
    const std::string name = "std." + entry.path().stem().string();
    REQUIRE(errors_of([&] { sg::resolve(sgc::load_grammar(name)); }) == "");
    const auto grammar = sgc::load_grammar(name);
    CHECK(grammar->files[0].text == read(entry.path()));
    for (const sg::SourceFile& file : grammar->files) CHECK(file.name.starts_with("std."));
  }
  CHECK(sgc::standard_grammars().size() == files);
}

TEST_CASE("every grammar in the documentation resolves") {
  const auto blocks = documented_grammars();
  CHECK(!blocks.empty());
  for (const sg::SourceFile& block : blocks) {
    CHECK(errors_of([&] { sg::resolve(sgc::parse_grammar(block.text, block.name)); }) == "");
  }
}

TEST_CASE("a damaged grammar is accepted, or refused with a place and a fix") {
  const auto blocks = documented_grammars();
  const std::vector<std::string> scraps{"(",  ")",    "<",     ">",      "{",    "}",      ",",      ";",    ":",
                                        "->", "..",   ".",     "=",      "\"",   "/*",     "\n",     "\\to", "−",
                                        "θ",  "\xE9", " any ", " keep ", " at ", " when ", "choice", "1e"};
  std::mt19937 random(1);
  for (int round = 0; round < 1500; ++round) {
    std::string text = blocks[random() % blocks.size()].text;
    text.erase(0, text.find_first_not_of('\n'));
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % (text.size() + 1);
      const std::size_t length = random() % 6;
      text.replace(at, length, random() % 2 ? scraps[random() % scraps.size()] : text.substr(random() % (at + 1), 8));
    }
    CAPTURE(text);
    try {
      const auto grammar = sgc::parse_grammar(text);
      CHECK(!grammar->symbols.empty());
    } catch (const sg::GrammarError& error) {
      for (const sg::Problem& problem : error.problems) {
        const sg::SourceSpan& span = problem.span;
        CHECK((span.offset >= 0 && span.length >= 0 &&
               span.offset + span.length <= std::ssize(error.files.at(span.file).text)));
        CHECK(!problem.fix.empty());
      }
      CHECK(sgc::render(error.problems, error.files, false).find("<EOF>") == std::string::npos);
    }
  }
}
