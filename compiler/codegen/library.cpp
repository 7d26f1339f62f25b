#include "compiler/codegen/library.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "compiler/codegen/emit.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/specialise.h"
#include "runtime/api/archive.h"
#include "runtime/inference/cell_program.h"

namespace sgc::codegen {
namespace {

using sg::Numbers;

class LibraryBuilder {
 public:
  LibraryBuilder(llvm::Module& module, sg::abi::Bundle bundle, const Platform& platform)
      : module_(module), bundle_(std::move(bundle)), platform_(platform) {}

  /// First the kernels that the JIT would choose; then, for numbers that change the grammar's shape, those that serve
  /// any grammar.
  void add_kernels(const sg::Model& model) {
    const sg::Schedule schedule = sg::make_schedule(model, false, true);
    for (const Numbers numbers : sg::all_numbers) {
      const std::vector<sg::Record> programs = cell_programs(model, schedule, numbers);
      for (int pass = 0; pass < sg::sweep_passes; pass++) {
        std::vector<sg::RecordShape> shapes = lower::specialise(programs, static_cast<sg::SweepPass>(pass), numbers);
        shapes.push_back(lower::generic_shape());
        for (auto shape = shapes.begin(); shape != shapes.end(); ++shape)
          if (std::find(shapes.begin(), shape, *shape) == shape)
            add(lower::sweep_kernel(*shape, static_cast<sg::SweepPass>(pass), numbers),
                {.numbers = numbers, .pass = pass, .shape = index_of(*shape)}, true);
      }
      for (int pass = 0; pass < sg::link_passes; pass++)
        add(lower::link_kernel(static_cast<sg::LinkPass>(pass), numbers), {.numbers = numbers, .pass = pass},
            numbers == Numbers::Float || !schedule.links.empty());
    }
  }

  void export_as(const Interface& interface) {
    llvm::LLVMContext& context = module_.getContext();
    llvm::IRBuilder<> builder(context);
    const std::string bytes = sg::abi::to_bytes(bundle_);
    static_assert(sizeof(sg_compiled) == 6 * sizeof(std::uint64_t));
    llvm::Constant* compiled = llvm::ConstantStruct::getAnon(
        {builder.getInt64(SG_ABI_VERSION), builder.getInt64(sg::abi::layout_fingerprint),
         builder.getInt64(interface.signature()), builder.getInt64(bytes.size()),
         global("bundle", llvm::ConstantDataArray::getString(context, bytes, false)),
         global("kernels", llvm::ConstantArray::get(llvm::ArrayType::get(builder.getPtrTy(), code_.size()), code_))});
    auto* entry = llvm::Function::Create(llvm::FunctionType::get(builder.getPtrTy(), false),
                                         llvm::Function::ExternalLinkage, interface.entry(), module_);
    entry->addFnAttr(llvm::Attribute::NoUnwind);
    builder.SetInsertPoint(llvm::BasicBlock::Create(context, "entry", entry));
    builder.CreateRet(global("compiled", compiled));
  }

 private:
  int index_of(const sg::RecordShape& shape) {
    const auto index = std::ranges::find(bundle_.shapes, shape) - bundle_.shapes.begin();
    if (index == std::ssize(bundle_.shapes)) bundle_.shapes.push_back(shape);
    return static_cast<int>(index);
  }

  /// A kernel that is unlikely to run is compiled only for the oldest CPU.
  void add(const ir::Kernel& kernel, sg::abi::KernelEntry entry, bool likely) {
    for (const Platform::Variant& variant :
         std::span(platform_.variants).last(likely ? platform_.variants.size() : 1)) {
      const std::string name =
          kernel.name + "." + name_of(entry.numbers) + "." + variant.name + "." + std::to_string(code_.size());
      llvm::Function* function = emit_kernel(kernel, name, module_);
      function->setLinkage(llvm::Function::InternalLinkage);
      function->addFnAttr("target-features", variant.features);
      function->addFnAttr("tune-cpu", variant.tuned_for);
      entry.needs = variant.needs;
      bundle_.kernels.push_back(entry);
      code_.push_back(function);
    }
  }

  llvm::Constant* global(const char* name, llvm::Constant* value) {
    return new llvm::GlobalVariable(module_, value->getType(), true, llvm::GlobalValue::InternalLinkage, value, name);
  }

  llvm::Module& module_;
  sg::abi::Bundle bundle_;
  const Platform& platform_;
  std::vector<llvm::Constant*> code_;
};

}  // namespace

std::string compile_library(const sg::Model& model, sg::abi::Bundle bundle, const Interface& interface,
                            const Platform& platform, Output output) {
  return compile_module(interface.identifier(), platform.base, output, [&](llvm::Module& module) {
    LibraryBuilder builder(module, std::move(bundle), platform);
    builder.add_kernels(model);
    builder.export_as(interface);
  });
}

}  // namespace sgc::codegen
