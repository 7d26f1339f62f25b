// The commands that read, change and write the grammar.
#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "compiler/check/load.h"
#include "compiler/check/sources.h"
#include "compiler/sgc/commands.h"
#include "compiler/sgc/option_values.h"
#include "compiler/sgc/repl/saved_files.h"
#include "compiler/sgc/repl/shell.h"
#include "compiler/sgc/workbench/statements.h"
#include "grammar-dsl/parser.h"
#include "runtime/io/file.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

bool is_number(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

/// Another of sgc's commands, as its own command line reads it, for the workbench's grammar.
template <class Options>
Options options_for(const Workbench& bench, const std::string& command, std::vector<std::string> arguments,
                    const Console& console) {
  arguments.insert(arguments.begin(), {command, "GRAMMAR"});
  const Request request = parse_command_line(std::move(arguments));
  if (const auto* help = std::get_if<Message>(&request)) {
    console.out << help->text;
    return {};
  }
  Options options = std::get<Options>(request);
  CommonOptions common = bench.common_options();
  for (const auto& [name, value] : options.common.settings) common.settings[name] = value;
  if (!options.common.spacing.empty()) common.spacing = options.common.spacing;
  options.common = std::move(common);
  return options;
}

}  // namespace

void Shell::edit(std::string text) {
  if (const std::optional<std::string> reason = bench_.edit(std::move(text)))
    return console_.print(fmt::format("Unfinished: {}.{}", *reason,
                                      bench_.setup().grammar ? " The last good grammar stays in use." : ""));
  report();
}

void Shell::require_finished() const {
  const Setup& setup = bench_.setup();
  if (!setup.unfinished()) return;
  sg::resolve(parse_grammar(setup.source.text, setup.source.name), setup.settings);
  throw sg::Error("the grammar is unfinished; change or undo the last edit");
}

void Shell::declare(Text text) {
  if (text.empty()) return;
  comments_ += text + '\n';
  if (lex(text).tokens.size() == 1) return;
  const std::string& source = bench_.setup().source.text;
  edit(source + (source.empty() || source.ends_with('\n') ? "" : "\n") + std::exchange(comments_, ""));
}

void Shell::list(Text word) {
  const std::string& source = bench_.setup().source.text;
  int number = 0;
  for (const sg::SourceSpan& span : statements_in(source)) {
    const std::string statement = source.substr(span.offset, span.length);
    std::string shown = fmt::format("{:3}  ", ++number);
    if (!word.empty() && std::ranges::count(lex(statement).tokens, word, &Token::text) == 0) continue;
    for (const char letter : statement)
      shown.append(letter == '\r' ? 0 : 1, letter).append(letter == '\n' ? 5 : 0, ' ');
    console_.print(shown);
  }
}

void Shell::replace(Text rest) {
  const Lexemes lexemes = lex(rest);
  if (lexemes.tokens.size() < 3) throw UsageError("give a number and a statement, as in `replace 3 A -> <B>;`");
  const int number = parse_count("`replace`", lexemes.tokens[0].text, 1);
  int start = lexemes.tokens[1].span.offset;
  if (!lexemes.comments.empty()) start = std::min(start, lexemes.comments[0].offset);
  edit(with_statement(bench_.setup().source.text, number, rest.substr(start)));
}

void Shell::remove(Text numbers) {
  std::vector<int> chosen;
  for (const std::string& word : words_of(numbers)) chosen.push_back(parse_count("`remove`", word, 1));
  if (chosen.empty()) throw UsageError("give the numbers that `list` shows, as in `remove 3 4`");
  edit(without_statements(bench_.setup().source.text, chosen));
}

