#include "compiler/sgc/memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/sgc/console.h"
#include "compiler/sgc/run_options.h"
#include "runtime/inference/footprint.h"

namespace sgc {

std::int64_t memory_for_engine(const sg::Model& model, const sg::Workload& work, const RunOptions& run) {
  const bool on_gpu = device_named(run.device) == sg::Device::Cuda;
  const double limit = run.memory == 0 || on_gpu ? static_cast<double>(sg::bp::default_memory_limit()) : run.memory;
  sg::Footprint footprint = sg::estimate_footprint(model, work.layout.extent());
  if (on_gpu)  // The host then has only the marginals.
    for (sg::Footprint::Share& share : footprint.symbols) share.bytes = share.bricks * sizeof(float);
  const double command = command_bytes(model, work);
  double total = command;
  for (const sg::Footprint::Share& share : footprint.symbols) total += share.bytes;
  if (total <= limit) return static_cast<std::int64_t>(on_gpu ? run.memory : limit - command);
  const auto largest = std::ranges::max_element(footprint.symbols, {}, &sg::Footprint::Share::bytes);
  throw sg::Error(fmt::format(
      "this run needs about {}, and the memory limit is {}; {} takes {} for its {} bricks, and the program with its "
      "input and results {}",
      bytes_text(total), bytes_text(limit), model.grammar->symbols[largest - footprint.symbols.begin()].name,
      bytes_text(largest->bytes), count_text(largest->bricks), bytes_text(command)));
}

}  // namespace sgc
