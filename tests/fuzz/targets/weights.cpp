#include "compiler/check/load.h"
#include "compiler/sgc/checkpoint_file.h"
#include "tests/fuzz/targets/target.h"

namespace sg::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr const char* fingerprint = "0123";

std::shared_ptr<const Model> trained_model() {
  return resolve(sgc::parse_grammar(R"(
    symbol INK, SPOT, EYE: (x, y) root 1e-4;
    symbol NOSE, HEAD: (x, y) step 2 root 1e-4;
    observe INK ~ filters(scales = (0.8, 1.6, 3)) from "input";
    observe SPOT ~ histogram from "input";
    observe EYE ~ templates(size = (3, 2), components = 1) from "input";
    observe HEAD ~ weberized(cells = (2, 1), cell = 2, filters = "grey", surround = 1) from "input";
    observe NOSE ~ hog(cells = 1, cell = 4) from "input";
  )"));
}

Seeds weights_seeds() {
  const WeightsFile spot{{"SPOT", {"histogram", {{"range", {0, 256}}, {"on", {0.25, 0.75}}, {"off", {0.5, 0.5}}}}}};
  Weights nose = parse_weights(contents(SG_SOURCE_DIR "/stdlib/faces.weights")).at("NOSE");
  std::vector<double>& window = nose.tables["window"];
  nose.tables["filter"].resize(nose.tables["filter"].size() / static_cast<std::size_t>(window[0] * window[1]));
  window = {1, 1, 4};
  const std::vector<double> pattern{0.5, -0.5, 0.1, 0.2, -0.3, 0};
  const Weights eye{"templates",
                    {{"recipe", {3, 2, 1, 0, 0, 6, 1}},
                     {"counts", {1}},
                     {"mask", std::vector<double>(6, 1)},
                     {"templates", pattern},
                     {"appearances", pattern},
                     {"densities", {1, 8, 2, 0, 0.3, 5}},
                     {"texture", std::vector<double>(9, 1)},
                     {"exposure", {128, 30}}}};
  const Weights head{"weberized",
                     {{"window", {2, 1, 2, 1, 1, 0}},
                      {"freedom", {8}},
                      {"statistics", {0}},
                      {"means", {2}},
                      {"template grey", {70000, -70000}},
                      {"reach", {1, 0}},
                      {"covariance", {20000, 100000, 20000}}}};
  return {format_weights({{"EYE", eye}}),
          format_weights({{"HEAD", head}}),
          contents(SG_SOURCE_DIR "/stdlib/cracks.weights"),
          format_weights(spot),
          format_weights({{"NOSE", nose}}),
          sgc::format_checkpoint({{0.5, 1e-4}, spot, {{-3, 0.1}}}, fingerprint)};
}

void use(const std::shared_ptr<const Model>& model, const WeightsFile& weights) {
  require(parse_weights(format_weights(weights)) == weights, "weights read back as they were written");
  const WeightsSource source = [&](const fs::path&) { return weights; };
  const Observer observer(model, built_in_data_models(), source);
  Image image{{.size = {8, 8, 1}}, std::vector<float>(64)};
  for (std::size_t i = 0; i < image.values.size(); i++) image.values[i] = static_cast<float>(i * 37 % 256);
  FeatureCache features(image.view());
  for (int plane = 0; plane < std::ssize(model->planes); plane++) {
    if (!observer.observes(plane)) continue;
    std::vector<float> log_ratios(grid_of(model->planes[plane], image.layout.extent()).count());
    observer.score(features, plane, log_ratios);
    (void)observer.draw(image.layout, std::array{Brick{plane, 0}}, 1);
  }
}

}  // namespace

Target weights_target(const fs::path& folder) {
  return {weights_seeds(), [folder, model = trained_model()](std::string_view bytes) {
            if (bytes.find("sg-checkpoint") == std::string_view::npos) return use(model, parse_weights(bytes));
            if (const auto checkpoint = sgc::read_checkpoint(written(folder / "input", bytes), fingerprint))
              use(model, checkpoint->weights);
          }};
}

}  // namespace sg::fuzz
