#include "runtime/turing/protocol.h"

#include <fmt/core.h>

#include <ostream>

#include "runtime/support/stopwatch.h"
#include "runtime/turing/json.h"
#include "runtime/turing/stored.h"

namespace sg::turing {
namespace {

constexpr const char* format = "sg-turing-protocol";
constexpr int version = 1;
constexpr std::size_t longest_reply = 65'536;
constexpr int leaving_ms = 5000;

/// The respondent's side of a conversation.
class Listener {
 public:
  Listener(const Json& start, const MakeRespondent& make)
      : vocabulary_(vocabulary_from(start["vocabulary"])), respondent_(make(vocabulary_)) {}

  void hear(const Json& json, std::ostream& out) {
    const std::string message = json["message"].text();
    if (message == "image") {
      const Photo photo = photo_from(json);
      wording_.emplace(vocabulary_, photo);
      asked_.reset();
      respondent_->begin(photo);
    } else if (message == "question" && wording_ && !asked_) {
      asked_ = wording_->question_from(json);
      out << (respondent_->answer(*asked_) ? R"({"answer":true})" : R"({"answer":false})") << '\n' << std::flush;
    } else if (message == "answer" && asked_) {
      const Entry entry{*std::exchange(asked_, std::nullopt), json["answer"].flag() ? Truth::Yes : Truth::No};
      wording_->add(entry);
      respondent_->learn(entry);
    } else {
      throw Error(fmt::format("the message {} is out of place", shown(message)));
    }
  }

 private:
  Vocabulary vocabulary_;
  std::unique_ptr<Respondent> respondent_;
  std::optional<Wording> wording_;
  std::optional<Question> asked_;
};

}  // namespace

bool parse_reply(std::string_view line, int number) {
  std::string answer;
  std::string given_number;
  try {
    const Json json = Json::parse(line);
    if (json["number"]) given_number = json["number"].word();
    answer = label_of(json["answer"].word());
  } catch (const Error&) {
    answer.clear();
  }
  if (answer != "true" && answer != "false" && answer != "yes" && answer != "no")
    throw Error(fmt::format(R"(printed {}, not {{"answer": true}} or {{"answer": false}})", shown(line)));
  if (!given_number.empty() && given_number != std::to_string(number))
    throw Error(fmt::format("printed {}, which has the number of another question", shown(line)));
  return answer == "true" || answer == "yes";
}

Program::Program(const std::vector<std::string>& command, const Vocabulary& vocabulary, double timeout_seconds,
                 Waiting waiting)
    : process_(command),
      reader_(process_.output(), longest_reply),
      timeout_seconds_(timeout_seconds),
      waiting_(std::move(waiting)),
      vocabulary_(vocabulary),
      wording_(vocabulary, {}),
      unsent_(fmt::format(R"({{"message":"start","format":"{}","version":{},"vocabulary":{}}})"
                          "\n",
                          format, version, vocabulary.json)) {}

void Program::begin(const Photo& photo) {
  wording_ = Wording(vocabulary_, photo);
  number_ = 0;
  unsent_ += fmt::format("{{\"message\":\"image\",{}}}\n", photo_members(photo));
}

bool Program::answer(const Question& question) {
  if (started_) refuse_surplus();
  const Waiting waiting = patience();
  unsent_ += fmt::format("{{\"message\":\"question\",\"number\":{},{}}}\n", ++number_, wording_.members(question));
  process_.write(std::exchange(unsent_, ""), waiting);
  const std::optional<std::string> line = reader_.next(waiting);
  if (!line) throw Error(process_.ending(500).value_or("closed its output"));
  const bool reply = parse_reply(*line, number_);
  refuse_surplus();
  started_ = true;
  return reply;
}

void Program::learn(const Entry& entry) {
  wording_.add(entry);
  const std::string name =
      entry.instantiates() ? ",\"instantiates\":" + json_text(wording_.instances().back().name) : "";
  unsent_ += fmt::format("{{\"message\":\"answer\",\"number\":{},\"answer\":{}{}}}\n", number_,
                         entry.answer == Truth::Yes, name);
}

void Program::finish() {
  process_.write(std::exchange(unsent_, ""), patience());
  process_.close_input();
  for (const Stopwatch stopwatch; stopwatch.ms() < leaving_ms && !process_.ending(50);) waiting_();
}

Waiting Program::patience() const {
  const double seconds = started_ ? timeout_seconds_ : 10 * timeout_seconds_;
  return [this, seconds, stopwatch = Stopwatch(), ending = std::optional<std::string>()]() mutable {
    waiting_();
    // One more look at its output comes first, since it may have replied just before it ended.
    if (ending) throw Error(*ending);
    ending = process_.ending(0);
    if (stopwatch.ms() > 1000 * seconds)
      throw Error(fmt::format("gave no reply within {:g} seconds; does it flush its output?", seconds));
  };
}

void Program::refuse_surplus() {
  if (const std::string more = reader_.surplus(); !more.empty())
    throw Error(fmt::format("printed more than one line for a question, the next being {}", shown(more)));
}

void serve_respondent(const std::function<std::optional<std::string>()>& next_line, std::ostream& out,
                      const MakeRespondent& make) {
  std::optional<Listener> listener;
  while (const std::optional<std::string> line = next_line()) {
    const Json json = Json::parse(*line);
    if (listener) {
      listener->hear(json, out);
      continue;
    }
    json.require_format(format, version, "the first message of `sgc turing run`");
    listener.emplace(json, make);
  }
}

}  // namespace sg::turing
