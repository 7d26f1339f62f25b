#include "tests/unit/data_models/observed.h"

namespace sg::testing {
namespace {

/// Each error as its id and the source text that it points at.
std::string errors_of(const std::string& source) {
  std::string text;
  try {
    const Observed observed(source);
  } catch (const GrammarError& error) {
    for (const Problem& problem : error.problems)
      text.append(problem.id).append(" at ").append(source, problem.span.offset, problem.span.length).append("; ");
  }
  return text;
}

TEST_CASE("every wrong argument is reported once, at its place") {
  CHECK(errors_of("symbol A: (x, k: 0..5); observe A ~ gaussian(on = dark, off = (1, 2), sigma = 2 - k, mean = 1);") ==
        "unknown-argument at mean = 1; bad-argument at on = dark; bad-argument at off = (1, 2); "
        "bad-argument at sigma = 2 - k; ");
  CHECK(errors_of(signal_with("poisson(1, 2, 0, 7)")) == "unknown-argument at 7; ");
  CHECK(errors_of(signal_with("poisson(1, 2, on = 3)")) == "repeated-argument at on = 3; ");
  CHECK(errors_of(signal_with("logit(channel = 0.5)")) == "bad-argument at channel = 0.5; ");
  CHECK(errors_of(signal_with("histogram(3, on = (1, 2), off = (0, 0, 0))")) ==
        "bad-argument at on = (1, 2); bad-argument at off = (0, 0, 0); ");
  CHECK_REFUSED(Observed(signal_with("gaussian(1, 2)")), "`gaussian` needs the argument `sigma`");
}

TEST_CASE("an unknown model or unusable weights stop only the use of images") {
  const auto obstacle = [](const std::string& data_model, const std::string& weights) {
    const Observed observed(signal_with(data_model), weights);
    CHECK(observed.observer.warnings().size() == 1);
    CHECK(!observed.observer.observes(0));
    CHECK(!observed.observer.draw({}, {}, 0));
    return error_of([&] { observed.observer.require_ready(); });
  };
  const std::string trained = "histogram(8) from \"a.weights\"";
  CHECK_MENTIONS(obstacle("wavelets(cells = (7, 7))", ""), "no data model `wavelets`");
  CHECK_MENTIONS(obstacle("histogram(8)", ""), "names no weights file");
  CHECK_MENTIONS(obstacle(trained, ""), "there is no a.weights");
  CHECK_MENTIONS(Observed(signal_with(trained), "").observer.warnings().at(0).fix, "train it with `sgc learn`");
  CHECK_MENTIONS(obstacle(trained, "{"), "a.weights: it is damaged");
  CHECK_MENTIONS(obstacle(trained, std::string(100'000, '[')), "nested too deeply");
  CHECK_MENTIONS(obstacle(trained, R"({"format": "sg-weights", "version": 2})"), "version 2");
  CHECK_MENTIONS(obstacle(trained, R"({"format": "sg-weights", "version": 1e308})"), "version 1e+308");
  CHECK_MENTIONS(obstacle(trained, format_weights({{"B", {"histogram"}}})), "nothing for A");
  CHECK_MENTIONS(obstacle(trained, format_weights({{"A", {"hog"}}})), "it is for `hog`");
}

/// Scores every brick with the image's sum, which all planes share.
struct Total : DataModel {
  Total(double factor, int& sums) : gain(factor), sums_made(sums) {}
  void score(FeatureCache& features, const Grid& /*grid*/, std::span<float> log_ratios) const override {
    const double sum = features.shared("sum", [&] {
      sums_made++;
      return features.intensity()[0] + features.intensity()[1];
    });
    std::ranges::fill(log_ratios, static_cast<float>(gain * sum));
  }
  double gain;
  int& sums_made;
};

TEST_CASE("a host adds a model, whose planes share a feature") {
  int sums = 0;
  DataModelRegistry registry = built_in_data_models();
  registry["total"] = {{"gain"}, [&](Arguments& arguments) {
                         return std::make_unique<Total>(arguments.number("gain", Arguments::Range::Finite), sums);
                       }};
  const Observed observed("symbol A: (x, k: 1..2); observe A ~ total(k);", "", registry);
  const Floats samples{3, 4};
  FeatureCache features({{.size = {2, 1, 1}}, samples});
  Floats log_ratios(2);
  for (const int plane : {0, 1}) observed.observer.score(features, plane, log_ratios);
  CHECK(log_ratios == Floats{14, 14});
  CHECK(sums == 1);
}

}  // namespace
}  // namespace sg::testing
