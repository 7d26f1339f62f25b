#include "compiler/sgc/repl/shell.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <sstream>
#include <utility>

#include "compiler/check/load.h"
#include "grammar-dsl/parser.h"
#include "grammar-dsl/suggest.h"
#include "runtime/grammar/typeset.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 8> keywords{"grammar", "import", "const", "param",
                                                   "pose",    "symbol", "keep",  "observe"};
constexpr std::array<std::string_view, 5> blanks{" ", "\t", "\r", "\n", "\u00A0"};

std::string trimmed(std::string_view text) {
  for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view blank : blanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return std::string(text);
}

std::string at_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home != nullptr && path.starts_with("~/") ? home + path.substr(1) : path;
}

/// Without a closing comment or semicolon. In a path, // follows no blank.
std::string bare(const std::string& arguments) {
  const std::string spaced = " " + arguments;
  const std::string text = trimmed(spaced.substr(0, std::min(spaced.find(" //"), spaced.find("\t//"))));
  return text.ends_with(';') ? trimmed(text.substr(0, text.size() - 1)) : text;
}

void add_paths(std::vector<std::string>& words, const std::string& start) {
  const std::string folder = start.substr(0, start.rfind('/') + 1);
  std::error_code unreadable;
  for (fs::directory_iterator entry(folder.empty() ? "." : at_home(folder), unreadable); entry != fs::end(entry);
       entry.increment(unreadable)) {
    const std::string name = entry->path().filename();
    const bool printable = std::ranges::none_of(name, [](unsigned char byte) { return byte < ' '; });
    if (printable && (!name.starts_with('.') || start.size() > folder.size()))
      words.push_back(folder + name + (entry->is_directory(unreadable) ? "/" : ""));
  }
}

}  // namespace

std::vector<std::string> words_of(const std::string& text) {
  std::vector<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> std::quoted(word);) words.push_back(at_home(word));
  return words;
}

std::string one_word(const std::string& text, std::string_view what) {
  const std::vector<std::string> words = words_of(text);
  if (words.empty()) throw UsageError(fmt::format("give {}", what));
  return words.size() == 1 ? words[0] : at_home(text);
}

std::span<const Shell::Command> Shell::commands() {
  using enum Takes;
  static constexpr auto table = std::to_array<Command>({
      {"list", "[NAME]", "The numbered statements, or those that use a name", Symbols, &Shell::list},
      {"replace", "N STATEMENT", "Put a statement in the place of number N", Symbols, &Shell::replace},
      {"remove", "N...", "Remove statements", Nothing, &Shell::remove},
      {"set", "[NAME=X | N=P]", "Set a const or a param, or rule N's probability", Constants, &Shell::set},
      {"unset", "NAME", "Go back to the number in the source", Constants, &Shell::unset},
      {"undo", "", "Take back the last change of any kind", Nothing, &Shell::undo},
      {"load", "GRAMMAR", "Read a .sg file, or a standard grammar", Grammars, &Shell::load},
      {"save", "[FILE.sg]", "Write the grammar, with the numbers that are set", Paths, &Shell::save},
      {"overwrite", "[FILE.sg]", "Save, even over a file with other contents", Paths, &Shell::overwrite},
      {"image", "FILE | sample | none", "Observe an image, or the last sample's", Paths, &Shell::image},
      {"size", "W[xH[xD]]", "Stand in for an image", Nothing, &Shell::size},
      {"evidence", "SYMBOL=FILE | none", "Log likelihood ratios, as .npy or .npz", Paths, &Shell::evidence},
      {"given", "[[each] POSE...]", "Take EYE(15, 29) as on, or !INK(3, 4) as off", Symbols, &Shell::given},
      {"retract", "[POSE...]", "Forget the givens within a region, or all", Symbols, &Shell::retract},
      {"ask", "POSE...", "The probability of at least one NOSE(18..22, 30..34)", Symbols, &Shell::ask},
      {"why", "POSE", "What supports the likeliest such brick, in nats", Symbols, &Shell::why},
      {"infer", "", "Run inference, and count the objects", Nothing, &Shell::infer},
      {"objects", "[SYMBOL]", "The likeliest objects of the parse", Symbols, &Shell::objects},
      {"show", "[SYMBOL | parse | image]...", "Draw marginals, the parse or the image", Pictures, &Shell::show},
      {"watch", "[SYMBOL | parse]...", "Draw these after every change; none to stop", Pictures, &Shell::watch},
      {"sample", "[SEED]", "Draw a scene from the prior", Nothing, &Shell::sample},
      {"learn", "OPTIONS -o FILE.sg", "As `sgc learn`; then load the result", Paths, &Shell::learn},
      {"check", "", "Warnings, and what the grammar costs", Nothing, &Shell::check},
      {"dump", "STAGE", "syntax, grammar, model, schedule, ir, llvm or asm", Stages, &Shell::dump},
      {"time", "COMMAND", "Time a command or a declaration", Commands, &Shell::time},
      {"help", "[COMMAND]", "This list, or one line of it", Commands, &Shell::help},
      {"quit", "", "Leave, as Ctrl-D does", Nothing, &Shell::quit},
  });
  return table;
}

std::vector<std::string> Shell::command_names() {
  std::vector<std::string> names;
  for (const Command& command : commands()) names.emplace_back(command.name);
  return names;
}

Shell::Shell(const WorkbenchOptions& options, const Console& console, bool colour_pictures)
    : console_(console), colour_pictures_(colour_pictures), bench_(options, console) {
  note_source();
}

