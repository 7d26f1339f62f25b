#pragma once

#include "tests/oracle/generator/sketch.h"

namespace sg::oracle {

/// One child, on an endless image.
struct IntendedSlot {
  std::map<std::pair<int, Offset>, double> poses;  ///< By plane and offset. With `absent` they sum to 1.
  double absent = 0;
  double keep = 1;
  bool anywhere = false;  ///< The offsets are all 0 and stand for the whole plane.
};

struct IntendedRule {
  int rule = 0;
  double probability = 0;
  std::vector<IntendedSlot> slots;
};

struct IntendedPlane {
  int symbol = 0;
  Levels levels;
  std::vector<IntendedSlot> shared;
  std::vector<IntendedRule> rules;
};

/// Every combination of attribute values with its children, merged and hoisted, in the order of Model::planes.
std::vector<IntendedPlane> intended_planes(const Sketch& sketch);

}  // namespace sg::oracle
