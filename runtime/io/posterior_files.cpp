#include "runtime/io/posterior_files.h"

#include "runtime/io/pictures/overlay.h"
#include "runtime/io/pictures/views.h"
#include "runtime/io/png.h"
#include "runtime/io/symbol_arrays.h"

namespace sg {
namespace {

using Marginals = std::function<std::span<const float>(int plane)>;

Picture symbol_picture(const Model& model, int symbol, const Marginals& marginal, const ImageLayout& layout) {
  if (model.grammar->symbols[symbol].axes > 0) {
    const PositionMap map = any_plane_on(model, symbol, layout.extent(), marginal);
    return probability_picture(map.grid, map.values, layout);
  }
  std::vector<float> probabilities;
  for (int i = 0; i < model.symbols[symbol].count; i++)
    probabilities.push_back(marginal(model.symbols[symbol].first + i)[0]);
  return bar_picture(model, symbol, probabilities);
}

void do_both(const ParallelFor& parallel_for, const std::function<void()>& one, const std::function<void()>& other) {
  parallel_for(2, [&](std::size_t job) { (job == 0 ? one : other)(); });
}

}  // namespace

std::vector<Object> write_posterior(const StagedFolder& folder, const Session& session, const ImageView& image,
                                    const ParseOptions& parse_options, const RunReport& report,
                                    const ParallelFor& parallel_for) {
  const Model& model = session.model();
  // A session is for one thread at a time, so only the parse uses it from here on.
  std::vector<std::span<const float>> planes(model.planes.size());
  for (int plane = 0; plane < std::ssize(planes); plane++) planes[plane] = session.marginal(plane);
  const Marginals marginal = [&](int plane) { return planes[plane]; };

  const auto write_symbols = [&] {
    for (int symbol = 0; symbol < std::ssize(model.symbols); symbol++) {
      const std::string& name = model.grammar->symbols[symbol].name;
      write_symbol(folder.file(name), model, symbol, image.layout.extent(), marginal);
      write_png(folder.file(name + ".png"), symbol_picture(model, symbol, marginal, image.layout));
    }
    write_summary(folder.file("summary.json"), report);
  };
  std::vector<Object> objects;
  const auto write_parse = [&] {
    objects = session.parse(parse_options);
    const char* overlay = overlay_name(*model.grammar);
    do_both(
        parallel_for, [&] { write_png(folder.file(overlay), overlay_picture(model, image, objects)); },
        [&] { write_objects(folder.file("objects.json"), model, objects); });
  };
  do_both(parallel_for, write_parse, write_symbols);
  return objects;
}

}  // namespace sg
