#pragma once

#include <functional>
#include <memory>

#include "runtime/turing/question.h"

namespace sg::turing {

/// A system under test. Its calls may throw Error.
class Respondent {
 public:
  Respondent() = default;
  Respondent(const Respondent&) = delete;
  Respondent& operator=(const Respondent&) = delete;
  virtual ~Respondent() = default;

  virtual void begin(const Photo& photo) = 0;
  virtual bool answer(const Question& question) = 0;
  /// The last question with its correct answer, which is never ambiguous.
  virtual void learn(const Entry& entry) = 0;
};

// What these are given must outlast them.

std::unique_ptr<Respondent> make_coin(std::uint64_t seed);

/// Gives equally likely accounts of what an image holds.
using Accounts = std::function<std::vector<AnnotatedScene>(const Photo&)>;

/// Answers by the accounts' vote, in which one that has been wrong counts for little.
std::unique_ptr<Respondent> make_voter(const Vocabulary& vocabulary, Accounts accounts);

/// The one account of each image that its annotations give.
Accounts accounts_from(std::vector<AnnotatedScene> scenes);

}  // namespace sg::turing
