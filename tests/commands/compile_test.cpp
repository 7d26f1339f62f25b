#include <dlfcn.h>
#include <sg/engine.h>

#include "tests/commands/workplace.h"

namespace sgc::testing {
namespace {

constexpr std::string_view coin = "const p = 0.25; symbol A: (x) root p;";

TEST_CASE("compile writes every form, and the shared library runs with the numbers that were set") {
  const Workplace here;
  here.write("my-coin.sg", coin);
  CHECK_MENTIONS(
      here.done("compile my-coin.sg -o out --set p=0.75 --target sse --emit ir,llvm,asm --emit obj,static,shared"),
      "called my_coin");
  CHECK(here.list("out") == "libmy-coin.a libmy-coin.so my-coin.h my-coin.ir my-coin.ll my-coin.o my-coin.s");
  CHECK(here.read("out/libmy-coin.a").starts_with("!<arch>"));
  CHECK_MENTIONS(here.read("out/my-coin.ll"), "define ptr @my_coin_compiled()");
  CHECK_MENTIONS(here.read("out/my-coin.h"), "const p = 0.75");
  CHECK(here.read("out/my-coin.o").find(here / "") == std::string::npos);
#if defined(__x86_64__)
  void* library = dlopen((here / "out/libmy-coin.so").c_str(), RTLD_NOW);
  REQUIRE(library != nullptr);
  const auto compiled = reinterpret_cast<const sg_compiled* (*)()>(dlsym(library, "my_coin_compiled"));
  const sg_built_in none = nullptr;
  const sg::api::Grammar grammar(sg::api::call<sg_grammar*>(sg_grammar_open, SG_ABI_VERSION, compiled(), 0, &none));
  sg::api::Engine engine(grammar, {4});
  engine.infer();
  CHECK(engine.marginal(0)[3] == Approx(0.75));
#endif
}

TEST_CASE("compile lists what it read, and warns of missing weights") {
  const Workplace here;
  here.write("a b/base.sg", "symbol A: (x) root 0.1; observe A ~ histogram(4) from \"a$.weights\";");
  here.write("main.sg", "import \"a b/base.sg\";");
  const Outcome outcome = here.sgc("compile main.sg -o out --emit ir --depfile --name other");
  CHECK(outcome.status == 0);
  CHECK_MENTIONS(outcome.err, "no weights for A");
  CHECK(here.read("out/other.d") ==
        here / "out/other.ir: " + here / "a\\ b/a$$.weights " + here / "a\\ b/base.sg " + here / "main.sg\n");
}

TEST_CASE("compile refuses bad input and bad usage, and writes nothing") {
  const Workplace here;
  here.write("bad.sg", "symbol A: (x) root 2;");
  here.write("coin.h", coin);
  CHECK_MENTIONS(here.refused(1, "compile bad.sg -o out"), "bad.sg:1:");
  CHECK_MENTIONS(here.refused(1, "compile coin.h -o . --emit ir"), "an input");
  CHECK_MENTIONS(here.refused(2, "compile std.curves -o out --emit exe"), "--emit takes");
  CHECK_MENTIONS(here.refused(2, "compile std.curves -o out --name ../x"), "not a path");
  for (const char* target : {"riscv64", "x86_64-pc-windows-msvc", "arm64-apple-macos"})
    CHECK_MENTIONS(here.refused(2, "compile std.curves -o out --target", {target}), "there is no target");
}

}  // namespace
}  // namespace sgc::testing
