#pragma once

#include "runtime/turing/respondent.h"
#include "runtime/turing/stored.h"

namespace sg::turing {

struct Reply {
  const Test* test = nullptr;
  const Entry* entry = nullptr;
  int number = 0;  ///< Within its test, from 1, without the ambiguous questions.
  bool yes = false;

  [[nodiscard]] bool is_right() const { return yes == (entry->answer == Truth::Yes); }
};

/// They point into a TestSet.
struct Results {
  std::string respondent;
  std::vector<Reply> replies;
  std::size_t questions = 0;  ///< Of all the tests.
  std::string failure;        ///< Why some have no reply.
  bool interrupted = false;
};

std::size_t count_questions(const Test& test);

/// Asks each question, and gives the correct answer after the reply. An Error or Cancelled from the respondent ends
/// the run, as does Cancelled from `replied`, which sees the results after each reply.
Results administer(const TestSet& set, Respondent& respondent, const std::function<void(const Results&)>& replied = {});

struct Score {
  std::string_view kind;  ///< Or "all".
  int questions = 0;
  int right = 0;
  int yes = 0;  ///< Of the correct answers.
  /// Wilson's 95% interval, widened as far as the replies within a group of images go together.
  double low = 0, high = 1;

  [[nodiscard]] double share(int count) const { return questions > 0 ? static_cast<double>(count) / questions : 0; }
};

/// For each kind that was asked, and then for all.
std::vector<Score> scores_of(const Results& results);

std::string score_table(const Results& results);
std::string scores_json(const Results& results);
/// The lines of answers.jsonl.
std::string answers_heading(const std::string& respondent);
std::string answer_line(const Reply& reply);
/// A page that needs no other file.
std::string report_page(const Vocabulary& vocabulary, const Results& results);

}  // namespace sg::turing
