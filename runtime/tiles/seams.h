#pragma once

#include "runtime/tiles/stored_objects.h"

namespace sg::tiles {

/// An object at a seam, and what joining the tiles makes of it.
struct SeamObject {
  StoredObject stored;
  int tile = 0;
  int index = 0;     ///< In its tile's file.
  int above = -1;    ///< The nearest of its ancestors in this list; its parent, if that is `elsewhere`.
  int twin = -1;     ///< The report in this list that stands for it, if it is a second one.
  bool cut = false;  ///< From its parent, which no tile reports, or which descends from it according to another tile.
  int id = 0;
};

/// Keeps one report of each object, and links objects to their parents in other tiles without closing a circle.
void join_seams(const Model& model, std::span<SeamObject> objects);

}  // namespace sg::tiles
