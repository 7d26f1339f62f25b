#include "compiler/lower/thread_kernels.h"

#include "compiler/lower/hoist_loads.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/specialise.h"
#include "compiler/lower/threads.h"

namespace sgc::lower {
namespace {

ir::Kernel thread_kernel(const char* name, sg::Numbers numbers, bool by_value,
                         const std::function<void(ir::Words)>& emit) {
  ir::Builder builder(name, numbers);
  const ir::Words task{builder.emit(ir::Op::Task, ir::Type::Index, {}, by_value ? 1 : 0)};
  emit(task);
  const auto report = [&](ir::Op event, int flag) {
    when(builder.emit(event, ir::Type::Mask, {}),
         [&] { store(task[sg::cuda::Task::Flags] + flag * real_size, builder.constant(ir::Type::Real, 1)); });
  };
  if (numbers != sg::Numbers::Wide) report(ir::Op::Overflowed, sg::cuda::Flag::Overflow);
  if (numbers == sg::Numbers::Double) report(ir::Op::Underflowed, sg::cuda::Flag::Underflow);
  return run_passes(builder.kernel());
}

}  // namespace

std::vector<sg::RecordShape> thread_shapes(std::span<const sg::Record> programs, sg::Numbers numbers) {
  return specialise(programs, sg::SweepPass::Backward, numbers);
}

std::vector<ir::Kernel> thread_sweeps(const sg::RecordShape& program, sg::Numbers numbers, bool counting) {
  std::vector<ir::Kernel> kernels;
  for (int pass = 0; pass < sg::sweep_passes; pass++)
    if ((static_cast<sg::SweepPass>(pass) == sg::SweepPass::Count) == counting)
      verify(kernels.emplace_back(hoist_loads(thread_kernel(sg::sweep_names[pass], numbers, true, [&](ir::Words task) {
        emit_thread_sweep(task, program, static_cast<sg::SweepPass>(pass));
      }))));
  return kernels;
}

std::vector<ir::Kernel> thread_helpers(sg::cuda::HelperSet set, sg::Numbers numbers) {
  std::vector<ir::Kernel> kernels;
  for (std::size_t index = 0; index < sg::cuda::helper_names.size(); index++)
    if (const auto helper = static_cast<sg::cuda::Helper>(index); set_of(helper) == set)
      kernels.push_back(thread_kernel(sg::cuda::helper_names[index], numbers, false,
                                      [&](ir::Words task) { emit_helper(task, helper); }));
  return kernels;
}

}  // namespace sgc::lower
