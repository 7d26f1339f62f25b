#pragma once

#include <vector>

#include "compiler/sgc/driver.h"
#include "runtime/io/array.h"
#include "tests/support/scratch.h"

namespace sgc::testing {

using Floats = std::vector<float>;
using doctest::Approx;

struct Outcome {
  int status = 0;
  std::string out, err;
};

/// Runs commands in this process, with a scratch folder as the current one.
class Workplace : public sg::testing::Scratch {
 public:
  Workplace() { std::filesystem::current_path(*this / ""); }
  Workplace(const Workplace&) = delete;
  Workplace& operator=(const Workplace&) = delete;
  ~Workplace() { std::filesystem::current_path(previous_); }

  /// The words of `line`, then `more` as they are.
  [[nodiscard]] Outcome sgc(const std::string& line, const std::vector<std::string>& more = {}) const;
  /// Requires success, and returns the standard output.
  std::string done(const std::string& line, const std::vector<std::string>& more = {}) const;
  /// Checks the status and that no file came or went, and returns the standard error.
  [[nodiscard]] std::string refused(int status, const std::string& line,
                                    const std::vector<std::string>& more = {}) const;

  static void save(const std::string& name, const sg::Shape& shape, const Floats& values);
  static Floats load(const std::string& name) { return sg::ArrayFile(name).read(0); }
  static sg::Shape shape(const std::string& name) { return sg::ArrayFile(name).entries()[0].shape; }
  /// The value at a JSON pointer in a file, as JSON text.
  [[nodiscard]] std::string json(const std::string& name, const std::string& pointer) const;
  [[nodiscard]] double number(const std::string& name, const std::string& pointer) const {
    return std::stod(json(name, pointer));
  }

  std::function<bool()> interrupted = [] { return false; };

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
};

}  // namespace sgc::testing