void Shell::set(Text rest) {
  if (rest.empty()) {
    const sg::Model& model = bench_.model();
    for (std::size_t i = 0; i < model.constants.size(); i++) {
      const sg::Constant& constant = model.grammar->constants[i];
      console_.print(fmt::format("{} {} = {:g}{}{}", constant.learned ? "param" : "const", constant.name,
                                 model.constants[i], model.in_degrees[i] ? "deg" : "",
                                 bench_.setup().settings.contains(constant.name) ? "  (set)" : ""));
    }
    return;
  }
  std::string setting = rest;
  std::ranges::replace(setting, '\t', ' ');
  if (const std::size_t blank = setting.find(' '); blank != std::string::npos && setting.find('=') == std::string::npos)
    setting[blank] = '=';
  std::erase(setting, ' ');
  const auto [name, value] = parse_setting(setting);
  if (is_number(name)) return edit(with_probability(bench_.setup().source.text, parse_count("`set`", name, 1), value));
  bench_.set(name, value);
  report();
}

void Shell::unset(Text name) {
  bench_.set(one_word(name, "the name of a const or a param"), std::nullopt);
  report();
}

void Shell::undo(Text /*nothing*/) {
  bench_.undo();
  report();
}

void Shell::note_source() {
  const auto& [name, text] = bench_.setup().source;
  if (!bench_.setup().grammar || is_standard_name(name)) return;
  known_files_[fs::weakly_canonical(fs::absolute(name))] = text;
  saved_as_[name] = name;
}

void Shell::load(Text name) {
  bench_.load(one_word(name, "a .sg file, or a standard name such as std.curves"), {});
  note_source();
  report();
}

void Shell::save(Text name) { write(name, false); }

void Shell::overwrite(Text name) { write(name, true); }

void Shell::write(Text name, bool forced) {
  require_finished();
  std::string& saved_as = saved_as_[bench_.setup().source.name];
  const fs::path named = one_word(name.empty() ? saved_as : name, "a file's name, as in `save faces.sg`");
  if (named.extension() != ".sg") throw sg::FileError("write", named, "the name of a grammar's file ends in .sg");
  const fs::path output = weakly_canonical(absolute(named));
  const Texts texts = saved_files(bench_.setup(), bench_.model(), output);
  for (const auto& [file, text] : texts) {
    const fs::path path = output.parent_path() / file;
    if (forced || !exists(path)) continue;
    const std::string& known = known_files_[path];
    const std::string present = sg::read_bytes(path, std::max(std::ssize(known), std::ssize(text)) + 1);
    if (present != known && present != text)
      throw sg::FileError("write", path, "it has contents that would be lost; choose another name, or use `overwrite`");
  }
  std::set<fs::path> imports = source_paths(bench_.loaded().grammar());
  imports.erase(fs::weakly_canonical(fs::absolute(bench_.setup().source.name)));
  write_beside(output, texts, imports);
  for (const auto& [file, text] : texts) {
    known_files_[output.parent_path() / file] = text;
    console_.print("Wrote " + (named.parent_path() / file).string());
  }
  saved_as = named;
}

void Shell::learn(Text rest) {
  require_finished();
  std::vector<std::string> words = words_of(rest);
  if (std::ranges::none_of(words, [](const std::string& word) { return word.starts_with("--device"); }))
    words.insert(words.begin(), "--device=" + bench_.device());
  const auto options = options_for<LearnOptions>(bench_, "learn", std::move(words), console_);
  if (options.output.empty()) return;
  run_command(options, console_);
  sg::Settings held = options.common.settings;
  for (const sg::Constant& constant : bench_.loaded().grammar().constants)
    if (constant.learned) held.erase(constant.name);
  bench_.load(options.output, held);
  note_source();
  report();
}

void Shell::check(Text /*nothing*/) {
  require_finished();
  run_command(CheckOptions{bench_.common_options()}, console_);
}

void Shell::dump(Text stage) {
  run_command(
      options_for<CheckOptions>(bench_, "check", {"--dump=" + one_word(stage, "a stage, such as ir")}, console_),
      console_);
}

}  // namespace sgc
