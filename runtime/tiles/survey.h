#pragma once

#include "runtime/io/image_source.h"
#include "runtime/tiles/plan.h"
#include "runtime/tiles/tiled_inference.h"

namespace sg::tiles {

/// What one pass over the whole image finds before any inference. It also shows that the file is whole.
struct Survey {
  Image reduced;                                 ///< Means of square blocks; on the first rank.
  std::map<std::string, Statistics> statistics;  ///< As in Piece.
};

/// Every rank must call it.
Survey survey_image(ImageSource& image, const TiledJob& job, const TiledOptions& options, const Budget& budget);

/// The least whole factor along each axis that makes a picture of at most so many values, and not too long to look at.
int reduction(const Area::Point& size, double values);
Area reduced(Area area, int factor);
ImageLayout reduced(ImageLayout layout, int factor);

/// Calls take(index in the reduced area, values) for each run of a row that falls into one reduced point.
void for_each_run(const Area& part, const Area& area, std::span<const float> values, int factor,
                  const Area& reduced_area, const auto& take) {
  part.for_each_row([&](const Area::Point& at) {
    std::span<const float> row = values.subspan(area.index(at), part.length(0));
    std::int64_t to = reduced_area.index({at[0] / factor, at[1] / factor, at[2] / factor});
    for (std::size_t length = factor - (at[0] % factor); !row.empty(); length = factor) {
      length = std::min(length, row.size());
      take(to++, row.first(length));
      row = row.subspan(length);
    }
  });
}

}  // namespace sg::tiles
