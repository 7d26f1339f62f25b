#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "tests/commands/workplace.h"

namespace sgc::testing {
namespace {

TEST_CASE_FIXTURE(Workplace, "the program tidies up after a signal, and then dies of it") {
  std::vector<std::string> words{SGC_PROGRAM, "sample", "std.curves", "--size", "64x64",
                                 "--count",   "100000", "-o",         "out"};
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  REQUIRE(posix_spawn(&child, SGC_PROGRAM, nullptr, nullptr, arguments.data(), environ) == 0);
  int status = 0;
  while (list().empty()) {
    REQUIRE(waitpid(child, &status, WNOHANG) == 0);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  kill(child, SIGTERM);
  waitpid(child, &status, 0);
  CHECK(WTERMSIG(status) == SIGTERM);
  CHECK(list().empty());
}

TEST_CASE_FIXTURE(Workplace, "a damaged image gets one line of error, the program's own") {
  write("bad.pgm", "P5 4 4 255 cut");
  CHECK(std::system("'" SGC_PROGRAM "' infer std.curves bad.pgm -o out 2> errors") != 0);
  CHECK(read("errors") == "error: cannot read bad.pgm: it is damaged, or not an image in a known format\n");
}

}  // namespace
}  // namespace sgc::testing
