#include <limits>
#include <numeric>

#include "tests/unit/api/support.h"

namespace {

using doctest::Approx;

api::Grammar from_text(std::string_view text) {
  return api::Grammar(api::call<sg_grammar*>(sg_grammar_from_text, text.data(), text.size(), "typed.sg"));
}

TEST_CASE("every layout and type of one image gives one result") {
  constexpr int width = 20;
  constexpr int height = 12;
  Floats image = curve_image({width, height});
  for (float& value : image) value = std::clamp(std::round(value), 0.0F, 255.0F);
  curves::Engine engine({width, height});
  engine.infer(image);
  const Floats expected = copy(engine.marginal(curves::CURVE));

  std::vector<std::uint8_t> padded(std::size_t{32} * height);
  std::vector<std::int16_t> transposed(image.size());
  std::vector<double> upside_down(image.size());
  std::vector<std::uint8_t> colour(3 * image.size());
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      const auto value = static_cast<std::uint8_t>(image[(y * width) + x]);
      upside_down[((height - 1 - y) * width) + x] = transposed[(x * height) + y] = padded[(y * 32) + x] = value;
      std::fill_n(&colour[std::size_t{3} * ((y * width) + x)], 3, value);
    }
  for (const api::Image& view :
       {api::Image::grey(padded.data(), width, height, 32), api::Image::bgr(colour.data(), width, height),
        api::Image(api::Buffer(transposed.data(), {1, height, width}, {0, 2, std::int64_t{2} * height})),
        api::Image(api::Buffer(&upside_down[image.size() - width], {height, width}, {std::int64_t{-8} * width, 8}))}) {
    engine.infer(view);
    CHECK(copy(engine.marginal(curves::CURVE)) == expected);
  }

  std::vector<double> angle_last(expected.size());
  const api::Buffer output(angle_last.data(), {8, height, width}, {8, std::int64_t{64} * width, 64});
  const sg_buffer plain = output.get();
  api::check(sg_engine_copy_marginal(engine.handle(), curves::CURVE, 0, &plain));
  CHECK(angle_last[(((5 * width) + 7) * 8) + 3] == engine.marginal(curves::CURVE)(3, 5, 7));
  CHECK(angle_last.back() == expected.back());
}

TEST_CASE("red and blue keep their places") {
  api::Engine engine(from_text("symbol A: (x, y) root 0.5; observe A ~ logit(channel = 0);"), {1, 1});
  const std::array<float, 3> pixel{2, 0, -2};
  engine.infer(api::Image::rgb(pixel.data(), 1, 1));
  CHECK(engine.marginal(0)[0] > 0.8);
  engine.infer(api::Image::bgr(pixel.data(), 1, 1));
  CHECK(engine.marginal(0)[0] < 0.2);
}

TEST_CASE("evidence, the data model, givens and questions follow Bayes' rule") {
  api::Engine engine(from_text("param p = 0.2; symbol A: (x, k: 0..1) root p; observe A ~ gaussian(1, 0, 1);"), {3});
  const auto posterior = [](double prior, double nats) { return 1 / (1 + ((1 - prior) / prior * std::exp(-nats))); };
  std::vector<double> evidence{0, 2, std::nan(""), 0, 0, 0};
  engine.set_evidence(0, evidence);
  engine.infer(Floats{0.5, 1.5, 2.5});
  CHECK(engine.marginal(0)(0, 1) == Approx(posterior(0.2, 3)));
  CHECK(engine.marginal(0)(0, 2) == Approx(posterior(0.2, 2)));
  CHECK(engine.at_least_one(0)[0] == Approx(0.36));
  CHECK(engine.ask("A(0)") == Approx(0.36).epsilon(1e-4));

  evidence[1] = -1;
  engine.set("p", 0.5);
  engine.set_givens({"A(0)", "!A(2, k = 1)"});
  engine.infer();
  CHECK(engine.get("p") == 0.5);
  CHECK(engine.marginal(0)(0, 1) == Approx(posterior(0.5, -1)));
  CHECK(engine.marginal(0)(0, 0) == Approx(2.0 / 3).epsilon(1e-4));
  CHECK(engine.marginal(0)(1, 2) == Approx(0));

  engine.clear_evidence(0);
  CHECK_FAILS(engine.ask("A(1)"), SG_BAD_ARGUMENT, "run inference first");
  engine.set_givens({"A(1, k = 0)", "!A(1)"});
  CHECK_FAILS(engine.infer(), SG_IMPOSSIBLE, "!A(1)");
}

TEST_CASE("a warm start needs fewer sweeps, and progress can cancel") {
  const Floats image = curve_image({120, 90});
  curves::Engine engine({120, 90});
  const int cold = engine.infer(image).sweeps;
  CHECK(engine.infer(image, {.warm_start = true}).sweeps < cold / 2);
  CHECK_FAILS(engine.infer(image, {.progress = [](const api::Summary& so_far) { return so_far.sweeps < 4; }}),
              SG_CANCELLED, "cancelled");
  CHECK_FAILS(engine.marginal(curves::INK), SG_BAD_ARGUMENT, "no result");
  CHECK_THROWS_AS(engine.infer(image, {.progress = [](const api::Summary&) -> bool { throw std::range_error(""); }}),
                  std::range_error);
  CHECK(engine.infer(image).sweeps == cold);
}

