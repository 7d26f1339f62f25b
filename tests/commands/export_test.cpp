#include "tests/commands/workplace.h"

namespace sgc::testing {
namespace {

TEST_CASE_FIXTURE(Workplace, "export writes one graph to a stream, a folder or a file") {
  const std::string graph = done("export std.curves --size 3x2");
  CHECK(graph.starts_with("MARKOV\n"));
  CHECK_MENTIONS(done("export std.curves --size 3x2 -o out"), "the first 54 variables");
  CHECK(list("out") == "graph.uai graph.variables.csv");
  CHECK(read("out/graph.uai") == graph);
  done("export std.curves --size 3x2 -o small.uai");
  CHECK(read("small.uai") == graph);
  CHECK(read("small.variables.csv").starts_with("variable,symbol,"));
  CHECK_MENTIONS(done("export std.curves -o out"), "for 8x8");
}

TEST_CASE_FIXTURE(Workplace, "an image and the same evidence give the same graph") {
  write("lone.sg", "symbol A: (x) root 0.5; observe A ~ logit(0);");
  save("a.npy", {2}, {1, -3});
  CHECK(done("export lone.sg a.npy") == done("export lone.sg --size 2 --evidence A=a.npy"));
  CHECK(done("export lone.sg a.npy") != done("export lone.sg --size 2"));
}

TEST_CASE_FIXTURE(Workplace, "what the graph cannot hold is refused") {
  CHECK(!refused(1, "export std.curves --size 4000x4000 -o out").empty());
  save("e.npy", {1, 2}, {1, 2});
  CHECK_MENTIONS(refused(1, "export std.curves --size 2x1 --evidence CURVE=e.npy -o out"), "each brick of CURVE");
}

}  // namespace
}  // namespace sgc::testing
