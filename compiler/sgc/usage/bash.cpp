#include <fmt/core.h>

#include "compiler/sgc/usage/usage.h"

namespace sgc::usage {
namespace {

// Bash splits words at `=`, so the loop steps over each one and what follows it.
constexpr const char* completer = R"(
_sgc() {
  local word=${COMP_WORDS[COMP_CWORD]} command=- option='' positionals=0 flags kind words i
  for ((i = 1; i < COMP_CWORD; i++)); do
    if [[ ${COMP_WORDS[i]} == = ]]; then
      continue
    elif [[ $option ]]; then
      [[ ${COMP_WORDS[i + 1]} == = ]] || option=
    elif [[ ${COMP_WORDS[i]} == -* ]]; then
      _sgc_describe "$command" "${COMP_WORDS[i]}"
      [[ $kind == none ]] || option=${COMP_WORDS[i]}
    elif _sgc_describe "$command" 0 && [[ $kind == commands ]]; then
      command="$command ${COMP_WORDS[i]}"
    else
      positionals=$((positionals + 1))
    fi
  done
  [[ $word == = ]] && word=
  _sgc_describe "$command" "${option:-$positionals}"
  [[ -z $option && ($word == -* || $kind == none) ]] && kind=words words=$flags
  [[ $kind == named && ${COMP_WORDS[COMP_CWORD]} != = && ${COMP_WORDS[COMP_CWORD - 1]} != = ]] && kind=text

  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  case $kind in
    grammar)
      compopt -o filenames -o plusdirs 2>/dev/null
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X '!*.sg' -- "$word")
      ;;
    folder) compopt -o dirnames -o default 2>/dev/null ;;
    file | named) compopt -o default 2>/dev/null ;;
  esac
  return 0
}
complete -F _sgc sgc
)";

std::string offer(const Option& option) {
  using enum Option::Value;
  switch (option.value()) {
    case None:
      return "kind=none";
    case Choice:
      return fmt::format("kind=words words='{}'", option.words());
    case Grammar:
      return fmt::format("kind=grammar words='{}'", option.words());
    case File:
      return "kind=file";
    case Folder:
      return "kind=folder";
    case NamedFile:
      return "kind=named";
    default:
      return "kind=text";
  }
}

std::string describe(const std::string& name, const Command& command) {
  std::string flags;
  std::string cases;
  int position = 0;
  for (const Option& option : command.options) {
    std::string pattern;
    for (const std::string& flag : option.flags) {
      flags.append(flags.empty() ? "" : " ").append(flag);
      pattern.append(pattern.empty() ? "" : " | ").append(flag);
    }
    if (option.flags.empty()) pattern = option.repeats ? "[0-9]*" : std::to_string(position++);
    cases += fmt::format("        {}) {} ;;\n", pattern, offer(option));
  }
  std::string names;
  for (const Command& inner : command.commands) names.append(names.empty() ? "" : " ").append(inner.name);
  if (!names.empty()) cases += fmt::format("        0) kind=commands words='{}' ;;\n", names);
  return fmt::format("    '{}')\n      flags='{}'\n      case $2 in\n{}      esac\n      ;;\n", name, flags, cases);
}

}  // namespace

std::string bash_completion(const Command& program) {
  std::string text =
      "# Bash completion for sgc, from `sgc --generate bash`.\n\n"
      "# Takes a command, and a flag or an argument's position.\n"
      "_sgc_describe() {\n  flags='' kind=none words=''\n  case $1 in\n" +
      describe("-", program);
  for (const Command& command : all_commands(program)) text += describe("- " + command.name, command);
  return text + "  esac\n}\n" + completer;
}

}  // namespace sgc::usage
