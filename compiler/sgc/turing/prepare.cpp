#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "compiler/sgc/commands.h"
#include "compiler/sgc/turing/page.h"
#include "compiler/sgc/turing/sources.h"
#include "runtime/support/parallel.h"
#include "runtime/turing/json.h"

namespace sgc {
namespace {

using namespace sg::turing;

constexpr std::size_t tests_at_once = 16;
constexpr double usual_lean = 0.1;  ///< Of the share of yes, from one half.

/// Those that --count leaves, in their order.
template <class Item>
std::vector<Item> some_of(std::vector<Item> items, const TuringScenes& options) {
  if (!options.count || *options.count >= std::ssize(items)) return items;
  std::vector<int> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  Random(options.seed, "images").shuffle(order);
  std::vector<Item> chosen;
  for (std::size_t i = 0; i < items.size(); i++)
    if (order[i] < *options.count) chosen.push_back(std::move(items[i]));
  return chosen;
}

void warn_of_training_scenes(const TrainedEngine& engine, const TestSet& set, const Console& console) {
  std::set<std::string_view> groups;
  for (const AnnotatedScene& scene : engine.scenes) groups.insert(scene.photo.group);
  const auto seen =
      std::ranges::count_if(set.tests, [&](const Test& test) { return groups.contains(test.photo.group); });
  if (seen > 0)
    console.warn(
        fmt::format("the engine was trained on {} of these images, or on their videos, to judge by the names", seen));
}

void print_summary(const TestSet& set, const std::string& file, const Console& console) {
  std::array<int, kind_names.size()> kinds{};
  std::array<int, 3> answers{};
  for (const Test& test : set.tests) {
    for (const Entry& entry : test.entries) {
      answers[static_cast<int>(entry.answer)]++;
      if (entry.answer != Truth::Ambiguous) kinds[static_cast<int>(entry.question.kind)]++;
    }
  }
  const auto [no, yes, ambiguous] = answers;
  Words parts;
  for (std::size_t kind = 0; kind < kinds.size(); kind++)
    parts.push_back(fmt::format("{} {}", kinds[kind], kind_names[kind]));
  console.print(fmt::format("Images: {}. Questions: {}, or {:.1f} for each; {}.", set.tests.size(), no + yes,
                            (no + yes) / static_cast<double>(set.tests.size()), fmt::join(parts, ", ")));
  if (no + yes > 0) {
    const double share = yes / static_cast<double>(no + yes);
    console.print(fmt::format("Share of yes: {:.3f}. Dropped as ambiguous: {}.", share, ambiguous));
    if (const double two_errors = 1 / std::sqrt(no + yes); std::abs(share - 0.5) > usual_lean + two_errors)
      console.warn(fmt::format(
          "always replying {} scores {:.2f}: these scenes or their labels are unlike those that trained the engine",
          yes > no ? "yes" : "no", std::max(share, 1 - share)));
  }
  console.print("The tests are in " + file);
}

/// Why a respondent would not find the regions in the image's file; empty if it would.
std::string misfit_of(const Photo& photo) try {
  if (photo.path.empty()) return "";
  const Photo file = photo_at(photo.path);
  if (file.width == photo.width && file.height == photo.height) return "";
  return fmt::format("{} is {}x{}, but its annotations and so its regions are for {}x{}", photo.path, file.width,
                     file.height, photo.width, photo.height);
} catch (const sg::Error& error) {
  return error.what();
}

int prepare_from_annotations(const TrainedEngine& engine, const TuringPrepareOptions& options, const Console& console) {
  refuse_to_replace_answers(options.output);
  std::vector<AnnotatedScene> scenes = load_annotations(engine.vocabulary, options, console);
  if (const std::size_t all = scenes.size(); !options.images.empty()) {
    std::erase_if(scenes, [](const AnnotatedScene& scene) { return scene.photo.path.empty(); });
    if (scenes.empty()) throw sg::Error("none of the annotated scenes has its image among --images");
    if (scenes.size() < all)
      console.warn(fmt::format("{} of the {} scenes have no image, and are left out", all - scenes.size(), all));
  }
  scenes = some_of(std::move(scenes), options);
  const Population population(engine.vocabulary, engine.scenes);
  TestSet set{engine.vocabulary, options.seed, false, std::vector<Test>(scenes.size())};
  Words misfits(scenes.size());
  {
    const sg::ParallelFor parallel_for = sg::thread_pool();
    Progress progress(console);
    for (std::size_t done = 0; done < scenes.size(); done += tests_at_once) {
      progress.update([&] { return fmt::format("test {} of {}", done + 1, scenes.size()); });
      parallel_for(std::min(tests_at_once, scenes.size() - done), [&](std::size_t i) {
        const AnnotatedScene& scene = scenes[done + i];
        set.tests[done + i] = {scene.photo, interview_scene(population, engine.settings, scene, options.seed)};
        misfits[done + i] = misfit_of(scene.photo);
      });
    }
  }
  console.stop_if_interrupted();
  write_tests(options.output, set);
  std::erase(misfits, "");
  if (!misfits.empty())
    console.warn(fmt::format("{} of the images do not fit their tests; {}", misfits.size(), misfits[0]));
  warn_of_training_scenes(engine, set, console);
  print_summary(set, options.output, console);
  return exit_done;
}

/// Reports those that cannot be read, and leaves them out.
std::vector<Photo> readable_photos(const std::vector<std::filesystem::path>& paths, const Console& console) {
  std::vector<Photo> photos;
  Words faults;
  {
    Progress progress(console);
    for (std::size_t i = 0; i < paths.size(); i++) {
      progress.update([&] { return fmt::format("checking image {} of {}", i + 1, paths.size()); });
      try {
        photos.push_back(photo_at(paths[i]));
      } catch (const sg::Error& error) {
        faults.emplace_back(error.what());
      }
    }
  }
  for (const std::string& fault : faults) console.error(fault);
  return photos;
}

int prepare_with_person(const TrainedEngine& engine, const TuringPrepareOptions& options, const Console& console) {
  const std::vector<std::filesystem::path> paths = some_of(find_photos(options.images), options);
  const std::vector<Photo> photos = readable_photos(paths, console);
  if (photos.empty()) return exit_bad_input;
  Preparation preparation(engine, photos, options.seed, options.output);
  warn_of_training_scenes(engine, preparation.tests(), console);
  http::Site site = preparation_site(preparation);
  site.port = options.port;
  site.ready = [&](const std::string& address) {
    console.print("Open " + address + " in a browser. Each answer is saved at once; Ctrl-C stops.");
  };
  site.should_stop = console.interrupted;
  http::serve(site);
  print_summary(preparation.tests(), options.output, console);
  return photos.size() == paths.size() ? exit_done : exit_bad_input;
}

}  // namespace

int run_command(const TuringPrepareOptions& options, const Console& console) {
  const bool by_person = options.annotations.empty();
  if (by_person && options.images.empty()) throw UsageError("give --images for a person to look at, or --annotations");
  if (by_person && !options.where.empty()) throw UsageError("--where goes with --annotations");
  if (!by_person && options.port != 0) throw UsageError("with --annotations there is no page, and so no --port");
  refuse_to_replace(options.output, options.engine, options);
  const TrainedEngine engine = parse_file(options.engine, parse_engine);
  return (by_person ? prepare_with_person : prepare_from_annotations)(engine, options, console);
}

}  // namespace sgc