TEST_CASE("a grammar describes itself, and its parses and samples name poses") {
  api::Grammar grammar = with_scaled(things::grammar());
  const sg_symbol& body = grammar.info().symbols[things::BODY];
  CHECK(grammar.symbol("MARK") == things::MARK);
  CHECK(body.attributes[0].values[1] == 8);
  CHECK(std::string(body.attributes[1].names[1]) == "cap");
  CHECK(grammar.info().parameters[2].learned == 1);

  api::Engine engine(grammar, {24, 16});
  REQUIRE(engine.parts(things::BODY).size() == 2);
  CHECK(engine.parts(things::BODY)[1].step == 2);
  engine.set_givens({"BODY(10, 8, s = 8, kind = cap)"});
  engine.infer();
  CHECK(std::ranges::equal(engine.marginal(things::BODY, 1).shape(), std::array{2, 8, 12}));
  const api::Scene parse = engine.parse();
  // The body and its parts are equally certain, so their order is free.
  std::size_t at = 0;
  while (at < parse.size() && parse[at].symbol != things::BODY) at++;
  REQUIRE(at < parse.size());
  CHECK(parse[at].position[0] == Approx(10).epsilon(0.01));
  CHECK(parse[at].pose[1] == 1);
  CHECK(parse[at].height == 16);

  const std::size_t few = grammar.sample({64, 64}, 1).size();
  grammar.set("rarity", 0.05);
  CHECK(grammar.sample({64, 64}, 1).size() > 5 * few);
  CHECK(engine.get("rarity") == 1e-3);
}

TEST_CASE("wrong numbers change nothing") {
  things::Engine engine({8, 8});
  CHECK_FAILS(engine.set({{"reach", 2}, {"rarity", 2}}), SG_BAD_GRAMMAR, "2");
  CHECK_FAILS(engine.set("kinds", 3), SG_BAD_ARGUMENT, "change the poses");
  CHECK_FAILS(engine.set("rarety", 0.1), SG_BAD_ARGUMENT, "it has reach, kinds, rarity");
  CHECK_FAILS(engine.set("reach", std::nan("")), SG_BAD_ARGUMENT, "finite");
  CHECK(engine.get("reach") == 1);
  CHECK(engine.infer().converged == 1);
  api::Grammar grammar = things::grammar();
  grammar.set("kinds", 3);
  CHECK(things::Engine(grammar, {8, 8}).parts(things::MARK)[0].shape[0] == 3);
}

TEST_CASE("a host's data model may be missing or fail, and is released once") {
  const Floats image(64);
  CHECK_FAILS(things::Engine({8, 8}).infer(image), SG_BAD_GRAMMAR, "no data model `scaled`");
  const auto token = std::make_shared<int>();
  {
    api::Grammar grammar = things::grammar();
    CHECK_FAILS(grammar.add_data_model("scaled", {"size"}, [token](const sg_scoring&) {}), SG_BAD_GRAMMAR, "gain");
    CHECK(token.use_count() == 1);
    grammar.add_data_model("scaled", {"gain"}, [token](const sg_scoring&) { throw std::runtime_error("too dark"); });
    CHECK_FAILS(api::Engine(grammar, {8, 8}).infer(image), SG_BAD_ARGUMENT, "too dark");
  }
  CHECK(token.use_count() == 1);
}

TEST_CASE("source text fails with its diagnostics") {
  CHECK_FAILS(from_text("symbol A: (x);\nA -> <B>;"), SG_BAD_GRAMMAR, "typed.sg:2:7");
  CHECK_FAILS(just_in_time("std.curvs"), SG_BAD_ARGUMENT, "std.curves");
}

TEST_CASE("wrong sizes and indices are errors") {
  CHECK_FAILS(curves::Engine({8}), SG_BAD_ARGUMENT, "height must be at least 1");
  CHECK_FAILS(curves::Engine({8, 8, 8}), SG_BAD_ARGUMENT, "no z axis");
  CHECK_FAILS(curves::Engine({1 << 30, 1 << 30}), SG_BAD_ARGUMENT, "too large");
  CHECK_FAILS(curves::Engine({900, 900}, {.memory_limit = 1000}), SG_BAD_ARGUMENT, "memory");
  curves::Engine engine({8, 6});
  const Floats values(48);
  CHECK_FAILS(engine.infer(Floats(47)), SG_BAD_ARGUMENT, "shape [47], but the engine is for [6, 8]");
  CHECK_FAILS(engine.infer(Floats()), SG_BAD_ARGUMENT, "shape [0]");
  CHECK_FAILS(engine.infer(api::Buffer(values.data(), {8, 6})), SG_BAD_ARGUMENT, "shape [8, 6]");
  CHECK_FAILS(engine.infer(api::Buffer(values.data(), {6, 8}, {4})), SG_BAD_ARGUMENT, "a stride");
  CHECK_FAILS(engine.infer(api::Buffer(values.data(), 99, {6, 8})), SG_BAD_ARGUMENT, "sg_type");
  CHECK_FAILS(engine.infer(api::Image(api::Buffer(values), true)), SG_BAD_ARGUMENT, "3 channels");
  CHECK_FAILS(engine.infer({.max_sweeps = 0}), SG_BAD_ARGUMENT, "max_sweeps");
  CHECK_FAILS(engine.set_evidence(curves::CURVE, values), SG_BAD_ARGUMENT, "must be [8, 6, 8]");
  engine.infer(values);
  CHECK_FAILS(engine.marginal(2), SG_BAD_ARGUMENT, "no symbol 2");
  CHECK_FAILS(engine.marginal(curves::INK, 1), SG_BAD_ARGUMENT, "no part 1");
  const auto copy_to = [&](const api::Buffer& output) {
    const sg_buffer plain = output.get();
    api::check(sg_engine_copy_marginal(engine.handle(), curves::INK, 0, &plain));
  };
  CHECK_FAILS(copy_to(Floats(49)), SG_BAD_ARGUMENT, "must be [6, 8]");
  CHECK_FAILS(copy_to(std::vector<int>(48)), SG_BAD_ARGUMENT, "float32 or float64");
}

}  // namespace
