#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace sg {

/// Where a dataset lies: what --images, --mask, --labels and --rename say.
struct DatasetFiles {
  std::vector<std::filesystem::path> images;  ///< Files or folders.
  /// By symbol name, a folder with a mask for each image's stem; or a file, for a single image.
  std::map<std::string, std::filesystem::path> masks;
  /// CSV, COCO keypoints, the objects.json of a single image, or a folder with STEM/objects.json for each image.
  std::vector<std::filesystem::path> labels;
  std::map<std::string, std::string> renames;  ///< From a name in the labels to a symbol, or to "" to drop it.
};

}  // namespace sg
