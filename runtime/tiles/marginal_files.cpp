#include "runtime/tiles/marginal_files.h"

#include <fmt/core.h>

#include "runtime/inference/arena.h"

namespace sg::tiles {

namespace fs = std::filesystem;

MarginalFiles::MarginalFiles(const Model& model, const Extent& extent, fs::path results, const fs::path& scratch)
    : model_(model), results_(std::move(results)), planes_(model.planes.size()) {
  for (int symbol = 0; symbol < std::ssize(model.symbols); symbol++) {
    const std::vector<SymbolArray> arrays = symbol_arrays(model, symbol, extent);
    const std::string& name = model.grammar->symbols[symbol].name;
    const bool loose = arrays.size() > 1;
    for (const SymbolArray& array : arrays) {
      for (std::int64_t layer = 0; const int plane : array.planes) planes_[plane] = {arrays_.size(), layer++};
      arrays_.push_back({loose ? scratch / (name + ".npz") / (array.name + ".npy") : results_ / (name + ".npy"),
                         array.shape, symbol, loose});
    }
  }
}

void MarginalFiles::create() const {
  double bytes = 0;
  std::vector<double> packed(model_.symbols.size());
  for (const Stored& array : arrays_) {
    const double own = static_cast<double>(value_count(array.shape, max_stored_values)) * sizeof(float);
    bytes += own;
    packed[array.symbol] += array.loose ? own : 0;
  }
  bytes += std::ranges::max(packed);
  if (const auto free = static_cast<double>(space(results_).available); bytes > free)
    throw FileError("write", results_,
                    fmt::format("the marginals need {}, and the disk has {} free", bp::describe_bytes(bytes),
                                bp::describe_bytes(free)));
  for (const Stored& array : arrays_) {
    create_directory(array.path.parent_path());
    StoredArray::create(array.path, array.shape);
  }
}

void MarginalFiles::write(int plane, const Area& part, const Area& area, std::span<const float> values) const {
  StoredArray file = StoredArray::open_for_update(arrays_[planes_[plane].array].path, model_.planes[plane].axes);
  file.write(planes_[plane].layer, part, area, values);
  file.close();
}

void MarginalFiles::read(int plane, const Area& area, std::span<float> values) const {
  StoredArray::open_for_update(arrays_[planes_[plane].array].path, model_.planes[plane].axes)
      .read(planes_[plane].layer, area, values);
}

void MarginalFiles::pack(int symbol, const Pulse& pulse) const {
  std::vector<fs::path> members;
  for (const Stored& array : arrays_)
    if (array.symbol == symbol && array.loose) members.push_back(array.path);
  if (members.empty()) return;
  pack_npz(results_ / (model_.grammar->symbols[symbol].name + ".npz"), members, pulse);
  remove_all(members[0].parent_path());
}

}  // namespace sg::tiles
