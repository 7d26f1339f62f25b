#pragma once

#include "runtime/data_models/dataset.h"
#include "runtime/io/dataset_files.h"
#include "runtime/io/image_file.h"
#include "runtime/support/parallel.h"

namespace sg {

struct OpenedDataset {
  Dataset dataset;
  std::vector<std::string> warnings;
  std::size_t left_out = 0;                  ///< Images that could not be used, or whose masks could not.
  std::vector<std::string> reasons;          ///< The first few.
  std::vector<std::filesystem::path> files;  ///< Every file that it reads.
};

/// Throws Error for an image that is of no use, and returns a warning about a doubtful one. Threads may call it at
/// once.
using ImageCheck = std::function<std::string(const ImageView&)>;

/// Reads every file once, and leaves out the images that cannot be used. If none is left or the labels are wrong, it
/// throws one Error that lists what is wrong, each fault with its file and row.
/// `progress` gets the number of images checked and of all, on the caller's thread, and may throw Cancelled.
OpenedDataset open_dataset(const Model& model, const DatasetFiles& files, const ImageOptions& options,
                           const ParallelFor& parallel_for = thread_pool(),
                           const std::function<void(std::size_t done, std::size_t all)>& progress = {},
                           const ImageCheck& check = {});

/// 1 where a picture or an array is not 0, and NaN where it is NaN. Alpha does not count.
Image read_mask(const std::filesystem::path& path, const ImageOptions& options);

}  // namespace sg
