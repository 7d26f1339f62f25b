#include "compiler/sgc/option_values.h"
#include "tests/commands/workplace.h"

namespace sgc::testing {
namespace {

TEST_CASE_FIXTURE(Workplace, "help and version") {
  CHECK(done("--version").starts_with("sgc 0."));
  CHECK_MENTIONS(done("--help"), "sample");
  CHECK_MENTIONS(done("infer --help"), "--max-sweeps");
}

TEST_CASE_FIXTURE(Workplace, "bad usage has status 2") {
  CHECK_MENTIONS(refused(2, ""), "give a command");
  CHECK_MENTIONS(refused(2, "infre std.curves"), "did you mean `infer`");
  CHECK_MENTIONS(refused(2, "infer std.curves --size 4x4"), "--output is required");
  CHECK_MENTIONS(refused(2, "infer std.curves -o out"), "give an image, or --size");
  CHECK_MENTIONS(refused(2, "infer std.curves a.png --size 4x4 -o out"), "one or the other");
  CHECK_MENTIONS(refused(2, "sample std.curves -o out"), "--size");
  CHECK_MENTIONS(refused(2, "check std.curves --frobnicate"), "--frobnicate");
  for (const char* option : {"--size 0x4", "--size 4x", "--size 1x2x3x4", "--size 99999999999", "--spacing 0",
                             "--spacing 1,2,3", "--set x", "--set x=nan", "--evidence INK", "--memory lots",
                             "--tolerance 7", "--max-sweeps 0", "--threads two", "--device tpu"})
    CHECK_MENTIONS(refused(2, std::string("infer std.curves a.png -o out ") + option), "error: --");
}

TEST_CASE("sizes of memory") {
  CHECK(parse_memory("2G") == 0x1p31);
  CHECK(parse_memory("1.5 MiB") == 0x1.8p20);
  CHECK(parse_memory("64kb") == 65536);
  CHECK(parse_memory("1000") == 1000);
}

}  // namespace
}  // namespace sgc::testing
