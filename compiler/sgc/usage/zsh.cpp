#include <fmt/core.h>

#include "compiler/sgc/usage/usage.h"

namespace sgc::usage {
namespace {

std::string quoted(const std::string& text) { return '"' + escaped(text, "\"\\$`") + '"'; }

std::string action(const Option& option) {
  using enum Option::Value;
  switch (option.value()) {
    case Choice:
      return "(" + option.words() + ")";
    case Grammar:
      return fmt::format("{{compadd -- {}; _files -g '*.sg'}}", option.words());
    case File:
      return "_files";
    case Folder:
      return "_files -/";
    case NamedFile:
      return "{compset -P '*=' && _files}";
    default:
      return " ";
  }
}

/// A call of _arguments, left open for more.
std::string arguments(const Command& command, const std::string& indent) {
  std::string text = indent + "_arguments -S";
  const auto add = [&](const std::string& specification) { text += " \\\n  " + indent + quoted(specification); };
  for (const Option& option : command.options) {
    const char* repeats = option.repeats ? "*" : "";
    const std::string value = option.form.empty() ? "" : ":" + escaped(option.form, ":") + ":" + action(option);
    if (option.flags.empty()) add(repeats + value);
    for (const std::string& flag : option.flags) {
      const char* joined = flag.starts_with("--") && !value.empty() ? "=" : "";
      add(fmt::format("{}{}{}[{}]{}", repeats, flag, joined, escaped(option.help, "[]:"), value));
    }
  }
  return text;
}

}  // namespace

std::string zsh_completion(const Command& program) {
  std::string names;
  std::string cases;
  for (const Command& command : program.commands) {
    names += "  " + quoted(command.name + ":" + command.help) + "\n";
    cases += fmt::format("  rest,{})\n{}\n    ;;\n", command.name, arguments(command, "    "));
  }
  return fmt::format(R"(#compdef sgc
# Zsh completion for sgc, from `sgc --generate zsh`.

local context state state_descr line
local -A opt_args
local -a sgc_commands=(
{})

{} \
  ":command:->command" \
  "*::argument:->rest" && return

case $state,$words[1] in
  command,*) _describe command sgc_commands ;;
{}esac
)",
                     names, arguments(program, ""), cases);
}

}  // namespace sgc::usage
