#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>

#include "compiler/sgc/commands.h"
#include "compiler/sgc/repl/shell.h"
#include "grammar-dsl/limits.h"

namespace sgc {
namespace {

/// While it lasts, Ctrl-C stops the computation in hand rather than the program.
class CtrlC {
 public:
  CtrlC() {
    struct sigaction action{};
    action.sa_handler = [](int) { pressed = true; };
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, &before_);
  }
  CtrlC(const CtrlC&) = delete;
  CtrlC& operator=(const CtrlC&) = delete;
  ~CtrlC() { sigaction(SIGINT, &before_, nullptr); }

  static inline std::atomic<bool> pressed = false;  ///< A signal handler can reach nothing else.

 private:
  struct sigaction before_{};
};

bool draws_in_colour(const Console& console) { return console.colour && isatty(STDOUT_FILENO) != 0; }

int converse(const ReplOptions& options, const Console& outer) {
  const CtrlC ctrl_c;
  Console console = outer;
  console.interrupted = [&] { return CtrlC::pressed || outer.interrupted(); };
  Shell shell(options, console, draws_in_colour(console));
  LineEditor editor([&](std::string_view line) { return shell.complete(line); });
  console.print(
      "Type declarations and rules, or `help`. Tab completes, Ctrl-C stops a computation, and Ctrl-D leaves.");
  std::string entry;
  while (!shell.has_quit()) {
    std::string line;
    const LineEditor::Outcome outcome = editor.read(entry.empty() ? "sg> " : "... ", line);
    if (outcome != LineEditor::Outcome::Line) console.print("");
    if (outer.interrupted()) return exit_interrupted;
    if (outcome == LineEditor::Outcome::End) break;
    if (outcome == LineEditor::Outcome::Interrupted) entry.clear();
    if (outcome == LineEditor::Outcome::Line) entry.append(line).append("\n");
    CtrlC::pressed = false;
    try {
      if (shell.awaits_more(entry)) continue;
      shell.run(entry);
    } catch (const sg::Cancelled&) {
      if (outer.interrupted()) return exit_interrupted;
      console.print("Stopped.");
    } catch (const std::exception&) {
      report_failure(console);
    }
    entry.clear();
  }
  return exit_done;
}

/// Stops at the first error, since the rest would work on something that its author did not mean.
int run_script(const ReplOptions& options, const Console& console) {
  Shell shell(options, console, draws_in_colour(console));
  std::string entry;
  int number = 0;
  try {
    for (std::string line; !shell.has_quit() && std::getline(std::cin, line);) {
      console.stop_if_interrupted();
      number++;
      entry += line + '\n';
      // Asking anew after every line of a long statement would take quadratic time.
      const bool may_end = entry.size() == line.size() + 1 || line.find_first_of(";/") != std::string::npos;
      if ((may_end || entry.size() > max_source_bytes) && !shell.awaits_more(entry))
        shell.run(std::exchange(entry, ""));
    }
    shell.run(entry);
    shell.require_finished();
    return exit_done;
  } catch (const sg::Cancelled&) {
    throw;
  } catch (const std::exception&) {
    report_failure(console);
    console.err << fmt::format("The script stopped at its line {}.\n", number);
    return exit_bad_input;
  }
}

}  // namespace

int run_command(const ReplOptions& options, const Console& console) {
  const bool typed = isatty(STDIN_FILENO) != 0;
  return typed ? converse(options, console) : run_script(options, console);
}

}  // namespace sgc
