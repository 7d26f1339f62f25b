#include "compiler/sgc/console.h"

#include <fmt/core.h>

#include <array>
#include <ostream>

#include "grammar-dsl/diagnostics.h"

namespace sgc {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

void Console::print(std::string_view line) const { out << line << '\n' << std::flush; }

void Console::warn(std::string_view message) const {
  err << (colour ? "\x1b[1;33mwarning:\x1b[0m " : "warning: ") << message << '\n';
}

void Console::error(std::string_view message) const {
  err << (colour ? "\x1b[1;31merror:\x1b[0m " : "error: ") << message << '\n';
}

void Console::show(std::span<const sg::Problem> problems, std::span<const sg::SourceFile> files) const {
  if (!problems.empty()) err << render(problems, files, colour);
}

void Console::stop_if_interrupted() const {
  if (interrupted()) throw sg::Cancelled();
}

Progress::~Progress() {
  if (console_.terminal && shown_ms_ > 0) console_.err << erase_line << std::flush;
}

void Progress::update(const std::function<std::string()>& status) {
  console_.stop_if_interrupted();
  const double interval_ms = console_.terminal ? 250 : 5000;
  if (stopwatch_.ms() < shown_ms_ + interval_ms) return;
  shown_ms_ = stopwatch_.ms();
  console_.err << (console_.terminal ? erase_line : "") << status() << (console_.terminal ? "" : "\n") << std::flush;
}

std::string bytes_text(double bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); unit++) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit > 0 && bytes < 10 ? 1 : 0, units[unit]);
}

std::string count_text(double count) {
  std::string text = fmt::format("{:.0f}", count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

}  // namespace sgc
