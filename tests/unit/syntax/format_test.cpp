#include "grammar-dsl/format.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "grammar-dsl/parser.h"

namespace {

std::string formatted(const std::string& text) { return sgc::format_source({"test.sg", text}); }

std::vector<std::string> shipped_grammars() {
  std::vector<std::string> texts;
  for (const auto& entry : std::filesystem::directory_iterator(SG_SOURCE_DIR "/stdlib"))
    if (entry.path().extension() == ".sg")
      texts.push_back((std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str());
  std::ranges::sort(texts);
  return texts;
}

}  // namespace

TEST_CASE("tokens get standard spaces, and each statement a line") {
  CHECK(formatted("symbol A,B :( x,y , k : -2 .. 2,n:{ a,b } )root 1e-4 box(2 *k,w/2);keep .9 ;") ==
        "symbol A, B: (x, y, k: -2..2, n: {a, b}) root 1e-4 box (2 * k, w/2);\nkeep .9;\n");
  CHECK(formatted("A when k>-1 and not(k<2)→< p . B (k=k - - 1)at( -1,0 )keep 0.5,C >:0.5;") ==
        "A when k > -1 and not (k < 2) → <p.B(k = k - -1) at (-1, 0) keep 0.5, C> : 0.5;\n");
  CHECK(formatted("A->< >;") == "A -> <>;\n");
  CHECK(formatted("const step=root-at (1);") == "const step = root - at(1);\n");
  CHECK(formatted("A -> <B at uniform(0 .. .5)>;") == "A -> <B at uniform(0.. .5)>;\n");
  CHECK(formatted(" \n").empty());
}

TEST_CASE("neighbouring statements and children are aligned") {
  CHECK(formatted("A -> <B> : 0.5;\nLONG -> <B, C> : 0.5;\n\n\n\nA -> <> : 1;") ==
        "A    -> <B>    : 0.5;\nLONG -> <B, C> : 0.5;\n\nA -> <> : 1;\n");
  CHECK(formatted("A -> <B at (1), LONG at (2),\nC>;") == "A -> <B    at (1),\n      LONG at (2),\n      C>;\n");
}

TEST_CASE("comments stay where they are") {
  CHECK(formatted("\xEF\xBB\xBF// top  \r\n\r\nA -> <B, // one\r\n// two\r\nC /* three */>; // four\r\n/* five */") ==
        "// top\n\nA -> <B,  // one\n      // two\n      C /* three */ >;  // four\n/* five */\n");
}

TEST_CASE("a file with a syntax error is not formatted") {
  CHECK_THROWS_AS(formatted("A -> <B"), sg::GrammarError);
  CHECK_THROWS_AS(formatted("\xFF"), sg::GrammarError);
}

TEST_CASE("however a grammar is laid out, formatting keeps its tokens and comments and is idempotent") {
  const std::array gaps{"\n",        "\n\n\n",        "  ",  "\t", " // note\n", "\n// own line\n",
                        " /* a */ ", "\n/* a\n b */", "\r\n"};
  std::mt19937 random(1);
  for (const std::string& original : shipped_grammars()) {
    for (const unsigned rarity : {2U, 5U, 20U, 100U}) {
      std::string text;
      for (const sgc::Token& token : sgc::lex(original).tokens)
        text.append(token.text).append(random() % rarity == 0 ? gaps[random() % gaps.size()] : " ");
      CAPTURE(text);
      const std::string once = formatted(text);
      CHECK(formatted(once) == once);
      CHECK(std::ranges::equal(sgc::lex(once).tokens, sgc::lex(text).tokens, {}, &sgc::Token::text, &sgc::Token::text));
      CHECK(sgc::lex(once).comments.size() == sgc::lex(text).comments.size());
    }
  }
}
