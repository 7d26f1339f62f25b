#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "compiler/check/load.h"
#include "compiler/codegen/gpu_code.h"

namespace sg::oracle {
namespace {

TEST_CASE("ptxas accepts the PTX of every standard grammar") {
  if (std::system("ptxas --version >/dev/null 2>&1") != 0) {
    MESSAGE("skipped: ptxas is not installed");
    return;
  }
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

}  // namespace
}  // namespace sg::oracle
