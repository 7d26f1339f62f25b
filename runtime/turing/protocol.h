#pragma once

#include <iosfwd>

#include "runtime/turing/process.h"
#include "runtime/turing/respondent.h"

/// Both ends of a test by JSON lines.
namespace sg::turing {

/// Reads `{"answer": true}`, where "yes" and "no" also do, and a `number` must be the question's. Throws Error.
bool parse_reply(std::string_view line, int number);

/// Another program. Its calls throw an Error whose message goes on from "the respondent".
class Program : public Respondent {
 public:
  /// The first reply may take ten times as long, for the program to start. Throws Error if it cannot.
  Program(const std::vector<std::string>& command, const Vocabulary& vocabulary, double timeout_seconds,
          Waiting waiting);

  void begin(const Photo& photo) override;
  bool answer(const Question& question) override;
  void learn(const Entry& entry) override;
  /// Closes its input, and gives it a moment to leave.
  void finish();

 private:
  /// For one exchange: throws when it has taken too long, or the program has gone.
  [[nodiscard]] Waiting patience() const;
  void refuse_surplus();

  Process process_;
  LineReader reader_;
  double timeout_seconds_;
  Waiting waiting_;
  const Vocabulary& vocabulary_;
  Wording wording_;
  std::string unsent_;
  int number_ = 0;
  bool started_ = false;
};

using MakeRespondent = std::function<std::unique_ptr<Respondent>(const Vocabulary&)>;

/// Speaks for a respondent until the lines end. Throws Error.
void serve_respondent(const std::function<std::optional<std::string>()>& next_line, std::ostream& out,
                      const MakeRespondent& make);

}  // namespace sg::turing
