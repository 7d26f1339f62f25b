#include <fmt/core.h>

#include "compiler/sgc/usage/usage.h"

namespace sgc::usage {
namespace {

constexpr const char* closing = R"(.SH ENVIRONMENT
.TP
.B SG_CACHE_DIR
The folder for compiled kernels; by default \fIsg\fR in the user's cache folder. Empty turns the cache off.
.TP
.B NO_COLOR
Turns colour off.
.SH EXIT STATUS
0 when done, 1 for bad input, and 2 for bad usage.
.SH EXAMPLES
Draw faint curves in noise, and find them again:
.PP
.RS
.nf
sgc sample std.curves \-\-size 481x321 \-o scene
sgc infer std.curves scene/images \-o found
.fi
.RE
)";

/// Options and quotes must survive being pasted into a shell.
std::string roff(const std::string& text) {
  std::string result = "\\&";
  for (const char letter : escaped(text, "\\-")) result += letter == '\'' ? "\\(aq" : std::string(1, letter);
  return result;
}

std::string italic_form(const Option& option) {
  const bool several = option.flags.empty() && option.repeats;
  return option.form.empty() ? "" : fmt::format("\\fI{}\\fR{}", roff(option.form), several ? "..." : "");
}

std::string synopsis(const std::string& program, const Command& command) {
  std::string text = fmt::format("\\fB{} {}\\fR", program, roff(command.name));
  for (const Option& option : command.options) {
    if (option.flags.empty()) {
      text += option.required ? " " + italic_form(option) : " [" + italic_form(option) + "]";
    } else if (option.required) {
      text += fmt::format(" \\fB{}\\fR {}", roff(option.flags[0]), italic_form(option));
    }
  }
  return text + " [\\fIOPTION\\fR...]\n";
}

std::string entry(const Option& option) {
  std::string heading;
  for (const std::string& flag : option.flags)
    heading += fmt::format("{}\\fB{}\\fR", heading.empty() ? "" : ", ", roff(flag));
  return fmt::format(".TP\n{}{}{}\n{}\n", heading, heading.empty() ? "" : " ", italic_form(option), roff(option.help));
}

}  // namespace

std::string man_page(const Command& program, const std::string& version) {
  std::string text = fmt::format(".TH SGC 1 \"\" \"{}\" \"User Commands\"\n.nh\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n",
                                 version, program.name, program.help);
  for (const Command& command : all_commands(program))
    if (command.commands.empty()) text += synopsis(program.name, command) + ".br\n";
  text += ".SH OPTIONS\n";
  for (const Option& option : program.options) text += entry(option);
  text += ".SH COMMANDS\n";
  for (const Command& command : all_commands(program)) {
    text += fmt::format(".SS {}\n{}.\n", roff(command.name), roff(command.help));
    for (const Option& option : command.options)
      if (option.flags != program.options[0].flags) text += entry(option);  // Every command has --help.
  }
  return text + closing;
}

}  // namespace sgc::usage
