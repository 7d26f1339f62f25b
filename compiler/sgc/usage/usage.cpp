#include "compiler/sgc/usage/usage.h"

#include <algorithm>

#include "compiler/check/load.h"

namespace sgc::usage {

Option::Value Option::value() const {
  const auto has = [&](const char* text) { return form.find(text) != std::string::npos; };
  if (form.empty()) return Value::None;
  if (form == "GRAMMAR") return Value::Grammar;
  if (form == "DIR") return Value::Folder;
  if (has("|") && std::ranges::none_of(form, [](char letter) { return letter >= 'A' && letter <= 'Z'; }))
    return Value::Choice;
  if (has("=FILE") || has("=DIR")) return Value::NamedFile;
  return flags.empty() || has("FILE") || has("DIR") || has(".") ? Value::File : Value::Text;
}

std::string Option::words() const {
  std::string text;
  if (value() == Value::Choice) {
    text = form;
    std::ranges::replace(text, '|', ' ');
  } else {
    for (const std::string& name : standard_grammars()) text.append(text.empty() ? "" : " ").append(name);
  }
  return text;
}

std::vector<Command> all_commands(const Command& program) {
  std::vector<Command> all;
  for (const Command& command : program.commands) {
    all.push_back(command);
    for (Command& inner : all_commands(command)) {
      inner.name.insert(0, command.name + " ");
      all.push_back(std::move(inner));
    }
  }
  return all;
}

std::string escaped(const std::string& text, const std::string& special, const std::string& escape) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string::npos) result += escape;
    result += letter;
  }
  return result;
}

}  // namespace sgc::usage
