#include <fmt/core.h>

#include "runtime/api/archive.h"
#include "runtime/api/errors.h"
#include "runtime/api/grammar_handle.h"
#include "runtime/api/linked.h"

using namespace sg;
using namespace sg::abi;

namespace {

void check_versions(int header_version, const sg_compiled& compiled, std::uint64_t signature) {
  if (header_version != SG_ABI_VERSION)
    throw Mismatch(fmt::format("the program was built for version {} of sg's ABI, and the runtime has version {}",
                               header_version, SG_ABI_VERSION));
  if (compiled.abi_version != SG_ABI_VERSION || compiled.layout != layout_fingerprint)
    throw Mismatch("the grammar was compiled for another release of the runtime; compile it again with this one's sgc");
  if (signature != 0 && signature != compiled.signature)
    throw Mismatch("the grammar's header and its library declare different symbols; build the program again");
}

WeightsSource source_of(std::map<std::string, WeightsFile> files) {
  return [files = std::make_shared<const decltype(files)>(std::move(files))](const std::filesystem::path& path) {
    const auto found = files->find(path.string());
    if (found == files->end()) throw Error(path.string() + " was missing when the grammar was compiled");
    return found->second;
  };
}

}  // namespace

sg_error* sg_grammar_open(int abi_version, const sg_compiled* compiled, uint64_t signature, const sg_built_in* models,
                          sg_grammar** grammar) {
  return guard([&] {
    sg_grammar*& result = cleared(grammar, "grammar");
    check_versions(abi_version, *given(compiled, "compiled"), signature);
    Bundle bundle;
    Reader({compiled->bundle, compiled->size})(bundle);
    Linked linked;
    for (given(models, "models"); *models != nullptr; models++) (*models)(&linked);
    auto kernels = compiled_kernels(bundle, compiled->kernels, linked);
    result = new sg_grammar(std::make_shared<Grammar>(std::move(bundle.grammar)), std::move(bundle.settings),
                            std::move(linked.data_models), source_of(std::move(bundle.weights)), std::move(kernels));
  });
}
