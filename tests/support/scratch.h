#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

#include "runtime/support/error.h"

namespace sg::testing {

/// A new folder that goes away with the test.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "sg-test-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    folder_ = std::filesystem::canonical(name);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    remove_all(folder_, ignored);
  }

  std::string operator/(const std::string& name) const { return folder_ / name; }

  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view bytes) const {
    create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

  /// What a subfolder holds, hidden entries included: the names in order, separated by spaces.
  [[nodiscard]] std::string list(const std::string& subfolder = "") const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / subfolder))
      names.insert(entry.path().filename());
    std::string text;
    for (const std::string& name : names) text.append(text.empty() ? "" : " ").append(name);
    return text;
  }

 private:
  std::filesystem::path folder_;
};

/// The message of the Error that the work throws; empty if it throws none.
std::string error_of(const auto& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace sg::testing

#define CHECK_MENTIONS(text, part) CHECK(doctest::String(std::string(text).c_str()) == doctest::Contains(part))
#define CHECK_REFUSED(expression, part) CHECK_MENTIONS(sg::testing::error_of([&] { (void)(expression); }), part)
