#pragma once

#include <span>

#include "runtime/io/each_object.h"
#include "runtime/io/picture.h"
#include "runtime/support/image.h"

namespace sg {

/// Objects drawn over their image, or on black if it has no values: parts linked to their parents, curves as chains,
/// and boxes. A volume is seen along z. With fewer than two axes each symbol has a lane, under the signal's plot.
Picture overlay_picture(const Model& model, const ImageView& image, const EachObject& objects);
inline Picture overlay_picture(const Model& model, const ImageView& image, std::span<const Object> objects) {
  return overlay_picture(model, image, each_of(objects));
}

/// The name of its file, which no symbol's picture has.
const char* overlay_name(const Grammar& grammar);

}  // namespace sg
