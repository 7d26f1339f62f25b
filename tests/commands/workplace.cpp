#include "tests/commands/workplace.h"

#include <iterator>
#include <nlohmann/json.hpp>

namespace sgc::testing {

Outcome Workplace::sgc(const std::string& line, const std::vector<std::string>& more) const {
  std::istringstream words(line);
  std::vector<std::string> arguments(std::istream_iterator<std::string>(words), {});
  arguments.insert(arguments.end(), more.begin(), more.end());
  std::ostringstream out;
  std::ostringstream err;
  const int status = run(arguments, {.out = out, .err = err, .interrupted = interrupted});
  return {status, out.str(), err.str()};
}

std::string Workplace::done(const std::string& line, const std::vector<std::string>& more) const {
  const Outcome outcome = sgc(line, more);
  INFO(line, "\n", outcome.err);
  REQUIRE(outcome.status == exit_done);
  return outcome.out;
}

std::string Workplace::refused(int status, const std::string& line, const std::vector<std::string>& more) const {
  const std::string before = list();
  const Outcome outcome = sgc(line, more);
  INFO(line, "\n", outcome.err);
  CHECK(outcome.status == status);
  CHECK(list() == before);
  return outcome.err;
}

void Workplace::save(const std::string& name, const sg::Shape& shape, const Floats& values) {
  sg::write_npy(name, {.shape = shape, .pieces = {values}});
}

std::string Workplace::json(const std::string& name, const std::string& pointer) const {
  return nlohmann::json::parse(read(name)).at(nlohmann::json::json_pointer(pointer)).dump();
}

}  // namespace sgc::testing
