#include "compiler/sgc/driver.h"

#include <ostream>

#include "compiler/sgc/commands.h"

namespace sgc {
namespace {

int run_command(const Message& message, const Console& console) {
  console.out << message.text;
  return exit_done;
}

}  // namespace

void report_failure(const Console& console) {
  try {
    throw;
  } catch (const sg::GrammarError& error) {
    console.show(error.problems, error.files);
  } catch (const std::bad_alloc&) {
    console.error("out of memory");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
}

int run(std::vector<std::string> arguments, const Console& console) {
  try {
    const int status = std::visit([&](const auto& options) { return run_command(options, console); },
                                  parse_command_line(std::move(arguments)));
    if (!console.out.flush()) throw sg::Error("cannot write to standard output");
    return status;
  } catch (const UsageError& error) {
    console.error(error.what());
    console.err << "See `sgc --help` and `sgc COMMAND --help`.\n";
    return exit_bad_usage;
  } catch (const sg::Cancelled&) {
    console.err << "Stopped; unfinished results were not written.\n";
    return exit_interrupted;
  } catch (const std::exception&) {
    report_failure(console);
  }
  return exit_bad_input;
}

}  // namespace sgc
