#pragma once

#include <chrono>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "runtime/grammar/problem.h"
#include "runtime/support/stopwatch.h"

namespace sgc {

/// Everything that a command knows of its user.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool terminal = false;  ///< Whether `err` is one.
  bool colour = false;
  std::function<bool()> interrupted = [] { return false; };

  void print(std::string_view line) const;
  void warn(std::string_view message) const;
  void error(std::string_view message) const;
  void show(std::span<const sg::Problem> problems, std::span<const sg::SourceFile> files) const;
  /// Throws sg::Cancelled after Ctrl-C.
  void stop_if_interrupted() const;
};

using sg::Stopwatch;

/// A line about work that turns out to be long: rewritten in place on a terminal, and now and then in a log.
class Progress {
 public:
  explicit Progress(const Console& console) : console_(console) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Also throws sg::Cancelled after Ctrl-C.
  void update(const std::function<std::string()>& status);

 private:
  const Console& console_;
  Stopwatch stopwatch_;
  double shown_ms_ = 0;
};

/// Such as "1.2 GB" and "1,235,208".
std::string bytes_text(double bytes);
std::string count_text(double count);

}  // namespace sgc
