#include "runtime/turing/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "runtime/support/stopwatch.h"
#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

constexpr int tick_ms = 50;
constexpr int grace_ms = 1000;
constexpr const char* blanks = " \t\r\n";

bool is_ready(int descriptor, short event, int wait_ms) {
  pollfd wanted{descriptor, event, 0};
  return poll(&wanted, 1, wait_ms) > 0;
}

}  // namespace

void LineReader::fill(int wait_ms) {
  if (ended_ || !is_ready(descriptor_, POLLIN, wait_ms)) return;
  std::array<char, 4096> bytes{};
  const ssize_t count = read(descriptor_, bytes.data(), bytes.size());
  if (count > 0) buffer_.append(bytes.data(), count);
  ended_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
}

std::optional<std::string> LineReader::next(const Waiting& waiting) {
  for (bool first = true;; first = false) {
    buffer_.erase(0, buffer_.find_first_not_of(blanks));
    if (const std::size_t end = buffer_.find('\n'); end != std::string::npos || (ended_ && !buffer_.empty())) {
      std::string line = buffer_.substr(0, end);
      buffer_.erase(0, line.size());
      return line;
    }
    if (ended_) return std::nullopt;
    if (buffer_.size() > longest_)
      throw Error(fmt::format("printed a line of more than {} bytes, starting {}", longest_, shown(buffer_)));
    if (!first) waiting();
    fill(tick_ms);
  }
}

std::string LineReader::surplus() {
  fill(0);
  buffer_.erase(0, buffer_.find_first_not_of(blanks));
  return buffer_.substr(0, buffer_.find('\n'));
}

Process::Pipe::Pipe() {
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error(std::generic_category().message(errno));
}

Process::Pipe::~Pipe() {
  close(0);
  close(1);
}

void Process::Pipe::close(int end) {
  if (ends[end] >= 0) ::close(std::exchange(ends[end], -1));
}

Process::Process(const std::vector<std::string>& command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input_.ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_.ends[1], STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&id_, command.at(0).c_str(), &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    const bool joined = command.size() == 1 && command[0].find(' ') != std::string::npos;
    throw Error(fmt::format("cannot start {}: {}{}", shown(command[0]), std::generic_category().message(error),
                            joined ? "; give the program and its arguments as separate words" : ""));
  }
  // The input's other end stays open here, so that writing to a program that has died raises no SIGPIPE.
  output_.close(1);
  fcntl(input_.ends[1], F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  // The leader is reaped last, so its number cannot have passed to another group.
  kill(-id_, SIGTERM);
  static_cast<void>(ending(grace_ms));
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);  // It may have left its group.
  waitpid(id_, nullptr, 0);
}

void Process::write(std::string_view bytes, const Waiting& waiting) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(input_.ends[1], bytes.data(), bytes.size());
    if (count > 0) bytes.remove_prefix(count);
    if (count <= 0 && !is_ready(input_.ends[1], POLLOUT, tick_ms)) waiting();
  }
}

void Process::close_input() { input_.close(1); }

std::optional<std::string> Process::ending(int wait_ms) const {
  for (const Stopwatch stopwatch;; poll(nullptr, 0, 2)) {
    siginfo_t status{};
    if (waitid(P_PID, id_, &status, WEXITED | WNOHANG | WNOWAIT) != 0) return "ended";
    if (status.si_pid != 0)
      return status.si_code == CLD_EXITED
                 ? fmt::format("exited with status {}", status.si_status)
                 : fmt::format("died of signal {} ({})", status.si_status, strsignal(status.si_status));
    if (stopwatch.ms() >= wait_ms) return std::nullopt;
  }
}

}  // namespace sg::turing
