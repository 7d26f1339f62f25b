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

/// Completes a command's arguments or, for a group, the name of one of its commands and then that one's.
std::string completion(const Command& command, const std::string& indent) {
  if (command.commands.empty()) return arguments(command, indent) + "\n";
  std::string names;
  std::string cases;
  for (const Command& inner : command.commands) {
    names += fmt::format("{}  {}\n", indent, quoted(inner.name + ":" + inner.help));
    cases += fmt::format("{0}  rest,{1})\n{2}{0}    ;;\n", indent, inner.name, completion(inner, indent + "    "));
  }
  return fmt::format(R"({0}sgc_commands=(
{1}{0})
{2} \
{0}  ":command:->command" \
{0}  "*::argument:->rest" && return
{0}case $state,$words[1] in
{0}  command,*) _describe command sgc_commands ;;
{3}{0}esac
)",
                     indent, names, arguments(command, indent), cases);
}

}  // namespace

std::string zsh_completion(const Command& program) {
  return R"(#compdef sgc
# Zsh completion for sgc, from `sgc --generate zsh`.

local context state state_descr line
local -A opt_args
local -a sgc_commands

)" + completion(program, "");
}

}  // namespace sgc::usage
