#pragma once

#include <functional>
#include <span>

#include "runtime/scenes/objects.h"

namespace sg {

/// Of the parent, which may be null, only the symbol, the plane and the position need be known.
using ObjectVisitor = std::function<void(const Object& object, const Object* parent)>;

/// Goes through a list of objects, which may be too long to hold.
using EachObject = std::function<void(const ObjectVisitor&)>;

inline EachObject each_of(std::span<const Object> objects) {
  return [objects](const ObjectVisitor& visit) {
    for (const Object& object : objects) visit(object, object.parent ? &objects[*object.parent] : nullptr);
  };
}

}  // namespace sg
