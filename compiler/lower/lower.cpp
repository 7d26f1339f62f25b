#include "compiler/lower/lower.h"

#include <algorithm>
#include <array>

#include "compiler/lower/prune.h"
#include "compiler/lower/simplify.h"
#include "compiler/lower/specialise.h"
#include "compiler/lower/sweep.h"
#include "compiler/lower/wide_slots.h"
#include "runtime/inference/cell_program.h"

namespace sgc::lower {
namespace {

constexpr std::array passes{simplify, prune};

constexpr std::array<const char*, sg::link_passes> link_names{
    "offer", "convolve", "choose", "compound", "true_up", "true_down", "scatter", "settle", "correlate", "true_count"};

}  // namespace

ir::Kernel run_passes(ir::Kernel kernel) {
  verify(kernel);
  for (const auto pass : passes) {
    kernel = pass(kernel);
    verify(kernel);
  }
  return kernel;
}

ir::Kernel sweep_kernel(const sg::RecordShape& program, sg::SweepPass pass, sg::Numbers numbers) {
  ir::Builder builder(sg::sweep_names[static_cast<int>(pass)], numbers);
  emit_sweep(builder, program, pass);
  return run_passes(builder.kernel());
}

ir::Kernel link_kernel(sg::LinkPass pass, sg::Numbers numbers) {
  ir::Builder builder(link_names[static_cast<int>(pass)], numbers);
  emit_link_pass(builder, pass);
  return run_passes(builder.kernel());
}

std::vector<ir::Kernel> all_kernels(const sg::Model& model, const sg::Schedule& schedule, sg::Numbers numbers) {
  std::vector<ir::Kernel> kernels;
  const std::vector<sg::Record> programs = cell_programs(model, schedule, numbers);
  for (int index = 0; index < sg::sweep_passes; index++) {
    const auto pass = static_cast<sg::SweepPass>(index);
    const std::vector<sg::RecordShape> shapes = specialise(programs, pass, numbers);
    for (auto shape = shapes.begin(); shape != shapes.end(); ++shape)
      if (std::find(shapes.begin(), shape, *shape) == shape)
        kernels.emplace_back(sweep_kernel(*shape, pass, numbers)).name += "_" + std::to_string(shape - shapes.begin());
  }
  for (int pass = 0; pass < sg::link_passes && !schedule.links.empty(); pass++)
    kernels.push_back(link_kernel(static_cast<sg::LinkPass>(pass), numbers));
  return kernels;
}

}  // namespace sgc::lower
