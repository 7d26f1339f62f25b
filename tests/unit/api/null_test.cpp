#include <tuple>

#include "tests/unit/api/support.h"

namespace {

/// An argument that may be null.
template <class T>
struct Optional {
  T value;
  operator T() const { return value; }
};

/// Calls the function once for each pointer among the arguments, with that one null.
template <class... Parameters, class... Arguments>
void refuses_nulls(sg_error* (*function)(Parameters...), Arguments... arguments) {
  constexpr std::array is_pointer{std::is_pointer_v<Arguments>...};
  for (std::size_t spoilt = 0; spoilt < is_pointer.size(); spoilt++) {
    if (!is_pointer[spoilt]) continue;
    std::size_t index = 0;
    const auto is_spoilt = [&] { return index++ == spoilt; };
    const std::tuple<Parameters...> given{(is_spoilt() ? Parameters{} : static_cast<Parameters>(arguments))...};
    INFO("argument ", spoilt, " of ", doctest::toString<decltype(function)>());
    CHECK_FAILS(api::check(std::apply(function, given)), SG_BAD_ARGUMENT, "null pointer");
  }
}

TEST_CASE("every null pointer is an error") {
  const api::Handle<sg_grammar> owned(api::call<sg_grammar*>(things_open), sg_grammar_free);
  sg_grammar* const grammar = owned.get();
  const sg_size size{8, 8};
  api::Engine wrapped(api::Grammar::copy_of(grammar), size);
  wrapped.infer();
  sg_engine* const engine = wrapped.handle();
  const api::Handle<sg_scene> scene(api::call<sg_scene*>(sg_grammar_sample, grammar, &size, 1), sg_scene_free);

  sg_grammar* new_grammar = nullptr;
  sg_engine* new_engine = nullptr;
  sg_scene* new_scene = nullptr;
  const sg_grammar* lent_grammar = nullptr;
  const sg_grammar_info* info = nullptr;
  const sg_part* parts = nullptr;
  const sg_object* objects = nullptr;
  const sg_built_in none = nullptr;
  const sg_setting setting{"reach", 1};
  const char* const given = "SPOT(1, 1)";
  const sg_data_model model{.name = "flat", .score = [](void*, const sg_scoring*) -> const char* { return nullptr; }};
  Floats values(64);
  const std::int64_t length = 64;
  sg_buffer buffer{values.data(), SG_FLOAT32, 1, &length};
  sg_buffer view{};
  int integer = 0;
  double real = 0;
  std::size_t count = 0;

  refuses_nulls(sg_grammar_open, SG_ABI_VERSION, things_compiled(), 0, &none, &new_grammar);
  refuses_nulls(sg_grammar_load, "std.curves", &new_grammar);
  refuses_nulls(sg_grammar_from_text, "symbol A: (x);", 14, "a.sg", &new_grammar);
  refuses_nulls(sg_grammar_copy, grammar, &new_grammar);
  refuses_nulls(sg_grammar_describe, grammar, &info);
  refuses_nulls(sg_grammar_find_symbol, grammar, "SPOT", &integer);
  refuses_nulls(sg_grammar_get, grammar, "reach", &real);
  refuses_nulls(sg_grammar_set, grammar, &setting, 1);
  refuses_nulls(sg_grammar_add_data_model, grammar, &model);
  refuses_nulls(sg_grammar_sample, grammar, &size, 1, &new_scene);
  refuses_nulls(sg_engine_create, grammar, &size, Optional<sg_engine_options*>{}, &new_engine);
  refuses_nulls(sg_engine_grammar, engine, &lent_grammar);
  refuses_nulls(sg_engine_set, engine, &setting, 1);
  refuses_nulls(sg_engine_parts, engine, 0, &parts, &integer);
  refuses_nulls(sg_engine_set_evidence, engine, things::SPOT, 0, Optional<sg_buffer*>{&buffer});
  refuses_nulls(sg_engine_set_givens, engine, &given, 1);
  refuses_nulls(sg_engine_infer, engine, Optional<sg_image*>{}, Optional<sg_infer_options*>{}, Optional<sg_summary*>{});
  sg_job job{engine};
  refuses_nulls(sg_infer_batch, &job, 1);
  refuses_nulls(sg_engine_batch_size, engine, &integer);
  refuses_nulls(sg_engine_marginal, engine, things::SPOT, 0, &view);
  refuses_nulls(sg_engine_copy_marginal, engine, things::SPOT, 0, &buffer);
  refuses_nulls(sg_engine_ask, engine, given, &real);
  refuses_nulls(sg_engine_parse, engine, 0.5, &new_scene);
  refuses_nulls(sg_scene_objects, scene.get(), &objects, &count);
  const double* scores = nullptr;
  refuses_nulls(sg_scene_scores, scene.get(), &scores);
  refuses_nulls(sg_scene_image, scene.get(), &view);
  CHECK((new_grammar == nullptr && new_engine == nullptr && new_scene == nullptr));

  for (const sg_buffer& hollow : {sg_buffer{nullptr, SG_FLOAT32, 1, &length}, sg_buffer{values.data(), SG_FLOAT32, 1}})
    CHECK_FAILS(api::check(sg_engine_set_evidence(engine, things::SPOT, 0, &hollow)), SG_BAD_ARGUMENT, "null pointer");
  const sg_setting nameless{nullptr, 1};
  CHECK_FAILS(api::check(sg_engine_set(engine, &nameless, 1)), SG_BAD_ARGUMENT, "null pointer");
  sg_engine_free(nullptr);
  sg_error_free(nullptr);
  CHECK(sg_error_code(nullptr) == SG_OK);
}

}  // namespace
