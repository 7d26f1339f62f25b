#include "grammar-dsl/diagnostics.h"

#include <doctest/doctest.h>

#include <vector>

#include "grammar-dsl/suggest.h"

namespace {

std::string render(const std::string& text, const sg::Problem& problem, bool colour = false) {
  return sgc::render({&problem, 1}, std::vector<sg::SourceFile>{{"a.sg", text}}, colour);
}

}  // namespace

TEST_CASE("columns count characters, and the caret follows tabs") {
  const sg::Problem problem{"odd", "this is odd", "mend it", {0, 10, 2}, sg::Problem::Severity::Warning};
  CHECK(render("one\r\n\tθ: ab\r\nthree", problem) ==
        "a.sg:2:5: warning: this is odd [odd]\n"
        "    2 |     θ: ab\n"
        "      |        ^~\n"
        "      fix: mend it\n");
}

TEST_CASE("escape codes appear only when asked for, and never from the source") {
  const sg::Problem problem{"odd", "\x1b[2J", "", {0, 0, 1}};
  CHECK(render("\x1b[2J", problem).find('\x1b') == std::string::npos);
  CHECK(render("a", problem, true).find("\x1b[1;31merror") != std::string::npos);
}

TEST_CASE("a long line is cut round the problem") {
  const std::string text = std::string(10'000, 'a') + "X" + std::string(10'000, 'b');
  const std::string shown = render(text, {"odd", "odd", "", {0, 10'000, 5'000}});
  CHECK(shown.starts_with("a.sg:1:10001: "));
  CHECK(shown.find("aXb") != std::string::npos);
  CHECK(shown.size() < 700);
}

TEST_CASE("a problem with no place in the files is still shown") {
  CHECK(render("a", {"odd", "odd", "", {3, 0, 0}}) == "error: odd [odd]\n");
  CHECK(render("", {"odd", "odd", "", {0, 7, 2}}).starts_with("a.sg:1:1: error"));
}

TEST_CASE("suggestions are made for slips only") {
  const std::vector<std::string> names{"EYE", "NOSE", "p.MOUTH", "A"};
  CHECK(sgc::closest("NOES", names) == "NOSE");
  CHECK(sgc::closest("eyes", names) == "EYE");
  CHECK(sgc::closest("MOUTH", names) == "p.MOUTH");
  CHECK(!sgc::closest("B", names));
  CHECK(!sgc::closest("HAT", names));
}
