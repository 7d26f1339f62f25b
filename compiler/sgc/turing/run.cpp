#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <utility>

#include "compiler/sgc/commands.h"
#include "runtime/io/staged_folder.h"
#include "runtime/turing/json.h"
#include "runtime/turing/protocol.h"
#include "runtime/turing/results.h"

namespace sgc {
namespace {

using namespace sg::turing;
namespace fs = std::filesystem;

constexpr double patient_ms = 20'000;
constexpr const char* answers_name = "answers.jsonl";
constexpr const char* scores_name = "scores.json";
constexpr const char* report_name = "report.html";

/// Puts each reply in the file as it comes. An earlier run's results stay until the first.
class AnswerLog {
 public:
  AnswerLog(const fs::path& folder, std::string respondent)
      : path_(folder / answers_name), respondent_(std::move(respondent)) {}

  void add(const Reply& reply) {
    sg::writing(path_, [&] {
      if (!file_) start();
      file_->write(answer_line(reply));
      if (std::fflush(file_->handle()) != 0) throw sg::Error(std::generic_category().message(errno));
    });
  }

 private:
  void start() {
    std::error_code ignored;
    create_directories(path_.parent_path(), ignored);
    file_ = sg::File::create(path_);
    file_->write(answers_heading(respondent_));
    for (const char* name : {scores_name, report_name}) remove(path_.parent_path() / name, ignored);
  }

  fs::path path_;
  std::string respondent_;
  std::optional<sg::File> file_;
};

void check_tests(const TestSet& set, const TuringRunOptions& options, const Console& console) {
  if (std::ranges::none_of(set.tests, [](const Test& test) { return count_questions(test) > 0; }))
    throw sg::FileError("use", options.tests, "it has no answered questions yet");
  std::error_code missing;
  for (const char* name : {answers_name, scores_name, report_name})
    if (fs::equivalent(options.tests, fs::path(options.output) / name, missing))
      throw sg::FileError("write", options.tests, "it is an input of this run; choose another output folder");
  const auto lost = std::ranges::find_if(
      set.tests, [&](const Test& test) { return !test.photo.path.empty() && !fs::exists(test.photo.path, missing); });
  if (lost != set.tests.end())
    console.warn(fmt::format("some images are not where the tests say, such as {}", json_text(lost->photo.path)));
  const sg::StagedFolder writable(options.output);
}

Results examine(const TestSet& set, const TuringRunOptions& options, const std::string& name, const Console& console) {
  AnswerLog log(options.output, name);
  Progress progress(console);
  bool silent = true;
  Program program(options.command, set.vocabulary, options.timeout, [&, stopwatch = Stopwatch()] {
    console.stop_if_interrupted();
    if (stopwatch.ms() > patient_ms && std::exchange(silent, false))
      console.err << "Waiting for the respondent's first reply. It must flush its output after each line.\n";
  });
  Results results = administer(set, program, [&](const Results& so_far) {
    silent = false;
    log.add(so_far.replies.back());
    progress.update([&] { return fmt::format("question {} of {}", so_far.replies.size(), so_far.questions); });
  });
  results.respondent = name;
  try {
    if (results.failure.empty()) program.finish();
  } catch (const sg::Error& error) {
    if (!console.interrupted()) console.warn(fmt::format("after its last reply, the respondent {}", error.what()));
  }
  return results;
}

}  // namespace

int run_command(const TuringRunOptions& options, const Console& console) {
  const TestSet set = read_tests(options.tests);
  check_tests(set, options, console);
  const Results results = examine(set, options, fmt::to_string(fmt::join(options.command, " ")), console);
  if (!results.replies.empty()) {
    sg::StagedFolder folder(options.output);
    sg::write_text(folder.file(scores_name), scores_json(results));
    sg::write_text(folder.file(report_name), report_page(set.vocabulary, results));
    folder.commit();
    console.print(score_table(results));
    console.print(fmt::format("{} of {} questions were answered. The report is {}", results.replies.size(),
                              results.questions, (fs::path(options.output) / report_name).string()));
  }
  if (results.failure.empty()) return exit_done;
  console.error(results.failure);
  return results.interrupted ? exit_interrupted : exit_bad_input;
}

}  // namespace sgc
