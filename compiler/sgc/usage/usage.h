#pragma once

#include <string>
#include <vector>

/// Shell completion and the man page, made from the command line's one definition.
namespace sgc::usage {

struct Option {
  /// What a shell should offer as the value.
  enum class Value { None, Text, Choice, Grammar, File, Folder, NamedFile };

  std::vector<std::string> flags;  ///< Such as -o and --output; none for a positional argument.
  std::string form;                ///< Such as DIR or cpu|cuda; empty if it takes no value.
  std::string help;
  bool required = false;
  bool repeats = false;

  [[nodiscard]] Value value() const;
  /// For a Choice or a Grammar: the words to offer, with spaces between them.
  [[nodiscard]] std::string words() const;
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::vector<Command> commands;
};

/// Every command under a program, each after its group and with a name such as "turing train".
std::vector<Command> all_commands(const Command& program);

std::string bash_completion(const Command& program);
std::string zsh_completion(const Command& program);
std::string man_page(const Command& program, const std::string& version);

/// Each of the characters in `special` gets `escape` before it.
std::string escaped(const std::string& text, const std::string& special, const std::string& escape = "\\");

}  // namespace sgc::usage
