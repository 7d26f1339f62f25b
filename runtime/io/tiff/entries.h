#pragma once

#include "runtime/io/tiff_file.h"

// The entry points of the module that holds libtiff and its codecs. They throw sg::Error.

/// The caller owns the result.
extern "C" sg::ImageSource* sg_open_tiff(const char* path);
extern "C" void sg_write_tiff(const char* path, int width, int height, const sg::GreyFiller& fill);
