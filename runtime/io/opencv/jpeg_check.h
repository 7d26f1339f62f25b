#pragma once

namespace sg {

/// OpenCV fills the lost or spoilt part of a JPEG with grey, and reports success. This throws Error for such a file,
/// and does nothing for a file of any other format.
void require_whole_jpeg(const char* path);

}  // namespace sg
