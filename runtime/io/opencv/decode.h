#pragma once

#include "runtime/io/image_sink.h"

/// The entry point of the module that holds OpenCV, whose many libraries are too slow to load at every start.
/// With `upright` the picture is turned as its EXIF data says, and loses any alpha. Throws sg::Error.
extern "C" void sg_decode_image(const char* path, bool upright, const sg::ImageAllocator& allocate);
