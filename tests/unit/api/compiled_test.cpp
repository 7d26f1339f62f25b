#include "runtime/api/compiled.h"

#include <dlfcn.h>

#include "compiler/check/load.h"
#include "runtime/api/archive.h"
#include "runtime/data_models/data_model.h"
#include "tests/unit/api/support.h"

namespace {

/// Runs both engines, and compares every array.
void check_same(api::Engine& compiled, api::Engine& jit, const Floats& image, bool wide, float tolerance) {
  const api::Summary ours = compiled.infer(image);
  const api::Summary theirs = jit.infer(image);
  CHECK((ours.wide_numbers != 0) == wide);
  CHECK(ours.sweeps == theirs.sweeps);
  CHECK(ours.log_evidence == doctest::Approx(theirs.log_evidence).epsilon(1e-6));
  for (int symbol = 0; symbol < jit.current_grammar().info().symbol_count; symbol++)
    for (int part = SG_POSITIONS; part < std::ssize(jit.parts(symbol)); part++)
      CHECK(largest_difference(compiled.marginal(symbol, part), jit.marginal(symbol, part)) <= tolerance);
}

TEST_CASE("compiled curves equal the JIT's") {
  curves::Engine compiled({70, 50});
  api::Engine jit(just_in_time("std.curves"), {70, 50});
  const Floats image = curve_image({70, 50});
  check_same(compiled, jit, image, false, 0);
  CHECK(std::ranges::max(compiled.marginal(curves::INK)) > 0.5);
  compiled.set_givens({"CURVE(9, 9, t = 0)", "!INK(9, 9)"});
  CHECK_FAILS(compiled.infer(image), SG_IMPOSSIBLE, "impossible");
}

TEST_CASE("a compiled grammar with wide slots and weights equals the JIT's, in every number type and shape") {
  api::Engine compiled(with_scaled(things::grammar()), {24, 16});
  api::Engine jit(with_scaled(just_in_time(SG_SOURCE_DIR "/tests/unit/api/parts.sg")), {24, 16});
  Floats image(std::size_t{24} * 16);
  image[(8 * 24) + 12] = image[(8 * 24) + 14] = 20;
  check_same(compiled, jit, image, false, 0);
  const Floats before = copy(compiled.marginal(things::BODY));

  for (api::Engine* engine : {&compiled, &jit}) engine->set({{"rarity", 0.01}, {"reach", -0.5}});
  check_same(compiled, jit, image, false, 1e-6);
  CHECK(largest_difference(before, compiled.marginal(things::BODY)) > 0.01);

  // Evidence about positions adds a hidden symbol, which no compiled kernel has seen.
  Floats positions(image.size());
  positions[100] = 5;
  for (api::Engine* engine : {&compiled, &jit}) engine->set_evidence(things::MARK, positions, SG_POSITIONS);
  check_same(compiled, jit, image, false, 1e-6);

  for (const double rarity : {1e-60, 1e-305}) {
    for (api::Engine* engine : {&compiled, &jit}) engine->set("rarity", rarity);
    check_same(compiled, jit, image, true, 1e-6);
  }
}

TEST_CASE("a mismatch of header, library and runtime is an error") {
  const auto open = [](int version, const sg_compiled& compiled, std::uint64_t signature) {
    const sg_built_in none = nullptr;
    return api::Grammar(api::call<sg_grammar*>(sg_grammar_open, version, &compiled, signature, &none));
  };
  const sg_compiled sound = *curves_compiled();
  CHECK(std::string(open(SG_ABI_VERSION, sound, 0).info().name) == "curves");
  CHECK_FAILS(open(SG_ABI_VERSION + 1, sound, 0), SG_ABI_MISMATCH, "built for version");
  CHECK_FAILS(open(SG_ABI_VERSION, sound, things_compiled()->signature), SG_ABI_MISMATCH, "different symbols");
  for (const auto field : {&sg_compiled::abi_version, &sg_compiled::layout}) {
    sg_compiled other = sound;
    other.*field += 1;
    CHECK_FAILS(open(SG_ABI_VERSION, other, 0), SG_ABI_MISMATCH, "compile it again");
  }
  sg_compiled cut = sound;
  cut.size /= 2;
  CHECK_FAILS(open(SG_ABI_VERSION, cut, 0), SG_BAD_ARGUMENT, "cut short");
}

TEST_CASE("every standard grammar comes back from its bytes") {
  for (const std::string& name : sgc::standard_grammars()) {
    const auto grammar = sgc::load_grammar(name);
    const std::string bytes = sg::abi::to_bytes(*grammar);
    auto read = std::make_shared<sg::Grammar>();
    sg::abi::Reader{bytes}(*read);
    CHECK(sg::abi::to_bytes(*read) == bytes);
    CHECK(sg::resolve(read)->constants == sg::resolve(grammar)->constants);
  }
}

TEST_CASE("the shared runtime exports an entry for each built-in data model, and none of its insides") {
  void* runtime = dlopen(SG_SHARED_RUNTIME, RTLD_NOW);
  REQUIRE(runtime != nullptr);
  for (const auto& [name, kind] : sg::built_in_data_models()) {
    INFO(name);
    CHECK(dlsym(runtime, ("sg_built_in_" + name).c_str()) != nullptr);
  }
  CHECK(dlsym(runtime, "_ZN2sg11thread_poolEi") == nullptr);
}

}  // namespace
