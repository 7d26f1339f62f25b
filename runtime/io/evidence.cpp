#include "runtime/io/evidence.h"

#include <fmt/core.h>

#include "runtime/data_models/log_ratios.h"

namespace sg {

Evidence::Evidence(const Model& model, const ImageLayout& layout)
    : model_(model), layout_(layout), planes_(model.planes.size()), positions_(model.symbols.size()) {}

bool Evidence::add(int plane, std::span<float> log_ratios) {
  const bool first = planes_[plane].empty();
  if (first) {
    planes_[plane] = log_ratios;
  } else {
    add_log_ratios(planes_[plane], log_ratios, model_.grammar->symbols[model_.planes[plane].symbol]);
  }
  return first;
}

void Evidence::add_file(int symbol, const std::filesystem::path& path) {
  SymbolEvidence read = read_evidence(path, model_, symbol, layout_);
  for (SymbolEvidence::Planes& array : read.arrays) {
    const std::size_t count = array.values.size() / array.planes.size();
    bool taken = false;
    for (std::size_t i = 0; i < array.planes.size(); i++)
      taken |= add(array.planes[i], std::span(array.values).subspan(i * count, count));
    if (taken) buffers_.push_back(std::move(array.values));
  }
  if (!read.positions) return;
  SymbolEvidence::Positions& positions = positions_[symbol];
  const Symbol& declared = model_.grammar->symbols[symbol];
  if (positions.values.empty()) {
    positions = std::move(*read.positions);
  } else if (positions.step == read.positions->step) {
    add_log_ratios(positions.values, read.positions->values, declared);
  } else {
    throw Error(fmt::format("two arrays about the positions of {} must have one shape", declared.name));
  }
}

void Evidence::add_image(const Observer& observer, const ImageView& image, const ParallelFor& parallel_for,
                         GpuArrays* gpu) {
  const GpuArrays::Planes on_gpu = gpu != nullptr ? gpu->score(model_, observer, image, planes()) : GpuArrays::Planes();
  FeatureCache features(image);
  const std::size_t first = buffers_.size();
  buffers_.resize(first + planes_.size());
  parallel_for(planes_.size(), [&](std::size_t index) {
    const auto plane = static_cast<int>(index);
    if (!observer.observes(plane)) return;
    if (gpu != nullptr && !on_gpu[plane].empty()) {
      planes_[plane] = {const_cast<float*>(on_gpu[plane].data()), on_gpu[plane].size()};
      return;
    }
    std::vector<float> log_ratios(grid_of(model_.planes[plane], layout_.extent()).count());
    observer.score(features, plane, log_ratios);
    if (add(plane, log_ratios)) buffers_[first + index] = std::move(log_ratios);
  });
  scorer_ = observer.scorer(features);
}

}  // namespace sg
