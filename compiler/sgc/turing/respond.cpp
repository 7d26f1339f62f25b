#include <fmt/core.h>
#include <unistd.h>

#include "compiler/codegen/jit.h"
#include "compiler/sgc/commands.h"
#include "compiler/sgc/inputs.h"
#include "compiler/sgc/run_options.h"
#include "compiler/sgc/turing/sources.h"
#include "runtime/io/image_file.h"
#include "runtime/turing/guesser.h"
#include "runtime/turing/json.h"
#include "runtime/turing/posterior_accounts.h"
#include "runtime/turing/protocol.h"

namespace sgc {
namespace {

using namespace sg::turing;

constexpr std::size_t longest_message = 4 << 20;

/// Looks at each image through a grammar.
class Beholder {
 public:
  Beholder(const Vocabulary& vocabulary, const TuringRespondOptions& options, const Console& console)
      : options_(options), console_(console), loaded_(options.common), terms_(vocabulary, loaded_.model) {
    loaded_.observer.require_ready();
  }

  std::vector<AnnotatedScene> look(const Photo& photo) {
    if (photo.path.empty())
      throw sg::Error(fmt::format("the test of {} names no image file; prepare it with --images", shown(photo.name)));
    const sg::Image image = sg::read_image(photo.path, {loaded_.axes, loaded_.spacing});
    if (!session_ || session_->extent() != image.layout.extent()) {
      session_.reset();
      session_.emplace(loaded_.model, image.layout.extent(), kernels_, engine_);
    }
    sg::Evidence evidence(*loaded_.model, image.layout);
    evidence.add_image(loaded_.observer, image.view(), engine_.parallel_for);
    hand_evidence(evidence, *session_);
    sg::InferOptions infer = infer_options(options_.run);
    infer.progress = [&](const sg::Summary&) { return !console_.interrupted(); };
    session_->infer(infer);
    return posterior_accounts(terms_, *session_, image.layout, options_.seed);
  }

 private:
  const TuringRespondOptions& options_;
  const Console& console_;
  LoadedGrammar loaded_;
  GrammarTerms terms_;
  sg::EngineOptions engine_ = engine_options(options_.run);
  std::shared_ptr<sg::KernelSource> kernels_ = make_jit();
  std::optional<sg::Session> session_;
};

void check_usage(const TuringRespondOptions& options) {
  const auto require = [&](std::string_view respondent, std::string_view option, bool given) {
    if (given != (options.respondent == respondent))
      throw UsageError(
          fmt::format("the respondent `{}` {} {}", options.respondent, given ? "takes no" : "needs", option));
  };
  require("blind", "--engine", !options.engine.empty());
  require("annotations", "--annotations", !options.annotations.empty());
  require("grammar", "--grammar", !options.common.grammar.empty());
}

}  // namespace

int run_command(const TuringRespondOptions& options, const Console& console) {
  check_usage(options);
  if (isatty(STDIN_FILENO) != 0)
    throw UsageError("a respondent talks to `sgc turing run`: sgc turing run TESTS -o DIR -- sgc turing respond ...");
  TrainedEngine engine;
  const auto make = [&](const Vocabulary& vocabulary) {
    if (options.respondent == "coin") return make_coin(options.seed);
    if (options.respondent == "annotations")
      return make_voter(vocabulary, accounts_from(load_annotations(vocabulary, options, console)));
    if (options.respondent == "grammar")
      return make_voter(vocabulary, [beholder = std::make_shared<Beholder>(vocabulary, options, console)](
                                        const Photo& photo) { return beholder->look(photo); });
    engine = parse_file(options.engine, parse_engine);
    if (engine.vocabulary.json != vocabulary.json)
      throw sg::FileError("use", options.engine, "it has another vocabulary than the tests");
    Progress progress(console);
    GuesserOptions guesser{
        .seed = options.seed, .parallel_for = sg::thread_pool(options.run.threads), .status = status_on(progress)};
    guesser.games = options.games.value_or(guesser.games);
    return train_guesser(engine, guesser);
  };
  LineReader reader(STDIN_FILENO, longest_message);
  try {
    serve_respondent([&] { return reader.next([&] { console.stop_if_interrupted(); }); }, console.out, make);
  } catch (const sg::Cancelled&) {
    return exit_interrupted;  // `run` says what was kept.
  }
  return exit_done;
}

}  // namespace sgc
