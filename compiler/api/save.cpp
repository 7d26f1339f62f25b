#include "compiler/api/learned_files.h"
#include "compiler/api/load.h"
#include "runtime/api/errors.h"
#include "runtime/api/learned_handle.h"

using namespace sg::abi;

sg_error* sg_learned_save(const sg_learned* learned, const char* path) {
  return guard([&] {
    const sg_grammar& grammar = given(learned, "learned")->grammar;
    const std::filesystem::path output = given(path, "path");
    sgc::check_learned_name(*grammar.model->grammar, output);
    sgc::write_beside(output, sgc::learned_files(*grammar.model->grammar, learned->sources, grammar.weights, output),
                      sgc::source_paths(*grammar.model->grammar));
  });
}
