#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

#include "compiler/check/load.h"
#include "compiler/codegen/gpu_code.h"
#include "tests/support/scratch.h"

namespace sg::oracle {
namespace {

bool has_ptxas() {
  if (std::system("ptxas --version >/dev/null 2>&1") == 0) return true;
  MESSAGE("skipped: ptxas is not installed");
  return false;
}

TEST_CASE("ptxas accepts the PTX of every standard grammar") {
  if (!has_ptxas()) return;
  int grammars = 0;
  for (const auto& file : std::filesystem::directory_iterator(SG_SOURCE_DIR "/stdlib")) {
    if (file.path().extension() != ".sg") continue;
    const std::string name = "std." + file.path().stem().string();
    CAPTURE(name);
    const std::string ptx = sgc::dump_ptx(*resolve(sgc::load_grammar(name)));
    // For a virtual architecture it checks the code without spending minutes on registers.
    FILE* ptxas = popen("ptxas -arch=compute_90 -o /dev/null -", "w");
    REQUIRE(ptxas != nullptr);
    CHECK(std::fwrite(ptx.data(), 1, ptx.size(), ptxas) == ptx.size());
    CHECK(pclose(ptxas) == 0);
    grammars++;
  }
  CHECK(grammars > 0);
}

TEST_CASE("the sweeps of std.curves need at most 128 registers, and spill none") {
  if (!has_ptxas()) return;
  const sg::testing::Scratch scratch;
  std::ofstream(scratch / "curves.ptx") << sgc::dump_ptx(*resolve(sgc::load_grammar("std.curves")));
  const std::string command =
      "cd '" + scratch / "" + "' && ptxas -v -arch=sm_90 -e forward_0_float32,backward_0_float32 curves.ptx 2>report";
  REQUIRE(std::system(command.c_str()) == 0);
  std::istringstream report(scratch.read("report"));
  const std::vector<std::string> words(std::istream_iterator<std::string>(report), {});
  int kernels = 0;
  for (std::size_t i = 2; i < words.size(); i++) {
    if (words[i] == "spill") CHECK(words[i - 2] == "0");
    if (words[i - 1] != "Used") continue;
    CHECK(std::stoi(words[i]) <= 128);
    kernels++;
  }
  CHECK(kernels == 2);
}

}  // namespace
}  // namespace sg::oracle
