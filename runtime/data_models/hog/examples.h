#pragma once

#include "runtime/data_models/hog/fit.h"
#include "runtime/data_models/hog/window.h"
#include "runtime/data_models/windows/sightings.h"

namespace sg::hog {

/// Where one symbol is and is not in the training images.
class Truth {
 public:
  /// Throws Error if the labels do not say how large the symbol is.
  Truth(const Training& training, Training::Subject& subject);

  /// One for each different lattice among the symbol's planes.
  [[nodiscard]] const std::vector<Window>& windows() const { return windows_; }
  [[nodiscard]] std::size_t labels() const { return labels_; }
  /// Whether the symbol is absent wherever the entry's labels do not put it.
  [[nodiscard]] bool is_complete(std::size_t entry) const { return entries_[entry].complete; }
  /// Whether a window at this point is far from every label, in position or in size.
  [[nodiscard]] bool is_negative(std::size_t entry, const Window& window, const Point& point) const;

  /// Some views of each label, moved, turned and scaled a little.
  [[nodiscard]] std::vector<Positive> positives(std::size_t entry, const Octaves& image, int views,
                                                Random& random) const;
  [[nodiscard]] std::vector<Cells> random_negatives(std::size_t entry, const Octaves& image, int count,
                                                    Random& random) const;

 private:
  struct Instance {
    Window window;
    Point position{};
  };
  struct Entry {
    std::vector<Instance> own;
    std::vector<Instance> reflected;  ///< The mirror symbol's, seen in a mirror.
    bool complete = false;
  };

  std::vector<Window> windows_;
  std::vector<Entry> entries_;
  std::size_t labels_ = 0;
};

}  // namespace sg::hog
