#include "compiler/sgc/memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/sgc/console.h"
#include "runtime/inference/footprint.h"

namespace sgc {

std::int64_t memory_for_engine(const sg::Model& model, const sg::Workload& work, double limit) {
  if (limit == 0) limit = static_cast<double>(sg::bp::default_memory_limit());
  const sg::Footprint footprint = sg::estimate_footprint(model, work.layout.extent());
  const double command = command_bytes(model, work);
  double total = command;
  for (const sg::Footprint::Share& share : footprint.symbols) total += share.bytes;
  if (total <= limit) return static_cast<std::int64_t>(limit - command);
  const auto largest = std::ranges::max_element(footprint.symbols, {}, &sg::Footprint::Share::bytes);
  throw sg::Error(fmt::format(
      "this run needs about {}, and the memory limit is {}; {} takes {} for its {} bricks, and the program with its "
      "input and results {}",
      bytes_text(total), bytes_text(limit), model.grammar->symbols[largest - footprint.symbols.begin()].name,
      bytes_text(largest->bytes), count_text(largest->bricks), bytes_text(command)));
}

}  // namespace sgc
