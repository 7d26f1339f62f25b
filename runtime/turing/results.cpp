#include "runtime/turing/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

constexpr int version = 1;

/// Returns false after a failure, which it notes.
bool attempt(Results& results, const Test& test, int number, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    results.failure =
        fmt::format("at question {} about {}, the respondent {}", number, shown(test.photo.name), error.what());
    return false;
  }
}

Score score_of(const Results& results, std::optional<Kind> kind) {
  Score score{kind ? kind_names[static_cast<int>(*kind)] : "all"};
  std::map<std::string_view, Score> groups;
  for (const Reply& reply : results.replies) {
    if (kind && reply.entry->question.kind != kind) continue;
    for (Score* tally : {&score, &groups[reply.test->photo.group]}) {
      tally->questions++;
      tally->right += reply.is_right() ? 1 : 0;
      tally->yes += reply.entry->answer == Truth::Yes ? 1 : 0;
    }
  }
  if (score.questions == 0) return score;
  const double share = score.share(score.right);
  double count = score.questions;
  double scatter = 0;
  for (const auto& [name, group] : groups) scatter += std::pow(group.right - (share * group.questions), 2);
  if (const auto many = static_cast<double>(groups.size()); many > 1 && share > 0 && share < 1)
    count /= std::max(1.0, scatter * many / (many - 1) / (count * share * (1 - share)));

  constexpr double z = 1.96;
  const double middle = (share + (z * z / 2 / count)) / (1 + (z * z / count));
  const double half = z * std::sqrt((share * (1 - share) / count) + std::pow(z / 2 / count, 2)) / (1 + (z * z / count));
  score.low = std::max(middle - half, 0.0);
  score.high = std::min(middle + half, 1.0);
  return score;
}

}  // namespace

std::size_t count_questions(const Test& test) {
  return test.entries.size() - std::ranges::count(test.entries, Truth::Ambiguous, &Entry::answer);
}

Results administer(const TestSet& set, Respondent& respondent, const std::function<void(const Results&)>& replied) {
  Results results;
  for (const Test& test : set.tests) results.questions += count_questions(test);
  try {
    for (const Test& test : set.tests) {
      Reply reply{&test};
      for (const Entry& entry : test.entries) {
        if (entry.answer == Truth::Ambiguous) continue;
        reply.entry = &entry;
        const auto ask = [&] {
          if (reply.number == 1) respondent.begin(test.photo);
          reply.yes = respondent.answer(entry.question);
        };
        if (!attempt(results, test, ++reply.number, ask)) return results;
        results.replies.push_back(reply);
        if (replied) replied(results);
        if (!attempt(results, test, reply.number, [&] { respondent.learn(entry); })) return results;
      }
    }
  } catch (const Cancelled&) {
    results.failure = "the run was interrupted";
    results.interrupted = true;
  }
  return results;
}

std::vector<Score> scores_of(const Results& results) {
  std::vector<Score> scores;
  for (const Kind kind : {Kind::Existence, Kind::Uniqueness, Kind::Attribute, Kind::Relationship})
    if (const Score score = score_of(results, kind); score.questions > 0) scores.push_back(score);
  scores.push_back(score_of(results, std::nullopt));
  return scores;
}

std::string score_table(const Results& results) {
  std::string text = "Kind          Questions  Score    95% interval  Share of yes";
  for (const Score& score : scores_of(results))
    text += fmt::format("\n{:<12}  {:>9}  {:.3f}  {:.3f} to {:.3f}  {:>12.3f}", score.kind, score.questions,
                        score.share(score.right), score.low, score.high, score.share(score.yes));
  return text;
}

std::string scores_json(const Results& results) {
  Words kinds;
  for (const Score& score : scores_of(results))
    kinds.push_back(fmt::format(
        R"(    "{}": {{"questions": {}, "right": {}, "score": {:.4f}, "low": {:.4f}, "high": {:.4f}, "share_of_yes": {:.4f}}})",
        score.kind, score.questions, score.right, score.share(score.right), score.low, score.high,
        score.share(score.yes)));
  return fmt::format(R"({{
  "format": "sg-turing-scores",
  "version": {},
  "respondent": {},
  "questions": {},
  "answered": {},
  "failure": {},
  "scores": {{
{}
  }}
}}
)",
                     version, json_text(results.respondent), results.questions, results.replies.size(),
                     results.failure.empty() ? "null" : json_text(results.failure), fmt::join(kinds, ",\n"));
}

std::string answers_heading(const std::string& respondent) {
  return fmt::format("{{\"format\":\"sg-turing-answers\",\"version\":{},\"respondent\":{}}}\n", version,
                     json_text(respondent));
}

std::string answer_line(const Reply& reply) {
  return fmt::format("{{\"image\":{},\"number\":{},\"kind\":\"{}\",\"reply\":{},\"answer\":{}}}\n",
                     json_text(reply.test->photo.name), reply.number,
                     kind_names[static_cast<int>(reply.entry->question.kind)], reply.yes,
                     reply.entry->answer == Truth::Yes);
}

}  // namespace sg::turing
