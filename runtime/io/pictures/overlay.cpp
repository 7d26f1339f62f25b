#include "runtime/io/pictures/overlay.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/grammar/pose.h"
#include "runtime/io/image_file.h"
#include "runtime/io/pictures/views.h"

namespace sg {
namespace {

constexpr int margin = 4;
constexpr int lane_height = 44;
constexpr int marker_diameter = 7;
constexpr int least_width = 240;
constexpr float dimming = 0.6F;

/// Symbols that recur, and what they leave behind, come by the thousand and get no markers.
std::vector<bool> symbols_of_chains(const Grammar& grammar) {
  // Peel off the symbols that nothing left produces; what remains is in a cycle or below one.
  std::vector<int> producers(grammar.symbols.size());
  const auto for_each_child = [&](std::size_t symbol, const auto& visit) {
    for (const Rule& rule : grammar.symbols[symbol].rules)
      for (const Child& child : rule.children) visit(child.symbol);
  };
  for (std::size_t symbol = 0; symbol < producers.size(); symbol++)
    for_each_child(symbol, [&](int child) { producers[child]++; });
  std::vector<std::size_t> peeled;
  for (std::size_t symbol = 0; symbol < producers.size(); symbol++)
    if (producers[symbol] == 0) peeled.push_back(symbol);
  std::vector<bool> chained(producers.size(), true);
  while (!peeled.empty()) {
    const std::size_t symbol = peeled.back();
    peeled.pop_back();
    chained[symbol] = false;
    for_each_child(symbol, [&](int child) {
      if (--producers[child] == 0) peeled.push_back(child);
    });
  }
  return chained;
}

std::vector<std::string> captions(const Grammar& grammar, const EachObject& objects) {
  std::vector<int> counts(grammar.symbols.size());
  objects([&](const Object& object, const Object*) { counts[object.symbol]++; });
  std::vector<std::string> texts;
  for (std::size_t symbol = 0; symbol < counts.size(); symbol++)
    texts.push_back(fmt::format("{} {}", counts[symbol], grammar.symbols[symbol].name));
  return texts;
}

void mark(Canvas& canvas, Point at, int symbol, int thickness) {
  canvas.dot(at, marker_diameter + 2 * thickness, Canvas::grey(0));
  canvas.dot(at, marker_diameter + 2 * (thickness - 1), Canvas::colour(symbol));
}

Picture lanes(const Model& model, const ImageView& image, const EachObject& objects) {
  const std::vector<std::string> texts = captions(*model.grammar, objects);
  const int top = image.values.empty() || position_axes(*model.grammar) == 0 ? 0 : plot_height;
  Canvas canvas(plot_width, top + lane_height * static_cast<int>(texts.size()));
  if (top > 0) plot_signal(canvas, top, image);
  const auto lane = [&](int symbol) { return top + (symbol + 0.6) * lane_height; };
  const double per_unit = plot_width / image.layout.extent()[0];
  const auto place = [&](const Object& object) {
    const SymbolPlanes& planes = model.symbols[object.symbol];
    const double x = model.planes[object.plane].axes > 0
                         ? (object.position[0] + image.layout.spacing[0] / 2) * per_unit
                         : (object.plane - planes.first + 0.5) * plot_width / planes.count;
    return Point{x, lane(object.symbol)};
  };
  for (int symbol = 0; symbol < std::ssize(texts); symbol++)
    canvas.line({0, lane(symbol)}, {plot_width, lane(symbol)}, Canvas::grey(0.2F));
  objects([&](const Object& object, const Object* parent) {
    if (parent != nullptr) canvas.line(place(*parent), place(object), Canvas::grey(0.45F));
  });
  objects([&](const Object& object, const Object*) {
    const Point at = place(object);
    const double reach = object.box ? (*object.box)[0] * per_unit / 2 : 0;
    if (object.box) canvas.box({at.x - reach, at.y - 6}, {at.x + reach, at.y + 6}, Canvas::colour(object.symbol), 1);
    canvas.dot(at, marker_diameter, Canvas::colour(object.symbol));
  });
  for (int symbol = 0; symbol < std::ssize(texts); symbol++)
    canvas.text({margin, lane(symbol) - 20}, texts[symbol], Canvas::colour(symbol));
  return std::move(canvas.picture);
}

/// Small images are enlarged by a whole factor.
double zoom_for(const ImageLayout& layout) {
  constexpr double comfortable = 768;
  const int longest = std::max(layout.size[0], layout.size[1]);
  return longest <= comfortable ? std::floor(comfortable / longest) : reduction_for(layout);
}

/// The dimmed image, with a legend below it.
Canvas backdrop(const ImageView& image, int width, int height, const std::vector<std::string>& legend) {
  const int full_width = std::max(width, least_width);
  std::vector<Point> places;
  Point next{margin, 1.0 * height + margin};
  for (const std::string& text : legend) {
    const auto length = static_cast<double>((text.size() + 3) * Canvas::letter_width);
    if (next.x > margin && next.x + length > full_width) next = {margin, next.y + Canvas::line_height};
    places.push_back(next);
    next.x += length;
  }
  Canvas canvas(full_width, static_cast<int>(next.y) + Canvas::line_height);
  for (int symbol = 0; symbol < std::ssize(legend); symbol++)
    canvas.text(places[symbol], legend[symbol], Canvas::colour(symbol));
  if (image.values.empty()) return canvas;

  const Picture greys = brightness_of(image);
  std::array<Canvas::Ink, 256> dimmed{};
  for (std::size_t level = 0; level < dimmed.size(); level++) dimmed[level] = Canvas::grey(dimming * level / 255);
  std::vector<int> columns(width);
  for (int x = 0; x < width; x++) columns[x] = static_cast<int>(std::int64_t{x} * greys.width / width);
  for (int y = 0; y < height; y++) {
    const auto row = static_cast<int>(std::int64_t{y} * greys.height / height);
    for (int x = 0; x < width; x++) canvas.picture.at(x, y) = dimmed[greys.at(columns[x], row)];
  }
  return canvas;
}

Picture on_image(const Model& model, const ImageView& image, const EachObject& objects) {
  const ImageLayout& layout = image.layout;
  const double zoom = zoom_for(layout);
  const auto width = static_cast<int>(std::ceil(layout.size[0] * zoom));
  const auto height = static_cast<int>(std::ceil(layout.size[1] * zoom));
  Canvas canvas = backdrop(image, width, height, captions(*model.grammar, objects));
  const int thickness = 1 + std::max(width, height) / 2500;
  const auto place = [&](const Object& object, double side = 0) {
    const std::array<double, 2> box = object.box.value_or(std::array<double, 2>{});
    const auto along = [&](int axis) {
      return ((object.position[axis] + side * box[axis]) / layout.spacing[axis] + 0.5) * zoom - 0.5;
    };
    return Point{along(0), along(1)};
  };
  const auto shown = [&](const Object& object) { return model.planes[object.plane].axes >= 2; };
  const auto link = [&](const Object& object, const Object* parent, int line_thickness) {
    const bool linked = parent != nullptr && shown(*parent);
    canvas.line(place(linked ? *parent : object), place(object), Canvas::colour(object.symbol), line_thickness);
  };
  const std::vector<bool> chained = symbols_of_chains(*model.grammar);
  const auto is_trace = [&](const Object& object) {
    return chained[object.symbol] && model.grammar->symbols[object.symbol].rules.empty();
  };

  const int cell = std::clamp(static_cast<int>(zoom), 1, 2 * marker_diameter);
  objects([&](const Object& object, const Object*) {
    if (shown(object) && is_trace(object)) canvas.dot(place(object), cell, Canvas::colour(object.symbol));
  });
  objects([&](const Object& object, const Object* parent) {
    if (shown(object) && !is_trace(object)) link(object, parent, chained[object.symbol] ? (cell + 2) / 3 : thickness);
    if (shown(object) && object.box)
      canvas.box(place(object, -0.5), place(object, 0.5), Canvas::colour(object.symbol), thickness);
  });
  objects([&](const Object& object, const Object*) {
    if (shown(object) && !chained[object.symbol]) mark(canvas, place(object), object.symbol, thickness);
  });
  return std::move(canvas.picture);
}

}  // namespace

Picture overlay_picture(const Model& model, const ImageView& image, const EachObject& objects) {
  return position_axes(*model.grammar) < 2 ? lanes(model, image, objects) : on_image(model, image, objects);
}

const char* overlay_name(const Grammar& grammar) {
  return find_symbol(grammar, "overlay") ? "overlay-objects.png" : "overlay.png";
}

}  // namespace sg
