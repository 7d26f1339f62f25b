#include "compiler/api/load.h"

#include "compiler/api/read_weights.h"
#include "compiler/check/load.h"
#include "compiler/codegen/jit.h"
#include "grammar-dsl/diagnostics.h"
#include "runtime/api/errors.h"
#include "runtime/api/grammar_handle.h"

using namespace sg::abi;

namespace {

sg_error* load(sg_grammar** grammar, const std::function<std::shared_ptr<const sg::Grammar>()>& read) {
  sg_error* error = guard([&] {
    sg_grammar*& result = cleared(grammar, "grammar");
    result = new sg_grammar(read(), {}, sg::built_in_data_models(), sg::parsing(sgc::read_weights), sgc::make_jit());
  });
  try {
    if (sg_error_code(error) == SG_BAD_GRAMMAR) std::rethrow_exception(error->cause);
  } catch (const sg::GrammarError& cause) {
    error->message = sgc::render(cause.problems, cause.files, false);
  }
  return error;
}

}  // namespace

sg_error* sg_grammar_load(const char* file_or_standard_name, sg_grammar** grammar) {
  return load(grammar, [&] { return sgc::load_grammar(given(file_or_standard_name, "the file's name")); });
}

sg_error* sg_grammar_from_text(const char* text, size_t length, const char* name, sg_grammar** grammar) {
  return load(grammar, [&] { return sgc::parse_grammar({given(text, "text"), length}, given(name, "name")); });
}
