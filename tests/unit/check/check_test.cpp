#include <numbers>

#include "runtime/grammar/model.h"
#include "tests/unit/check/support.h"

using namespace check_tests;
using Op = sg::Expression::Op;
using sgc::parse_grammar;

TEST_CASE("a grammar is named by its declaration, or else by its file") {
  CHECK(parse_grammar("grammar g; symbol A: ();", "dir/faces.sg")->name == "g");
  CHECK(parse_grammar("import std.curves;", "dir/faces.sg")->name == "faces");
}

TEST_CASE("symbols take their pose, with defaults") {
  const auto grammar = parse_grammar(R"(
    symbol A, B: P box (0.4 * s, s) root 1e-5;
    pose P = (x, y, s: scale(8..32), t: angle(8), k: -2..2, kind: {hat, cap}, side: mirror, d: direction(6)) step s / 8;
    symbol C: (x, kind: {cap, fez});
    symbol D: P step 3;)");
  const sg::Symbol& b = grammar->symbols.at(1);
  CHECK(b.name == "B");
  CHECK(b.axes == 2);
  using enum sg::Attribute::Kind;
  std::vector<sg::Attribute::Kind> kinds;
  kinds.reserve(b.attributes.size());
  for (const sg::Attribute& attribute : b.attributes) kinds.push_back(attribute.kind);
  CHECK(kinds == std::vector{Scale, Angle, Integer, Named, Mirror, Direction});
  CHECK(sources_of(*grammar, b.attributes[0].arguments) == "8;32;default 1;");
  CHECK(sources_of(*grammar, {b.step, b.root, b.box.at(0), b.box.at(1)}) == "s / 8;1e-5;0.4 * s;s;");
  const sg::Symbol& c = grammar->symbols.at(2);
  CHECK(sources_of(*grammar, {c.step, c.root}) == "default 1;default 0;");
  CHECK(grammar->names == std::vector<std::string>{"hat", "cap", "fez"});
  CHECK(c.attributes.at(0).names == std::vector{1, 2});
  CHECK(grammar->symbols.at(3).step.value == 3);
}

TEST_CASE("places are padded to the child's axes") {
  const auto check = [](const std::string& written, sg::Place::Kind kind, const std::string& expected) {
    CAPTURE(written);
    const auto grammar = parse_grammar("symbol A: (x); symbol B: (x, y, z); A -> <B " + written + ">;");
    const sg::Place& place = grammar->symbols[0].rules.at(0).children.at(0).place;
    std::string found;
    for (const auto& vector : place.vectors) found += sources_of(*grammar, vector) + "|";
    CHECK(place.kind == kind);
    CHECK(found + sources_of(*grammar, place.numbers) == expected);
  };
  using enum sg::Place::Kind;
  check("", Fixed, "default 0;default 0;default 0;|");
  check("at (-1)", Fixed, "-1;default 0;default 0;|");
  check("at choice((1, 2): 0.8, 3: 0.2)", Choice, "1;2;default 0;|3;default 0;default 0;|0.8;0.2;");
  check("at normal((1, 2), 0.5)", Normal, "1;2;default 0;|0.5;0.5;0.5;|");
  check("at normal(sigma = (1, 2), mean = 3)", Normal, "3;default 0;default 0;|1;2;default 0;|");
  check("at uniform(-2..2, 1)", Uniform, "-2;1;default 0;|2;1;default 0;|");
  check("at each(0..1, 2..3, 4..5)", EachBox, "0;2;4;|1;3;5;|");
  check("at each(radius = 2)", EachRadius, "2;");
  check("at anywhere", Anywhere, "");
}

TEST_CASE("children inherit by name, and their values use the parent's names") {
  const auto grammar = parse_grammar(R"(
    symbol A: (k: 0..3, kind: {hat, cap}, t: angle(8));
    symbol B: (t: angle(8), kind: {cap, fez}, w: 0..3);
    A when cap == kind -> <B(w = clamp(k + normal(0, 1))), B(w = any, kind = choice(fez: 0.5, kind: 0.5)) keep 0.5>;
    keep 0.9;)");
  const sg::Rule& rule = grammar->symbols[0].rules.at(0);
  CHECK(rule.condition->operands.at(0).op == Op::Name);
  CHECK(rule.condition->operands.at(0).index == 1);
  CHECK(!rule.probability);
  const auto& first = rule.children.at(0).attributes;
  CHECK((first.at(0).op == Op::Attribute && first[0].index == 2));
  CHECK((first.at(1).op == Op::Attribute && first[1].index == 1));
  CHECK(first.at(2).op == Op::Clamp);
  CHECK(first[2].operands.at(0).operands.at(1).op == Op::Normal);
  const auto& second = rule.children.at(1).attributes;
  CHECK((second.at(1).op == Op::Choice && second[1].operands.at(0).index == 2));
  CHECK(second.at(2).op == Op::Any);
  CHECK(sources_of(*grammar, {rule.children[0].keep, rule.children[1].keep}) == "0.9;0.5;");
}

TEST_CASE("constants may be declared in any order") {
  const auto grammar = parse_grammar("const a = b * c; symbol A: () root a; const b = c / pi; param c = -0.5;");
  const auto model = sg::resolve(grammar);
  CHECK(grammar->constants.at(0).name == "c");
  CHECK(grammar->constants[0].learned);
  CHECK(source_of(*grammar, grammar->constants[0].value.span) == "-0.5");
  CHECK(model->planes.at(0).root == doctest::Approx(0.25 / std::numbers::pi));

  std::string chain = "symbol A: ();";
  for (int i = 0; i < 5000; ++i) chain += "const c" + std::to_string(i) + " = c" + std::to_string(i + 1) + " + 1;";
  CHECK(sg::resolve(parse_grammar(chain + "const c5000 = 0;"))->constants.back() == 5000);
}

TEST_CASE("declared names hide built-in ones, and attributes hide constants") {
  const auto model = sg::resolve(parse_grammar(R"(
    const x = 0.5; const any = 1; const pi = 0.25; const normal = 1; const k = 7;
    symbol A: (x, k: 1..1) root x * pi * k * normal;
    A -> <A(k = any) at normal(x, normal)>;)"));
  CHECK(model->planes.at(0).root == 0.125);
  CHECK(model->grammar->symbols[0].rules[0].children[0].attributes[0].op == Op::Constant);
}

TEST_CASE("a data model's arguments are numbers, tuples or words") {
  const auto grammar = parse_grammar(R"(
    const n = 3;
    symbol A: (x, y, s: scale(8..8));
    observe A ~ any_model(n, cells = (7, s), null = smooth, bank = "a b") from "faces.weights";)");
  const sg::Observation& observation = grammar->symbols[0].observation.value();
  CHECK(observation.model == "any_model");
  CHECK(observation.weights == "faces.weights");
  std::string found;
  for (const auto& argument : observation.arguments) {
    found += argument.name + "=" + sources_of(*grammar, argument.values) + argument.word + "|";
  }
  CHECK(found == "=n;|cells=7;s;|null=smooth|bank=a b|");
}
