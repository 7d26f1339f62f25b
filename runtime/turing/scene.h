#pragma once

#include <compare>
#include <string>
#include <vector>

#include "runtime/turing/vocabulary.h"

namespace sg::turing {

inline constexpr int max_scene_objects = 10'000;
inline constexpr double max_pixels = 1e9;  ///< Of a coordinate.

/// The image that a scene or a test is about.
struct Photo {
  std::string name;
  std::string group;  ///< Images of one group, such as the frames of a video, are alike.
  std::string path;   ///< Empty if there is no file.
  double width = 0;
  double height = 0;
};

/// All that is true of an image, in a vocabulary's terms.
struct AnnotatedScene {
  struct Thing {
    int type = 0;
    Box box;
    bool crowd = false;  ///< Any number of objects, anywhere in the box.
    TermSet attributes;
    TermSet unknown;  ///< Attributes that it may or may not have.
  };
  struct Relation {
    int subject = 0;
    int relationship = 0;
    int object = 0;
    auto operator<=>(const Relation&) const = default;
  };
  Photo photo;
  std::vector<Thing> things;
  std::vector<Relation> relations;  ///< Sorted. A symmetric one is here both ways round.

  /// Adds a relation if the vocabulary allows it between these things. Call sort_relations() after the last.
  void relate(const Vocabulary& vocabulary, const Relation& relation);
  void sort_relations();
};

/// A box given by its edges in pixels. One without a size is a point, and counts as one pixel.
Box box_in(const Photo& photo, const std::array<double, 4>& edges);
/// The edges of a box given by its centre, where (0, 0) is the centre of the first pixel.
std::array<double, 4> edges_about(double x, double y, double width, double height);

/// One line of annotations that reads back as the same scene.
std::string scene_line(const Vocabulary& vocabulary, const AnnotatedScene& scene);

}  // namespace sg::turing
