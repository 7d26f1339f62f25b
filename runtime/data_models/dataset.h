#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/grammar/model.h"
#include "runtime/support/image.h"

namespace sg {

/// An object, or a part of one, that is known to be in an image.
struct Label {
  int symbol = 0;
  int object = 0;                            ///< Within one image, an object and its parts share this number.
  std::array<double, 3> position{};          ///< x, y, z in the grammar's units; 0 on an axis that the symbol lacks.
  std::optional<std::array<double, 2>> box;  ///< Width and height.
  /// One for each attribute of the symbol, as in SymbolPlanes::values, though perhaps between two of them.
  std::vector<std::optional<double>> attributes;
  bool operator==(const Label&) const = default;
};

/// The planes that a label may stand for. A given attribute snaps to its nearest value, a box chooses the scale if
/// the symbol has a box, and any other attribute is free.
std::vector<int> planes_of(const Model& model, const Label& label);

/// The large part of one example.
struct Example {
  Image image;
  /// By symbol, one value for each sample of the image: 1 where at least one brick is on, 0 where none is, and NaN
  /// where that is unknown.
  std::map<int, std::vector<float>> masks;
};

/// Images with their ground truth, if any. Only the small parts stay in memory.
struct Dataset {
  struct Entry {
    std::string name;  ///< For messages; a file's path.
    ImageLayout layout;
    std::vector<Label> labels;  ///< A part that is not listed is unobserved, not absent.
  };
  std::vector<Entry> entries;
  std::vector<int> masked;    ///< The symbols that have a mask in every example, ascending.
  std::vector<int> labelled;  ///< The symbols that have a label in any entry, ascending.
  /// Reads an entry anew. Threads may call it at once. Throws Error.
  std::function<Example(std::size_t entry)> load;
};

}  // namespace sg
