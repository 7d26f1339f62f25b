// usage: sg_bench_faces IMAGES LABELS [COUNT [GRAMMAR]]
// Times std.faces and dlib from grey pixels to parts, on images of one size with one labelled face each.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ranges>

#include "compiler/api/read_weights.h"
#include "compiler/check/load.h"
#include "compiler/codegen/jit.h"
#include "runtime/grammar/pose.h"
#include "runtime/io/evidence.h"
#include "runtime/io/ground_truth.h"
#include "runtime/scenes/session.h"
#include "tests/bench/faces/rival.h"

namespace sg::bench {
namespace {

/// A face whose parts are further off than this on average is another face.
constexpr double same_face = 15;

struct Case {
  std::vector<float> grey;
  Parts truth{};
};

/// Its place among Parts, or their number for any other symbol.
std::size_t part_of(const Model& model, int symbol) {
  constexpr std::array<std::string_view, 4> names{"LEFT_EYE", "RIGHT_EYE", "NOSE", "MOUTH"};
  return std::ranges::find(names, model.grammar->symbols[symbol].name) - names.begin();
}

Finder grammar_finder(const std::string& name, double smallest, const ImageLayout& layout, int threads) {
  const auto model = resolve(sgc::load_grammar(name), {{"smallest", smallest}});
  const auto observer = std::make_shared<Observer>(model, built_in_data_models(), WeightsReader(sgc::read_weights));
  observer->require_ready();
  const ParallelFor pool = thread_pool(threads);
  const auto session = std::make_shared<Session>(model, layout.extent(), sgc::make_jit(), EngineOptions{pool});
  return [=](std::span<const float> grey, int, int) {
    Evidence evidence(*model, layout);
    evidence.add_image(*observer, {layout, grey}, pool);
    for (int plane = 0; const std::span<const float> ratios : evidence.planes()) session->set_evidence(plane++, ratios);
    session->infer();
    std::map<int, Parts> faces;
    const std::vector<Object> objects = session->parse();
    // Of two like parts in one face, the likelier comes last and stays.
    for (const Object& object : objects | std::views::reverse)
      if (object.parent)
        faces[*object.parent].at(part_of(*model, object.symbol)) = {object.position[0], object.position[1]};
    std::vector<Parts> found;
    found.reserve(faces.size());
    for (const auto& [id, parts] : faces) found.push_back(parts);
    return found;
  };
}

void report(std::string_view name, const Finder& find, std::span<const Case> cases, const ImageLayout& layout) {
  std::vector<double> times;
  double errors = 0;
  int found = 0;
  for (const Case& each : cases) {
    const auto start = std::chrono::steady_clock::now();
    const std::vector<Parts> faces = find(each.grey, layout.size[0], layout.size[1]);
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    double least = same_face;
    for (const Parts& parts : faces) {
      double sum = 0;
      for (std::size_t i = 0; i < parts.size(); i++)
        sum += std::hypot(parts[i][0] - each.truth[i][0], parts[i][1] - each.truth[i][1]);
      least = std::min(least, sum / static_cast<double>(parts.size()));
    }
    found += least < same_face ? 1 : 0;
    errors += least < same_face ? least : 0;
  }
  std::ranges::sort(times);
  fmt::print("{:<34}{:>10.1f}{:>8}{:>10.2f}\n", name, times[times.size() / 2], found, errors / found);
}

void run(std::span<char*> arguments) {
  if (arguments.size() < 3) throw Error("usage: sg_bench_faces IMAGES LABELS [COUNT [GRAMMAR]]");
  const std::string name = arguments.size() > 4 ? arguments[4] : "std.faces";
  const auto model = resolve(sgc::load_grammar(name));
  const Dataset dataset = open_dataset(*model, {.images = {arguments[1]}, .labels = {arguments[2]}}, {}).dataset;
  const ImageLayout layout{.size = dataset.entries.at(0).layout.size};
  std::vector<Case> cases(dataset.entries.size());
  if (arguments.size() > 3) cases.resize(std::clamp<std::size_t>(std::stoul(arguments[3]), 1, cases.size()));
  for (std::size_t i = 0; i < cases.size(); i++) {
    const Example example = dataset.load(i);
    if (example.image.layout.size != layout.size) throw Error(dataset.entries[i].name + " has another size");
    FeatureCache features(example.image.view());
    cases[i].grey.assign(features.intensity().begin(), features.intensity().end());
    for (const Label& label : dataset.entries[i].labels)
      if (const std::size_t part = part_of(*model, label.symbol); part < cases[i].truth.size())
        cases[i].truth[part] = {label.position[0], label.position[1]};
  }
  fmt::print("{:<34}{:>10}{:>8}{:>10}\n", fmt::format("{} images", cases.size()), "median ms", "found", "error px");
  for (const int smallest : {80, 48, 32})
    for (const int threads : {1, 2})
      report(fmt::format("sgc from {} px, {} thread(s)", smallest, threads),
             grammar_finder(name, smallest, layout, threads), cases, layout);
  report("dlib from 80 px, 1 thread", dlib_finder(false), cases, layout);
  report("dlib from 40 px, 1 thread", dlib_finder(true), cases, layout);
}

}  // namespace
}  // namespace sg::bench

int main(int count, char** arguments) try {
  sg::bench::run({arguments, static_cast<std::size_t>(count)});
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
