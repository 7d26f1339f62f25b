#include <fmt/format.h>

#include "compiler/sgc/dump/dump.h"
#include "runtime/grammar/pose.h"

namespace sgc {
namespace {

constexpr std::size_t most_listed = 6;

std::string plane_name(const sg::Model& model, int plane) {
  const std::string attributes = sg::describe_attributes(model, plane);
  return model.grammar->symbols[model.planes[plane].symbol].name + (attributes.empty() ? "" : "(" + attributes + ")");
}

/// Alternatives with their probabilities; a long list is shortened.
template <class Item, class Name>
std::string alternatives(const std::vector<Item>& items, const Name& name) {
  if (items.size() == 1 && items[0].probability == 1) return name(items[0]);
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < std::min(items.size(), most_listed); i++)
    parts.push_back(fmt::format("{}: {:.4g}", name(items[i]), items[i].probability));
  if (items.size() > most_listed) parts.push_back(fmt::format("and {} more", items.size() - most_listed));
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::string slot_lines(const sg::Model& model, const std::vector<sg::Slot>& slots, std::string_view indent) {
  std::string result;
  for (const sg::Slot& slot : slots) {
    result += fmt::format("{}child keep {:.6g} absent {:.6g}\n", indent, slot.keep, slot.absent);
    for (const sg::Patch& patch : slot.patches) {
      const int axes = model.planes[patch.targets.at(0).plane].axes;
      const auto offset = [&](const sg::Stencil::Tap& tap) {
        return fmt::format("({})", fmt::join(tap.offset.begin(), tap.offset.begin() + axes, ", "));
      };
      const auto target = [&](const sg::Patch::Target& item) { return plane_name(model, item.plane); };
      result += fmt::format("{}  {} at {}\n", indent, alternatives(patch.targets, target),
                            patch.stencil->anywhere ? "anywhere" : alternatives(patch.stencil->taps, offset));
    }
  }
  return result;
}

}  // namespace

std::string dump_model(const sg::Model& model) {
  std::string result;
  for (std::size_t i = 0; i < model.constants.size(); i++)
    result += fmt::format("{} = {}\n", model.grammar->constants[i].name, model.constants[i]);
  for (int index = 0; index < std::ssize(model.planes); index++) {
    const sg::Plane& plane = model.planes[index];
    result +=
        fmt::format("plane {}: {} step {:.6g} root {:.6g}\n", index, plane_name(model, index), plane.step, plane.root);
    result += slot_lines(model, plane.shared, "  ");
    for (const sg::Expansion& expansion : plane.expansions) {
      result += fmt::format("  rule {}: {:.6g}\n", expansion.rule + 1, expansion.probability);
      result += slot_lines(model, expansion.slots, "    ");
    }
  }
  return result;
}

}  // namespace sgc
