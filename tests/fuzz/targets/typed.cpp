#include "tests/fuzz/targets/typed.h"

#include "compiler/sgc/option_values.h"
#include "compiler/sgc/workbench/statements.h"
#include "runtime/scenes/region.h"

namespace sg::fuzz {
namespace {

void read_given(const Model& model, std::string_view text) {
  const Region region = parse_given(model, text).region;
  require(!region.planes.empty(), "a region has a plane");
  for (const Block& block : blocks_of(model, {64, 48, 1}, region))
    require(block.count() > 0 && block.grid.contains(block.low) && block.grid.contains(block.high),
            "a region's bricks lie on their grid");
}

bool is_usable(const std::function<void()>& parse) try {
  parse();
  return true;
} catch (const sgc::UsageError&) {
  return false;
}

}  // namespace

Seeds typed_seeds() {
  return {"FACE(18..22, 30..34, s = 8..16, t = -90deg..90\u00B0)",
          "!EYE(y = 29, side = left, n = \u22121..0, flip = 1)",
          "INK(+3, 4.5e0)",
          "SCENE",
          "640x480",
          "0.1,0.1,0.4",
          "1.5 GiB",
          "gap=-4e-1",
          "A -> <B> : 0.5;  // one\r\nA -> <> : 0.5; A when t == 0 -> <B, C>;\n"};
}

void read_typed(const Model& model, std::string_view text) {
  accepts([&] { read_given(model, text); });
  is_usable([&] { require(sgc::parse_size(text).size() <= 3, "a size has at most three axes"); });
  is_usable([&] { require(sgc::parse_spacing(text)[0] > 0, "a spacing is positive"); });
  is_usable([&] { require(sgc::parse_memory(text) >= 1, "a memory limit is a byte or more"); });
  is_usable([&] { require(!sgc::parse_setting(text).first.empty(), "a setting has a name"); });
}

void edit_statements(const std::string& text) {
  const auto count = [](const std::string& source) { return static_cast<int>(sgc::statements_in(source).size()); };
  accepts([&] {
    const int all = count(text);
    const int number = 1 + (static_cast<int>(text.size() / 8) % std::max(all, 1));
    if (text.size() % 3 == 0) {
      require(count(sgc::with_statement(text, number, "keep 1; // c")) == all, "one statement is replaced");
    } else if (text.size() % 3 == 1) {
      require(count(sgc::without_statements(text, std::array{number})) == all - 1, "one statement is removed");
    } else {
      require(count(sgc::with_probability(text, number, 0.25)) == all, "only numbers are changed");
    }
  });
}

}  // namespace sg::fuzz