std::vector<std::string> Shell::symbol_names() const {
  std::vector<std::string> names;
  if (const auto& grammar = bench_.setup().grammar)
    for (const sg::Symbol& symbol : grammar->symbols) names.push_back(symbol.name);
  return names;
}

Shell::Entry Shell::split(const std::string& entry) const {
  const Lexemes lexemes = lex(entry);
  const std::vector<Token>& tokens = lexemes.tokens;
  const Token& first = tokens[0];
  if (first.kind == Token::Kind::End || first.kind == Token::Kind::OpenComment) return {nullptr, entry};
  // A symbol may have a command's name.
  const bool is_rule = tokens[1].kind == Token::Kind::Arrow || tokens[1].text == "when";
  const auto command = std::ranges::find(commands(), first.text == "exit" ? "quit" : first.text, &Command::name);
  if (command != commands().end() && !is_rule)
    return {&*command, trimmed(entry.substr(first.span.offset + first.span.length))};
  if (is_rule || std::ranges::count(tokens, Token::Kind::Arrow, &Token::kind) > 0 ||
      std::ranges::count(keywords, first.text) > 0 ||
      (tokens.size() == 2 && std::ranges::count(symbol_names(), first.text) > 0))
    return {nullptr, entry};
  std::vector<std::string> names = command_names();
  names.insert(names.end(), keywords.begin(), keywords.end());
  throw UsageError(fmt::format("{} starts neither a command nor a declaration; {}", quote(first.text),
                               did_you_mean(first.text, names, "see `help`")));
}

bool Shell::awaits_more(const std::string& entry) const {
  const auto [command, rest] = split(entry);
  if (command != nullptr && command->run == &Shell::time) return awaits_more(rest.starts_with("time") ? "" : rest);
  if (command != nullptr && command->run != &Shell::replace) return false;
  const std::vector<Token> tokens = lex(rest).tokens;
  return tokens.size() > 1 && tokens[tokens.size() - 2].text != ";";
}

void Shell::run(const std::string& entry) {
  const auto [command, rest] = split(entry);
  if (command == nullptr) return declare(trimmed(rest));
  comments_.clear();
  const bool takes_source = command->run == &Shell::replace || command->run == &Shell::time;
  const bool takes_path = command->takes == Takes::Paths || command->takes == Takes::Grammars;
  const std::string arguments = takes_source ? rest : bare(takes_path ? rest : sg::with_plain_signs(rest));
  if (command->arguments.empty() && !arguments.empty())
    throw UsageError(fmt::format("`{}` takes nothing more", command->name));
  (this->*command->run)(arguments);
}

Completions Shell::complete(std::string_view before_cursor) const {
  const std::string line(before_cursor.substr(std::min(before_cursor.find_first_not_of(' '), before_cursor.size())));
  const std::string first = line.substr(0, line.find(' '));
  const auto command = std::ranges::find(commands(), first, &Command::name);
  Takes takes = command != commands().end() ? command->takes : (first == "import" ? Takes::Grammars : Takes::Symbols);
  if (first == line || (takes == Takes::Commands && std::ranges::count(line, ' ') > 1)) takes = Takes::Symbols;
  const bool path = takes == Takes::Paths || takes == Takes::Grammars;
  const bool in_quotes = path && std::ranges::count(line, '"') % 2 == 1;
  Completions found{before_cursor.find_last_of(in_quotes ? "\"" : (path ? " =" : " =<(,!")) + 1};
  const std::string start(before_cursor.substr(found.start));

  std::vector<std::string>& words = found.words;
  const auto add = [&](const auto& more, std::string_view ending = "") {
    for (const auto& word : more) words.push_back(fmt::format("{}{}", word, ending));
  };
  if (first == line || takes == Takes::Commands) add(command_names(), " ");
  if (first == line) add(keywords, " ");
  if (takes == Takes::Symbols || takes == Takes::Pictures || first == "evidence") add(symbol_names());
  if (takes == Takes::Pictures) add(std::array{"parse", "image"});
  if (takes == Takes::Stages) add(std::array{"syntax", "grammar", "model", "schedule", "ir", "llvm", "asm"});
  if (takes == Takes::Grammars) add(standard_grammars());
  if (path) add_paths(words, start);
  if (const auto& grammar = bench_.setup().grammar; grammar && takes == Takes::Constants)
    for (const sg::Constant& constant : grammar->constants) words.push_back(constant.name);
  std::erase_if(words, [&](const std::string& word) { return !word.starts_with(start); });
  std::ranges::sort(words);
  return found;
}

void Shell::help(Text name) {
  const std::vector<std::string> names = command_names();
  if (!name.empty() && std::ranges::count(names, name) == 0)
    throw UsageError(fmt::format("there is no command {}; {}", quote(name), did_you_mean(name, names, "see `help`")));
  if (name.empty()) console_.print("Type declarations and rules as in a .sg file, each ending with `;`, or a command:");
  for (const Command& command : commands())
    if (name.empty() || command.name == name)
      console_.print(fmt::format("  {:<33} {}", fmt::format("{} {}", command.name, command.arguments), command.help));
}

void Shell::time(Text entry) {
  const Command* inner = split(entry).command;
  if (entry.empty() || (inner != nullptr && inner->run == &Shell::time))
    throw UsageError("give something to time, as in `time infer`");
  const Stopwatch stopwatch;
  run(entry);
  console_.print(fmt::format("Took {:.1f} ms", stopwatch.ms()));
}

void Shell::quit(Text /*nothing*/) { has_quit_ = true; }

}  // namespace sgc
