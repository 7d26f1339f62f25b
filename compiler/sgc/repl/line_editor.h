#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace sgc {

/// What could stand in place of the end of a line.
struct Completions {
  std::size_t start = 0;  ///< Of the word, in bytes.
  std::vector<std::string> words;
};

/// Reads lines from the terminal, with editing, completion, and a history that lasts from one run to the next.
class LineEditor {
 public:
  enum class Outcome { Line, Interrupted, End };
  using Completer = std::function<Completions(std::string_view before_cursor)>;

  explicit LineEditor(Completer complete);
  ~LineEditor();

  Outcome read(std::string prompt, std::string& line);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sgc
