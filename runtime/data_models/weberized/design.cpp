#include "runtime/data_models/weberized/design.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "runtime/data_models/weberized/whitener.h"
#include "runtime/data_models/windows/sightings.h"
#include "runtime/grammar/pose.h"

namespace sg::weberized {
namespace {

using Range = Arguments::Range;

constexpr int most_looks = 256;

/// Whether the argument is the second word. The first is the default.
bool is_second(Arguments& arguments, std::string_view name, std::string_view first, std::string_view second) {
  const std::string word = arguments.word(name);
  if (arguments.has(name) && word != first && word != second)
    arguments.refuse(name, fmt::format("`{}` must be {} or {}", name, first, second),
                     fmt::format("write `{} = \"{}\"`", name, second));
  return word == second;
}

/// Those that say what the templates are, and so cannot depend on a brick's attributes.
void read_fixed_numbers(Arguments& arguments, Design& design) {
  const auto [columns, rows] = windows::cells_of(arguments);
  design.shape = {columns, rows};
  design.recipe = {bank_of(arguments), static_cast<int>(arguments.number("surround", Range::Count, 4))};
  design.statistic_a_filter = is_second(arguments, "statistics", "summed", "per_filter");
  design.heavy_tails = !is_second(arguments, "null", "student", "gaussian");
  design.ridge = arguments.number("ridge", Range::NonNegative, 0.1);
  design.strength = arguments.number("strength", Range::NonNegative, 1);
  if (design.recipe.surround > Level::reach)
    arguments.refuse("surround", fmt::format("`surround` must be at most {} cells", Level::reach),
                     "use a larger `cell`");
  if (design.strength > 100) arguments.refuse("strength", "`strength` must be at most 100", "1 is what was measured");
  const auto weights = design.shape.cells() * std::ssize(design.recipe.bank);
  if (!design.statistic_a_filter && weights > Whitener::most_weights)
    arguments.refuse("cells",
                     fmt::format("the cells times the filters are {}, and at most {} can be summed", weights,
                                 Whitener::most_weights),
                     "use fewer and larger cells, or `statistics = \"per_filter\"`");
}

void find_look(Arguments& arguments, Design& design) {
  const Model& model = arguments.model();
  const Plane& plane = model.planes[arguments.plane()];
  std::set<Attribute::Kind> in_frame{Attribute::Kind::Scale, Attribute::Kind::Angle, Attribute::Kind::Mirror};
  for (std::size_t i = 0; i < plane.values.size(); i++) {
    if (in_frame.erase(model.grammar->symbols[plane.symbol].attributes[i].kind) > 0) continue;
    const auto count = static_cast<int>(model.symbols[plane.symbol].values[i].size());
    design.look = (design.look * count) + plane.values[i];
    design.looks *= count;
  }
  if (design.looks > most_looks)
    arguments.refuse("",
                     fmt::format("`weberized` would need {} templates, and {} is the most", design.looks, most_looks),
                     "give the symbol fewer values of attributes other than a scale, an angle and a mirror");
  if (plane.axes != 2)
    arguments.refuse("", "`weberized` needs a symbol with the axes x and y",
                     "give its pose those two, or use `filters`");
}

}  // namespace

Design::Design(Arguments& arguments) {
  read_fixed_numbers(arguments, *this);
  find_look(arguments, *this);
  windows::mirror_symbol(arguments);
  const Frame frame = frame_of(arguments.model(), arguments.plane());
  placement = {arguments.number("cell", Range::Positive), frame.angle, frame.mirrored};
  relative_cell = placement.pitch / frame.scale;
  if (arguments.has("prune"))
    prune = static_cast<float>(std::clamp(arguments.number("prune", Range::Finite), -1e9, 1e9));
  trust = arguments.number("trust", Range::NonNegative, 1);
  if (trust > 1) arguments.refuse("trust", "`trust` must be at most 1", "it is a share");
  overlap = arguments.number("overlap", Range::NonNegative, 0.6);
  ceiling = static_cast<float>(arguments.number("ceiling", Range::Positive, std::numeric_limits<double>::infinity()));
  sharpness = static_cast<float>(arguments.number("sharpness", Range::Positive, 1));
  gain = static_cast<float>(arguments.number("gain", Range::Finite, 1));
  bias = static_cast<float>(arguments.number("bias", Range::Finite, 0));
}

}  // namespace sg::weberized
