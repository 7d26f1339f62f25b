#include "runtime/io/posterior_files.h"

#include "runtime/grammar/pose.h"
#include "runtime/io/pictures/overlay.h"
#include "runtime/io/pictures/views.h"
#include "runtime/io/png.h"
#include "runtime/io/symbol_arrays.h"

namespace sg {
namespace {

Picture symbol_picture(const Session& session, int symbol, const ImageLayout& layout) {
  const Model& model = session.model();
  if (model.grammar->symbols[symbol].axes > 0) {
    const PositionMap map = session.at_least_one(symbol);
    return probability_picture(map.grid, map.values, layout);
  }
  std::vector<float> probabilities;
  for (int i = 0; i < model.symbols[symbol].count; i++)
    probabilities.push_back(session.marginal(model.symbols[symbol].first + i)[0]);
  return bar_picture(model, symbol, probabilities);
}

}  // namespace

void write_posterior(const StagedFolder& folder, const Session& session, const ImageView& image,
                     std::span<const Object> objects, const RunReport& report, const ParallelFor& parallel_for) {
  const Model& model = session.model();
  // A session is for one thread at a time, so only the first job reads it.
  const std::array<std::function<void()>, 2> jobs{
      [&] {
        for (int symbol = 0; symbol < std::ssize(model.symbols); symbol++) {
          const std::string& name = model.grammar->symbols[symbol].name;
          write_symbol(folder.file(name), model, symbol, session.extent(),
                       [&](int plane) { return session.marginal(plane); });
          write_png(folder.file(name + ".png"), symbol_picture(session, symbol, image.layout));
        }
      },
      [&] {
        const bool name_taken = find_symbol(*model.grammar, "overlay").has_value();
        write_png(folder.file(name_taken ? "overlay-objects.png" : "overlay.png"),
                  overlay_picture(model, image, objects));
        write_objects(folder.file("objects.json"), model, objects);
        write_summary(folder.file("summary.json"), report);
      }};
  parallel_for(jobs.size(), [&](std::size_t job) { jobs[job](); });
}

}  // namespace sg
