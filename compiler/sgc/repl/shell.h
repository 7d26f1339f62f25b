#pragma once

#include "compiler/sgc/repl/line_editor.h"
#include "compiler/sgc/workbench/workbench.h"

namespace sgc {

/// The REPL's language: declarations, which join the grammar, and commands.
class Shell {
 public:
  Shell(const WorkbenchOptions& options, const Console& console, bool colour_pictures);

  /// Whether the lines so far are a declaration that has not reached its semicolon.
  [[nodiscard]] bool awaits_more(const std::string& entry) const;
  /// Throws whatever goes wrong.
  void run(const std::string& entry);
  [[nodiscard]] Completions complete(std::string_view before_cursor) const;
  [[nodiscard]] bool has_quit() const { return has_quit_; }
  /// Throws the errors of a source that is unfinished.
  void require_finished() const;

 private:
  using Text = const std::string&;
  enum class Takes { Nothing, Symbols, Constants, Paths, Grammars, Stages, Pictures, Commands };
  struct Command {
    std::string_view name, arguments, help;
    Takes takes;
    void (Shell::*run)(Text);
  };
  struct Entry {
    const Command* command = nullptr;  ///< None for a declaration.
    std::string rest;
  };
  static std::span<const Command> commands();
  static std::vector<std::string> command_names();
  [[nodiscard]] Entry split(const std::string& entry) const;
  [[nodiscard]] std::vector<std::string> symbol_names() const;

  // In edit_commands.cpp.
  void declare(Text text), list(Text word), replace(Text rest), remove(Text numbers), undo(Text), load(Text name);
  void save(Text name), overwrite(Text name), set(Text rest), unset(Text name), learn(Text rest), check(Text),
      dump(Text stage);
  void edit(std::string text);
  void write(Text name, bool forced);
  void note_source();

  // In scene_commands.cpp.
  void image(Text name), size(Text rest), evidence(Text rest), given(Text poses), retract(Text poses), ask(Text poses);
  void why(Text pose), infer(Text), objects(Text symbol), show(Text names), watch(Text names), sample(Text seed);
  /// After a change.
  void report();
  void print_summary();
  void draw(Text name);

  // In shell.cpp.
  void help(Text name), time(Text entry), quit(Text);

  const Console& console_;
  bool colour_pictures_;
  Workbench bench_;
  std::string comments_;  ///< Lines of them, for the next declaration.
  std::vector<std::string> watched_;
  std::optional<Sample> sample_;
  std::uint64_t next_seed_ = 0;
  std::map<std::filesystem::path, std::string> known_files_;  ///< As last read or written, and so safe to replace.
  std::map<std::string, std::string> saved_as_;               ///< By the name of the source, which undo can bring back.
  bool has_quit_ = false;
};

/// Split at blanks, with double quotes around a word that has any, and ~/ for the home folder.
std::vector<std::string> words_of(const std::string& text);
/// The one word that a command takes. Throws UsageError, asking for `what`.
std::string one_word(const std::string& text, std::string_view what);

}  // namespace sgc
