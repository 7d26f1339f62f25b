#pragma once

#include "runtime/data_models/dataset.h"
#include "runtime/io/dataset_files.h"
#include "runtime/io/image_file.h"
#include "runtime/support/parallel.h"

namespace sg {

struct OpenedDataset {
  Dataset dataset;
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> files;  ///< Every file that it reads.
};

/// Reads every file once, and throws one Error that lists what is wrong, each fault with its file and row.
/// `progress` gets the number of images checked and of all, on the caller's thread, and may throw Cancelled.
OpenedDataset open_dataset(const Model& model, const DatasetFiles& files, const ImageOptions& options,
                           const ParallelFor& parallel_for = thread_pool(),
                           const std::function<void(std::size_t done, std::size_t all)>& progress = {});

/// 1 where a picture or an array is not 0, and NaN where it is NaN. Alpha does not count.
Image read_mask(const std::filesystem::path& path, const ImageOptions& options);

}  // namespace sg
