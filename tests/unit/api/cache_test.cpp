#include <fmt/core.h>

#include <thread>

#include "compiler/check/load.h"
#include "compiler/codegen/jit.h"
#include "compiler/codegen/kernel_cache.h"
#include "runtime/inference/cell_program.h"
#include "runtime/inference/engine.h"
#include "runtime/inference/kernels.h"
#include "tests/support/scratch.h"

namespace {

namespace fs = std::filesystem;
using sg::testing::Scratch;
using sgc::codegen::KernelCache;

/// Whether the cache had the key's object.
bool hit(KernelCache& cache, const std::string& key) {
  bool made = false;
  const std::string object = key + std::string(1000, 'x');
  CHECK(cache.find_or_make(key, [&] {
    made = true;
    return object;
  }) == object);
  return !made;
}

TEST_CASE("the cache gives back what it was given, and nothing damaged or misplaced") {
  const Scratch scratch;
  KernelCache cache(scratch / "new/cache");
  CHECK(!hit(cache, "a"));
  CHECK(hit(cache, "a"));
  CHECK(fs::status(scratch / "new/cache/kernels").permissions() == fs::perms::owner_all);
  const std::string name = "new/cache/kernels/" + scratch.list("new/cache/kernels");
  const std::string entry = scratch.read(name);
  std::string flipped = entry;
  flipped[500] ^= 1;
  for (const std::string& damaged : {std::string(), entry.substr(0, 700), flipped, entry + "x"}) {
    scratch.write(name, damaged);
    CHECK(!hit(cache, "a"));
    CHECK(hit(cache, "a"));
  }
  fs::remove(scratch / name);
  CHECK(!hit(cache, "b"));
  scratch.write("new/cache/kernels/" + scratch.list("new/cache/kernels"), entry);
  CHECK(!hit(cache, "b"));
}

TEST_CASE("a cache that others can write, or that cannot be made, is not used") {
  const Scratch scratch;
  KernelCache cache(scratch / "");
  hit(cache, "a");
  fs::permissions(scratch / "kernels", fs::perms::others_write, fs::perm_options::add);
  CHECK(!hit(cache, "a"));
  for (const std::string& folder : {scratch.write("file", ""), std::string()}) {
    KernelCache absent(folder);
    CHECK(!hit(absent, "a"));
    CHECK(!hit(absent, "a"));
  }
}

TEST_CASE("the cache stays within its size while threads share it, and spares other files") {
  constexpr std::uintmax_t limit = 40'000;
  const Scratch scratch;
  KernelCache first(scratch / "", limit);
  hit(first, "oldest");
  scratch.write("kernels/notes.txt", "");
  {
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < 4; thread++)
      threads.emplace_back([&] {
        KernelCache cache(scratch / "", limit);
        for (int key = 0; key < 100; key++) hit(cache, std::to_string(key));
      });
  }
  CHECK(!hit(first, "oldest"));
  for (const char* key : {"x", "y"}) hit(first, key);
  std::uintmax_t total = 0;
  for (const auto& file : fs::directory_iterator(scratch / "kernels")) total += file.file_size();
  CHECK(total <= limit);
  CHECK(total > limit / 2);
  CHECK(fs::exists(scratch / "kernels/notes.txt"));
}

std::shared_ptr<const sg::Model> chain(int children, double root) {
  std::string rule;
  for (int child = 1; child <= children; child++)
    rule += fmt::format("{}B at ({}) keep 0.5", child > 1 ? ", " : "", child);
  return sg::resolve(sgc::parse_grammar(fmt::format("symbol A: (x) root {}; symbol B: (x); A -> <{}>;", root, rule)));
}

TEST_CASE("cached kernels serve new numbers, and a new shape gets its own") {
  const Scratch scratch;
  const auto last_b = [&](int children, double root) {
    sg::Engine engine(chain(children, root), {8, 1, 1}, sgc::make_jit(scratch / ""));
    engine.infer();
    return engine.marginal(1)[7];
  };
  CHECK(last_b(1, 0.2) == doctest::Approx(0.1));
  const std::string entries = scratch.list("kernels");
  CHECK(last_b(1, 0.4) == doctest::Approx(0.2));
  CHECK(scratch.list("kernels") == entries);
  CHECK(last_b(2, 0.4) == doctest::Approx(0.36));
  CHECK(scratch.list("kernels").size() > entries.size());
}

TEST_CASE("the JIT lets go of old kernels, but not under an engine") {
  const auto jit = sgc::make_jit("");
  const auto kernel_for = [&](int children) {
    const auto model = chain(children, 0.1);
    const auto programs = sg::cell_programs(*model, sg::make_schedule(*model), sg::Numbers::Float);
    return jit->sweep_kernels(programs, sg::SweepPass::Forward, sg::Numbers::Float)[0].shape;
  };
  sg::Engine engine(chain(1, 0.2), {8, 1, 1}, jit);
  engine.infer();
  const std::weak_ptr unused = kernel_for(2);
  CHECK(!unused.expired());
  for (int children = 3; children < 20; children++) kernel_for(children);
  CHECK(unused.expired());
  engine.infer();
  CHECK(engine.marginal(1)[7] == doctest::Approx(0.1));
}

}  // namespace
