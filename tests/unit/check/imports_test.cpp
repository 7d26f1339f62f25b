#include <cstdlib>

#include "tests/unit/check/support.h"

using namespace check_tests;

namespace {

namespace fs = std::filesystem;

class Folder {
 public:
  Folder() {
    std::string pattern = fs::temp_directory_path() / "sg-imports-XXXXXX";
    REQUIRE(mkdtemp(pattern.data()) != nullptr);
    path_ = pattern;
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { fs::remove_all(path_); }

  std::string write(const std::string& name, const std::string& text) {
    fs::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name) << text;
    return path_ / name;
  }

 private:
  fs::path path_;
};

std::string symbols_of(const sg::Grammar& grammar) {
  std::string names;
  for (const sg::Symbol& symbol : grammar.symbols) names += symbol.name + " ";
  return names;
}

}  // namespace

TEST_CASE("an importer replaces an observation and adds rules and poses") {
  const auto grammar = sgc::parse_grammar(R"(
    import std.curves;
    pose Pixel = (x, y) step 2;
    symbol DOT: Pixel;
    INK -> <DOT>;
    observe INK ~ logit(channel = 0);)");
  CHECK(symbols_of(*grammar) == "CURVE INK DOT ");
  CHECK(grammar->files.at(1).name == "std.curves");
  CHECK(grammar->symbols[1].observation->model == "logit");
  CHECK(grammar->symbols[1].rules.size() == 1);
  CHECK(grammar->symbols[1].step.value == 1);
  CHECK(grammar->symbols[2].step.value == 2);
}

TEST_CASE("prefixes nest, paths are relative to the importer, and keep is by file") {
  Folder folder;
  folder.write("parts/more/eye.sg", "const gap = 1; pose P = (x) step gap; symbol EYE: P; EYE -> <EYE at (gap)>;");
  folder.write("parts/face.sg", R"(import "more/eye.sg" as e; keep 0.5; symbol FACE: e.P; FACE -> <e.EYE>;)");
  const auto grammar = sgc::load_grammar(folder.write(
      "main.sg",
      R"(import "parts/face.sg" as p; const gap = p.e.gap; keep 0.25; symbol EYE: p.e.P; EYE -> <p.e.EYE>;)"));
  CHECK(symbols_of(*grammar) == "p.e.EYE p.FACE EYE ");
  CHECK(grammar->constants.at(0).name == "p.e.gap");
  CHECK(grammar->symbols[2].step.index == 0);
  std::vector<sg::Expression> keeps;
  for (const sg::Symbol& symbol : grammar->symbols) {
    CHECK(symbol.rules.at(0).children.at(0).symbol == 0);
    keeps.push_back(symbol.rules[0].children[0].keep);
  }
  CHECK(sources_of(*grammar, keeps) == "default 1;0.5;0.25;");
}

TEST_CASE("a file imported by several routes is read once, and takes its shortest name") {
  Folder folder;
  folder.write("base.sg", "symbol BASE: (); observe BASE ~ first();");
  folder.write("a/left.sg", R"(import "../base.sg"; observe BASE ~ left();)");
  folder.write("right.sg",
               R"(import "./base.sg" as b; symbol RIGHT: (); RIGHT -> <b.BASE>; observe b.BASE ~ right();)");
  const auto grammar = sgc::load_grammar(
      folder.write("main.sg", R"(import "right.sg" as r; import "a/left.sg"; observe r.b.BASE ~ last();)"));
  CHECK(grammar->files.size() == 4);
  CHECK(symbols_of(*grammar) == "BASE r.RIGHT ");
  CHECK(grammar->symbols[0].observation->model == "last");
}

TEST_CASE("a ladder of diamonds does not multiply the work") {
  Folder folder;
  folder.write("30.sg", "symbol A: ();");
  std::string top;
  for (int i = 29; i >= 0; --i) {
    std::ostringstream text;
    text << "import \"" << i + 1 << ".sg\" as a; import \"" << i + 1 << ".sg\" as b;";
    top = folder.write(std::to_string(i) + ".sg", text.str());
  }
  CHECK(sgc::load_grammar(top)->symbols.size() == 1);
}

TEST_CASE("an imported file cannot see its importer") {
  Folder folder;
  folder.write("part.sg", "symbol A: () root rate;");
  const std::string main = folder.write("main.sg", R"(import "part.sg"; const rate = 0.1;)");
  CHECK(errors_of([&] { sgc::load_grammar(main); }).find("part.sg:1:19: error: there is no constant") !=
        std::string::npos);
}

TEST_CASE("a grammar that cannot be found gets a suggestion") {
  Folder folder;
  const fs::path faces = folder.write("faces.sg", "");
  const auto check = [](const std::string& name, const char* expected) {
    CHECK_THROWS_WITH_AS(sgc::load_grammar(name), doctest::Contains(expected), sg::Error);
  };
  check("std.curvs", "did you mean `std.curves`?");
  check(faces.parent_path() / "curves", "did you mean `std.curves`?");
  check(faces.parent_path() / "face.sg", "did you mean `faces.sg`?");
  check(faces.parent_path() / "faces", "did you mean `faces.sg`?");
  check(faces.parent_path(), "Is a directory");
}
