#pragma once

#include <memory>

#include "runtime/data_models/observer.h"
#include "runtime/tiles/cut.h"
#include "runtime/tiles/families.h"

namespace sg::tiles {

/// Families of about the same reach, which share their tiles. Large objects need wide margins but have few bricks, so
/// a grammar with a wide range of scales is cut by scale too. The parse merges poses across scales, so bands overlap.
struct Band {
  enum class Role : std::uint8_t {
    Absent,  ///< The plane has shrunk to one brick that is off.
    Helper,  ///< It only takes part in the parse.
    Fringe,  ///< Its objects count if the band that owns it does not report them.
    Edge,    ///< The band's own, with another band's scales nearby.
    Inner
  };
  std::shared_ptr<const Model> model;
  std::vector<Role> roles;      ///< By plane.
  std::vector<double> periods;  ///< By plane: its family's.
  std::vector<int> planes;      ///< Those that are not absent.
  Family own;                   ///< The largest distances of the families that it owns.

  /// Planes whose data models look at the image in about the same detail, and are run together.
  struct Look {
    std::vector<int> planes;
    double reach = 0;
    int alignment = 1;  ///< Its piece of the image starts at a multiple of this many samples.
    double feature_bytes = 0;
    bool scores_parses = false;  ///< One look has all the planes that do.

    /// The samples that it needs for a window.
    [[nodiscard]] Area samples_for(const Area& window, const ImageLayout& image) const;
  };
  std::vector<Look> looks;
  int halvings = 0;  ///< The image is read at this level.

  Cut cut;
  std::int64_t engine_bytes = 0;  ///< What a tile's engine may take.

  [[nodiscard]] bool owns(int plane) const { return roles[plane] >= Role::Edge; }
  [[nodiscard]] bool has_helpers() const {
    return !std::ranges::all_of(planes, [&](int plane) { return owns(plane); });
  }
};

/// Each plane is owned by one band, within which reaches differ by at most a ratio. Their cuts are yet to be chosen.
/// The observer is null without an image.
std::vector<Band> bands_of(const std::shared_ptr<const Model>& model, std::vector<Family> families,
                           const Observer* observer, const ImageLayout& image, double reach_ratio);

/// Scales within this ratio may be one object's.
constexpr double nearby_scales = 2.01;

inline double ratio_between(double a, double b) { return std::max(a, b) / std::min(a, b); }

}  // namespace sg::tiles
