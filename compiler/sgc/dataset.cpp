#include "compiler/sgc/dataset.h"

#include <fmt/core.h>

#include "compiler/sgc/driver.h"

namespace sgc {

sg::OpenedDataset open_dataset(const LoadedGrammar& loaded, const DatasetOptions& options,
                               const sg::ParallelFor& threads, const sg::Ranks& ranks, const Console& console) {
  sg::OpenedDataset opened;
  {
    Progress progress(console);
    opened = sg::open_dataset(
        *loaded.model, options.files, {loaded.axes, loaded.spacing, options.signal}, threads,
        [&](std::size_t done, std::size_t all) {
          progress.update([&] { return fmt::format("checking image {} of {}", done + 1, all); });
        },
        [&](const sg::ImageView& image) {
          loaded.observer.require_fit(image);
          return loaded.observer.doubt(image);
        });
  }
  if (!ranks.leads()) return opened;
  for (const std::string& reason : opened.reasons) console.error(reason);
  for (const std::string& warning : opened.warnings) console.warn(warning);
  return opened;
}

int final_status(std::size_t left_out, std::size_t used, const sg::Ranks& ranks, const Console& console) {
  if (left_out == 0 || !ranks.leads()) return exit_done;
  console.error(fmt::format("{} of {} images could not be used, and were left out", left_out, left_out + used));
  return exit_bad_input;
}

std::set<std::filesystem::path> canonical_files(const sg::OpenedDataset& opened) {
  std::set<std::filesystem::path> files;
  for (const std::filesystem::path& file : opened.files) files.insert(weakly_canonical(file));
  return files;
}

}  // namespace sgc
