#include <doctest/doctest.h>

#include <cmath>

#include "compiler/check/load.h"
#include "compiler/check/standard_library.h"
#include "runtime/data_models/observer.h"
#include "runtime/io/image_file.h"

namespace sg {
namespace {

/// The log of the mean joint ratio over every pose of a pedestrian. Poses whose body alone has a low ratio add little,
/// so a sample of those stands for them all.
double log_mean_ratio(const std::filesystem::path& folder, const std::string& null) {
  constexpr int sampled = 97;
  std::string source(sgc::load_grammar("std.pedestrians")->files[0].text);
  for (std::size_t at = 0; (at = source.find("cells =", at)) != std::string::npos; at += null.size() + 1)
    source.insert(at, null);
  const auto model = resolve(sgc::parse_grammar(source), {{"largest", 300}});
  const Observer observer(model, built_in_data_models(), parsing([](const std::filesystem::path& path) {
                            return std::string(sgc::standard_weights(path.filename().native()));
                          }));
  double sum = 0;
  double poses = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const Image image = read_image(file.path());
    FeatureCache features(image.view());
    const std::vector<Grid> grids = grids_of(*model, image.layout.extent());
    const std::shared_ptr<const ParseScorer> scorer = observer.scorer(features);
    for (int plane = 0; plane < model->symbols[0].count; plane++) {
      std::vector<float> alone(grids[plane].count());
      observer.score(features, plane, alone);
      std::vector<Proposal> proposals;
      for (std::int64_t i = 0; i < std::ssize(alone); i++)
        if (alone[i] > 0 || i % sampled == 0) proposals.push_back({{{{plane, i}, 1}}});
      scorer->judge(*model, grids, proposals, true, thread_pool());
      for (const Proposal& each : proposals)
        sum += std::exp(*each.score) * (alone[each.poses[0].brick.index] > 0 ? 1 : sampled);
      poses += static_cast<double>(alone.size());
    }
  }
  return std::log(sum / poses);
}

TEST_CASE("on photos without people, the mean joint ratio of std.pedestrians is not far from 1") {
  const std::filesystem::path photos = SG_SOURCE_DIR "/../shared/data/backgrounds/test";
  if (!exists(photos)) {
    MESSAGE("Skipped: there is no ", photos.string());
    return;
  }
  const double student = log_mean_ratio(photos, "");
  const double gaussian = log_mean_ratio(photos, "null = gaussian, ");
  MESSAGE("log of the mean ratio: ", student, ", and with a Gaussian null ", gaussian);
  CHECK(student < 1);
  CHECK(student > -3);
  CHECK(gaussian > student + 1);
}

}  // namespace
}  // namespace sg
