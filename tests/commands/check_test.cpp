#include "compiler/check/load.h"
#include "tests/commands/workplace.h"

namespace sgc::testing {
namespace {

TEST_CASE_FIXTURE(Workplace, "check gives the bricks and the expected roots") {
  const std::string table = done("check std.curves --size 100x50");
  CHECK_MENTIONS(table, "For 100x50");
  CHECK_MENTIONS(table, "45,000");
  CHECK_MENTIONS(table, " 0.005\n");
  CHECK_MENTIONS(done("check std.curves"), "For 640x480");
}

TEST_CASE_FIXTURE(Workplace, "check reports errors with their places") {
  write("names.sg", "symbol A: (x);\nA -> <B, C>;\n");
  const std::string errors = refused(1, "check names.sg");
  CHECK_MENTIONS(errors, "names.sg:2:7");
  CHECK_MENTIONS(errors, "names.sg:2:10");
  write("model.sg", "const sigma = 1; symbol A: (x);\nobserve A ~ gaussian(0, 1, sigma);\n");
  CHECK_MENTIONS(refused(1, "check model.sg --set sigma=-1"), "model.sg:2:28");
  CHECK_MENTIONS(refused(1, "check model.sg --set sigam=2"), "sigam");
  CHECK_MENTIONS(refused(1, "check absent.sg"), "absent.sg");
}

TEST_CASE_FIXTURE(Workplace, "every stage can be dumped") {
  CHECK_MENTIONS(done("check std.curves --dump syntax"),
                 "rule CURVE\n  child INK\n  child CURVE\n    at (tuple 1 -1)\n");
  CHECK_MENTIONS(done("check std.curves --dump grammar"), "CURVE(t = t) at (1, 0) keep 1> : 0.73;");
  CHECK_MENTIONS(done("check std.curves --dump model"), "CURVE(t = 2) at (0, 1)");
  CHECK_MENTIONS(done("check std.curves --dump schedule"), "CURVE");
  CHECK(!done("check std.curves --dump ir").empty());
  CHECK_MENTIONS(done("check std.curves --dump llvm"), "define");
  CHECK_MENTIONS(done("check std.curves --dump asm"), "ret");
}

TEST_CASE_FIXTURE(Workplace, "each standard grammar passes, and its dump is a program with the same meaning") {
  for (const std::string& name : standard_grammars()) {
    CAPTURE(name);
    done("check " + name);
    write("dumped.sg", done("check --dump grammar " + name));
    CHECK(done("check --dump model dumped.sg") == done("check --dump model " + name));
  }
}

}  // namespace
}  // namespace sgc::testing
