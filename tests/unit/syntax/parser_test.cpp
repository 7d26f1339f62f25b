#include "grammar-dsl/parser.h"

#include <doctest/doctest.h>

#include <map>
#include <string>

#include "grammar-dsl/limits.h"

namespace {

using sgc::syntax::Term;
using Op = sg::Expression::Op;

struct Parsed {
  explicit Parsed(std::string text) : tree(sgc::parse_file(report, report.add_file({"test.sg", std::move(text)}))) {}

  /// The ids of the errors, with a space after each.
  std::string ids() {
    std::string found;
    try {
      report.throw_if_errors();
    } catch (const sg::GrammarError& error) {
      for (const sg::Problem& problem : error.problems) found += problem.id + " ";
    }
    return found;
  }

  sgc::Report report;
  sgc::syntax::File tree;
};

/// Operations in prefix form, and everything else as written.
std::string shape(const sgc::Report& report, const Term& term) {
  if (term.kind != Term::Kind::Operation) return std::string(report.text(term.span));
  const std::map<Op, std::string> signs{
      {Op::Negate, "neg"},   {Op::Not, "not"},     {Op::Add, "+"},       {Op::Subtract, "-"},
      {Op::Multiply, "*"},   {Op::Divide, "/"},    {Op::Remainder, "%"}, {Op::Power, "^"},
      {Op::Less, "<"},       {Op::Equal, "=="},    {Op::And, "and"},     {Op::Or, "or"},
      {Op::LessEqual, "<="}, {Op::NotEqual, "!="}, {Op::Greater, ">"},   {Op::GreaterEqual, ">="}};
  std::string text = "[" + signs.at(term.op);
  for (const Term& operand : term.operands) text += " " + shape(report, operand);
  return text + "]";
}

std::string shape(const std::string& expression) {
  Parsed parsed("const c = " + expression + ";");
  REQUIRE(parsed.ids() == "");
  return shape(parsed.report, parsed.tree.constants.at(0).value);
}

std::string repeat(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace

TEST_CASE("operators bind as in mathematics") {
  CHECK(shape("a - b - c") == "[- [- a b] c]");
  CHECK(shape("a + b * c % d / e") == "[+ a [/ [% [* b c] d] e]]");
  CHECK(shape("-2^2") == "[neg [^ 2 2]]");
  CHECK(shape("a^b^-c") == "[^ a [^ b [neg c]]]");
  CHECK(shape("not a == b or c < d and e") == "[or [not [== a b]] [and [< c d] e]]");
  CHECK(shape("!a && b >= c || d > e") == "[or [and [not a] [>= b c]] [> d e]]");
  CHECK(shape("a×b − c ≤ d and e ≠ f") == "[and [<= [- [* a b] c] d] [!= e f]]");
  CHECK(shape("k<-1") == "[< k -1]");
  CHECK(shape("a -1") == "[- a 1]");
}

TEST_CASE("a number is one literal with its sign, and its span is exact") {
  const std::map<std::string, double> numbers{{"12", 12},      {"0.25", 0.25}, {".5", 0.5}, {"-0.24", -0.24},
                                              {"1E+3", 1e3},   {"1e−4", 1e-4}, {"− 3", -3}, {"+2", 2},
                                              {"-30deg", -30}, {"45°", 45}};
  for (const auto& number : numbers) {
    CAPTURE(number.first);
    Parsed parsed("\xEF\xBB\xBF/* αβ 😀 */\r\nconst\u00A0θ =\t" + number.first + " ;");
    REQUIRE(parsed.ids() == "");
    const Term& term = parsed.tree.constants.at(0).value;
    CHECK(term.value == number.second);
    CHECK(parsed.report.text(term.span) == number.first);
  }
}

TEST_CASE("two points make a range") {
  Parsed parsed("symbol A: (a: 1..4, b: -0.5..0.5, c: -w/2..w/2);");
  REQUIRE(parsed.ids() == "");
  std::string ends;
  for (const auto& axis : parsed.tree.symbols.at(0).axes) {
    REQUIRE(axis.kind->kind == Term::Kind::Range);
    for (const Term& end : axis.kind->operands) ends += shape(parsed.report, end) + ";";
  }
  CHECK(ends == "1;4;-0.5;0.5;[/ [neg w] 2];[/ w 2];");
}

TEST_CASE("every keyword is also a name") {
  for (const std::string word : {"grammar", "import", "as", "const", "param", "pose", "step", "symbol", "root", "box",
                                 "keep", "observe", "from", "when", "at", "and", "or"}) {
    CAPTURE(word);
    std::string text;
    for (const char character : std::string_view("grammar @; import @.@ as @; const @ = @ and @; pose @ = (@, @: {@}) "
                                                 "step @; symbol @: @ root @ box (@, @);"
                                                 "keep @; @ when @ -> <@, @(@ = @) at @ keep @> : @; @ -> <>; @.@ -> "
                                                 "<@.@>; observe @ ~ @(@ = @) from \"f\";")) {
      text += character == '@' ? word : std::string(1, character);
    }
    Parsed parsed(text);
    CHECK(parsed.ids() == "");
    CHECK(parsed.tree.rules.size() == 3);
    CHECK(parsed.tree.keeps.size() == 1);
  }
}

TEST_CASE("a rule's span stops before its semicolon, and comments are kept") {
  Parsed parsed("// one\rA→<B at(1,0)keep 0.5>:0.5 /* two **/ ; A-><>;// three");
  REQUIRE(parsed.ids() == "");
  CHECK(parsed.report.text(parsed.tree.rules.at(0).span) == "A→<B at(1,0)keep 0.5>:0.5");
  CHECK(parsed.report.text(parsed.tree.rules.at(0).children.at(0).span) == "B at(1,0)keep 0.5");
  CHECK(parsed.tree.rules.at(1).children.empty());
  REQUIRE(parsed.tree.comments.size() == 3);
  CHECK(parsed.report.text(parsed.tree.comments[1]) == "/* two **/");
}

TEST_CASE("statements after a mistake are still read") {
  Parsed parsed("const a = ;\nconst b = 1\nconst c = (\nconst d = 2;");
  CHECK(parsed.ids() == "syntax missing-semicolon syntax ");
  CHECK(parsed.tree.constants.at(0).name.text == "b");
  CHECK(parsed.tree.doubtful_names.contains("a"));
}

TEST_CASE("text that is not UTF-8 is refused") {
  for (const char* bytes : {"\xC3", "\x80", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x86"}) {
    CHECK(Parsed(std::string("// ") + bytes).ids() == "invalid-utf8 ");
  }
  CHECK(Parsed(std::string("a\0b", 3)).ids() == "invalid-utf8 ");
}

TEST_CASE("limits refuse what would overflow the stack, and nothing less") {
  const auto ids = [](const std::string& expression) { return Parsed("const c = " + expression + ";").ids(); };
  CHECK(ids(repeat("(", sgc::max_nesting) + "1" + repeat(")", sgc::max_nesting)) == "");
  CHECK(ids(repeat("1+", sgc::max_operators) + "1") == "");
  CHECK(ids(repeat("-", sgc::max_operators) + "a") == "");
  CHECK(ids("max(" + repeat("-1 + a, ", 2000) + "1)") == "");
  CHECK(ids(repeat("(", 100'000)) == "nested-too-deeply ");
  for (const char* link : {"1+", "-", "2^", "not ", "a and "})
    CHECK(ids(repeat(link, 20'000) + "1") == "expression-too-long ");
  CHECK(ids(repeat("(", 50) + "1" + repeat(repeat("+1", 100) + ")", 50)) == "expression-too-long ");
  CHECK(ids(repeat(repeat("-", 100) + "(", 50)) == "expression-too-long ");
  CHECK(ids(std::string(sgc::max_source_bytes, ' ')) == "source-too-large ");
}
