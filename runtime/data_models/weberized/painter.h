#pragma once

#include "runtime/data_models/data_model.h"
#include "runtime/data_models/weberized/look.h"

namespace sg::weberized {

/// Draws grey images. The background is noise with detail at every size. For a brick it draws a statistic, and changes
/// the pixels in the way that the template's mean features ask for, until they have it.
class TexturePainter final : public Painter {
 public:
  /// The design must outlive this. `look` may throw Error.
  TexturePainter(const Design& design, std::function<const Look&()> look) : design_(design), look_(std::move(look)) {}

  [[nodiscard]] int channel() const override { return 0; }
  void paint_background(Image& image, Random& random) const override;
  void paint_brick(Image& image, const Grid& grid, std::int64_t index, Random& random) const override;

 private:
  const Design& design_;
  std::function<const Look&()> look_;
};

}  // namespace sg::weberized
