#include <algorithm>

#include "compiler/codegen/jit.h"
#include "compiler/codegen/machine_code.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/schedule_text.h"

namespace sgc {

std::string dump_stage(const sg::Model& model, Stage stage) {
  const sg::Schedule schedule = sg::make_schedule(model, false, true);
  if (stage == Stage::Schedule) return lower::to_text(model, schedule);
  const codegen::Target target = codegen::host_target();
  std::string text;
  for (const ir::Kernel& kernel : lower::all_kernels(model, schedule, sg::Numbers::Float)) {
    const auto output = stage == Stage::Llvm ? codegen::Output::Llvm : codegen::Output::Assembly;
    text += (stage == Stage::Ir ? to_text(kernel) : compile(kernel, kernel.name, target, output)) + '\n';
  }
  return text;
}

}  // namespace sgc
