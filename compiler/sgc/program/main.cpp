#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "compiler/sgc/driver.h"

namespace {

std::atomic<int> stop_signal = 0;

/// The first signal asks the command to stop and tidy up; a second one ends the program at once.
void stop_politely_on(int number) {
  struct sigaction action{};
  sigaction(number, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_handler = [](int received) { stop_signal = received; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(number, &action, nullptr);
}

}  // namespace

int main(int argc, char** argv) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) stop_politely_on(number);
  std::signal(SIGXFSZ, SIG_IGN);  // A file past the size limit is then an ordinary failed write.
  // OpenCV prints its own line about a damaged image to std::cerr, so that is muted and the console has its own.
  std::ostream err(std::cerr.rdbuf());
  err.tie(&std::cout);
  std::cerr.setstate(std::ios::failbit);
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const sgc::Console console{.out = std::cout,
                             .err = err << std::unitbuf,
                             .terminal = terminal,
                             .colour = terminal && std::getenv("NO_COLOR") == nullptr,
                             .interrupted = [] { return stop_signal != 0; }};
  const int status = sgc::run({argv + 1, argv + argc}, console);
  // Dying of the signal tells a calling shell to stop its loop too.
  if (status == sgc::exit_interrupted) std::raise(stop_signal);
  return status;
}
