#include "compiler/sgc/repl/line_editor.h"

#include <fmt/format.h>
#include <histedit.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <filesystem>

#include "grammar-dsl/text.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

constexpr int lines_kept = 1000;
constexpr std::size_t most_shown = 100;

fs::path history_file() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && *state == '/')
    return fs::path(state) / "sg/history";
  const char* home = std::getenv("HOME");
  return home == nullptr ? "" : fs::path(home) / ".local/state/sg/history";
}

/// In whole characters.
std::string common_start(const std::vector<std::string>& words) {
  const auto [first, last] = std::ranges::minmax(words);
  std::size_t length = std::ranges::mismatch(first, last).in1 - first.begin();
  while (length > 0 && is_continuation(first[length])) length--;
  return first.substr(0, length);
}

}  // namespace

struct LineEditor::State {
  Completer complete;
  std::string prompt;
  fs::path file = history_file();
  std::unique_ptr<History, decltype(&history_end)> lines{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor{el_init("sgc", stdin, stdout, stderr), el_end};
  HistEvent event{};

  static State& of(EditLine* editor) {
    void* state = nullptr;
    el_get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }

  static char* prompt_of(EditLine* editor) { return of(editor).prompt.data(); }

  static unsigned char on_tab(EditLine* editor, int /*key*/) {
    const LineInfo* line = el_line(editor);
    const std::string before(line->buffer, line->cursor);
    if (before.find_first_not_of(' ') == std::string::npos && !of(editor).prompt.starts_with("sg"))
      return el_insertstr(editor, "    ") == 0 ? CC_REFRESH : CC_ERROR;  // Pasted text is indented with tabs.
    auto [start, words] = of(editor).complete(before);
    if (words.empty()) return CC_ERROR;
    const std::string more = common_start(words).substr(before.size() - start);
    if (!more.empty()) return el_insertstr(editor, more.c_str()) == 0 ? CC_REFRESH : CC_ERROR;
    if (words.size() == 1) return CC_NORM;
    words.resize(std::min(words.size(), most_shown));
    fmt::print("\n{}\n", fmt::join(words, "  "));
    return CC_REDISPLAY;
  }
};

LineEditor::LineEditor(Completer complete) {
  std::setlocale(LC_CTYPE, "C.UTF-8");  // Grammars are UTF-8, whatever the user's locale is.
  state_ = std::make_unique<State>(std::move(complete));
  EditLine* editor = state_->editor.get();
  history(state_->lines.get(), &state_->event, H_SETSIZE, lines_kept);
  history(state_->lines.get(), &state_->event, H_SETUNIQUE, 1);
  history(state_->lines.get(), &state_->event, H_LOAD, state_->file.c_str());
  std::error_code no_history;
  create_directories(state_->file.parent_path(), no_history);
  el_set(editor, EL_CLIENTDATA, state_.get());
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_PROMPT, State::prompt_of);
  el_set(editor, EL_HIST, history, state_->lines.get());
  el_set(editor, EL_ADDFN, "complete", "Complete a word", State::on_tab);
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_source(editor, nullptr);
}

LineEditor::~LineEditor() = default;

LineEditor::Outcome LineEditor::read(std::string prompt, std::string& line) {
  state_->prompt = std::move(prompt);
  int count = 0;
  const char* typed = el_gets(state_->editor.get(), &count);
  if (typed == nullptr) return count < 0 && errno == EINTR ? Outcome::Interrupted : Outcome::End;
  line = typed;
  if (line.ends_with('\n')) line.pop_back();
  if (line.find_first_not_of(" \t") != std::string::npos) {
    history(state_->lines.get(), &state_->event, H_ENTER, line.c_str());
    history(state_->lines.get(), &state_->event, H_SAVE, state_->file.c_str());
  }
  return Outcome::Line;
}

}  // namespace sgc
