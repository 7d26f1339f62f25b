#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sg::turing {

/// Called a few times a second while something is awaited. It ends the wait by throwing.
using Waiting = std::function<void()>;

/// The lines that arrive on a file descriptor.
class LineReader {
 public:
  LineReader(int descriptor, std::size_t longest) : descriptor_(descriptor), longest_(longest) {}

  /// The next line that is not blank, or none at the end. Throws Error for one that is too long.
  std::optional<std::string> next(const Waiting& waiting);
  /// What has arrived beyond the last line, unless it is blank. It does not wait.
  std::string surplus();

 private:
  void fill(int wait_ms);

  int descriptor_;
  std::size_t longest_;
  std::string buffer_;
  bool ended_ = false;
};

/// A program with pipes for its standard input and output, in a process group that ends with this object.
class Process {
 public:
  /// No shell reads the words. Throws Error.
  explicit Process(const std::vector<std::string>& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] int output() const { return output_.ends[0]; }
  void write(std::string_view bytes, const Waiting& waiting) const;
  void close_input();
  /// Such as "exited with status 3", or none if it is still running after the wait.
  [[nodiscard]] std::optional<std::string> ending(int wait_ms) const;

 private:
  struct Pipe {
    Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe();
    void close(int end);
    std::array<int, 2> ends{-1, -1};
  };
  Pipe input_, output_;
  pid_t id_ = 0;
};

}  // namespace sg::turing
