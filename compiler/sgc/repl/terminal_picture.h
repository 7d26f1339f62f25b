#pragma once

#include <span>
#include <string>

#include "compiler/sgc/workbench/flat_map.h"
#include "runtime/io/picture.h"

/// Pictures as lines of text, scaled to the terminal: in colour with two pixels to a character, or else in ASCII.
namespace sgc {

std::string terminal_picture(const sg::Picture& picture, bool colour);
std::string terminal_picture(const FlatMap& map, bool colour);

}  // namespace sgc
