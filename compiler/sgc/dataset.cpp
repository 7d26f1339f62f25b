#include "compiler/sgc/dataset.h"

#include <fmt/core.h>

namespace sgc {

sg::OpenedDataset open_dataset(const LoadedGrammar& loaded, const DatasetOptions& options,
                               const sg::ParallelFor& threads, const sg::Ranks& ranks, const Console& console) {
  sg::OpenedDataset opened;
  {
    Progress progress(console);
    opened = sg::open_dataset(*loaded.model, options.files, {loaded.axes, loaded.spacing, options.signal}, threads,
                              [&](std::size_t done, std::size_t all) {
                                progress.update([&] { return fmt::format("checking image {} of {}", done + 1, all); });
                              });
  }
  if (ranks.leads())
    for (const std::string& warning : opened.warnings) console.warn(warning);
  return opened;
}

std::set<std::filesystem::path> canonical_files(const sg::OpenedDataset& opened) {
  std::set<std::filesystem::path> files;
  for (const std::filesystem::path& file : opened.files) files.insert(weakly_canonical(file));
  return files;
}

}  // namespace sgc
