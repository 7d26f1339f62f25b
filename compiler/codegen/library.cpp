#include "compiler/codegen/library.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "compiler/codegen/compact.h"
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

  /// The kernels that the JIT would choose, and then those that serve any grammar, for numbers that change its shape.
  void add_kernels(const sg::Model& model) {
    const sg::Schedule schedule = sg::make_schedule(model, false, true);
    const sg::RecordShape generic = lower::generic_shape();
    for (const Numbers numbers : sg::all_numbers) {
      const std::vector<sg::Record> programs = cell_programs(model, schedule, numbers);
      for (int index = 0; index < sg::sweep_passes; index++) {
        const auto pass = static_cast<sg::SweepPass>(index);
        std::vector<sg::RecordShape> shapes = lower::specialise(programs, pass, numbers);
        const bool chosen = std::erase(shapes, generic) > 0;
        const std::size_t fast = fast_variants(numbers, pass);
        for (auto shape = shapes.begin(); fast > 0 && shape != shapes.end(); ++shape)
          if (std::find(shapes.begin(), shape, *shape) == shape)
            add(lower::sweep_kernel(*shape, pass, numbers), {.pass = index, .shape = index_of(*shape)}, fast, false);
        // Counting is a read-out too, so one compact body serves for both.
        const sg::SweepPass body = reads_out(pass) && !chosen ? sg::SweepPass::Count : pass;
        add(lower::sweep_kernel(generic, body, numbers), {.pass = index, .shape = index_of(generic)}, chosen ? fast : 0,
            true);
      }
      const bool chosen = numbers != Numbers::Wide && !schedule.links.empty();
      for (int pass = 0; pass < sg::link_passes; pass++)
        add(lower::link_kernel(static_cast<sg::LinkPass>(pass), numbers), {.pass = pass},
            chosen ? modern_variants() : 0, true);
    }
    compact_.finish([&](llvm::Function& step, int variant) { prepare(step, platform_.variants[variant]); });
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

  /// How many of the variants, fastest first, get a kernel at full speed. All of them for everything would take
  /// megabytes, so what seldom runs has only the compact form.
  [[nodiscard]] std::size_t fast_variants(Numbers numbers, sg::SweepPass pass) const {
    if (numbers == Numbers::Float) return pass == sg::SweepPass::Count ? 1 : modern_variants();
    return numbers == Numbers::Double && !reads_out(pass) ? 1 : 0;
  }

  /// All but the oldest of several.
  [[nodiscard]] std::size_t modern_variants() const { return std::max<std::size_t>(platform_.variants.size() - 1, 1); }

  void add(const ir::Kernel& kernel, sg::abi::KernelEntry entry, std::size_t fast, bool compact_for_the_rest) {
    entry.numbers = kernel.numbers;
    for (std::size_t index = 0; index < (compact_for_the_rest ? platform_.variants.size() : fast); index++) {
      const Platform::Variant& variant = platform_.variants[index];
      const std::string name = kernel.name + "." + name_of(kernel.numbers) + "." + variant.name;
      llvm::Function* function =
          index < fast ? emit_kernel(kernel, name, module_) : compact_.add(kernel, name, static_cast<int>(index));
      prepare(*function, variant);
      entry.needs = variant.needs;
      bundle_.kernels.push_back(entry);
      code_.push_back(function);
    }
  }

  static void prepare(llvm::Function& function, const Platform::Variant& variant) {
    function.setLinkage(llvm::Function::InternalLinkage);
    function.addFnAttr("target-features", variant.features);
    function.addFnAttr("tune-cpu", variant.tuned_for);
  }

  llvm::Constant* global(const char* name, llvm::Constant* value) {
    return new llvm::GlobalVariable(module_, value->getType(), true, llvm::GlobalValue::InternalLinkage, value, name);
  }

  llvm::Module& module_;
  sg::abi::Bundle bundle_;
  const Platform& platform_;
  CompactKernels compact_{module_};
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
