#include "runtime/api/errors.h"

#include "runtime/grammar/problem.h"

namespace sg::abi {
namespace {

/// Needs no memory to report.
const sg_error out_of_memory{SG_OUT_OF_MEMORY, "out of memory"};

std::string describe(const GrammarError& error) {
  std::string text;
  for (const Problem& problem : error.problems) {
    text.append(text.empty() ? "" : "\n").append(problem.message);
    if (!problem.fix.empty()) text.append("; ").append(problem.fix);
  }
  return text;
}

sg_error* make(sg_code code, std::string message) {
  return new sg_error{code, std::move(message), std::current_exception()};
}

sg_error* translate() {
  try {
    throw;
  } catch (const GrammarError& error) {
    return make(SG_BAD_GRAMMAR, describe(error));
  } catch (const Mismatch& error) {
    return make(SG_ABI_MISMATCH, error.what());
  } catch (const ImpossibleEvidence& error) {
    return make(SG_IMPOSSIBLE, error.what());
  } catch (const Cancelled& error) {
    return make(SG_CANCELLED, error.what());
  } catch (const Error& error) {
    return make(SG_BAD_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return make(SG_INTERNAL, error.what());
  } catch (...) {
    return make(SG_INTERNAL, "a callback threw an exception");
  }
}

}  // namespace

sg_error* current_error() noexcept {
  try {
    return translate();
  } catch (const std::bad_alloc&) {
    return const_cast<sg_error*>(&out_of_memory);
  }
}

void refuse_null(const char* what) { throw Error(std::string(what) + " is a null pointer"); }

}  // namespace sg::abi

int sg_abi_version() { return SG_ABI_VERSION; }
sg_code sg_error_code(const sg_error* error) { return error != nullptr ? error->code : SG_OK; }
const char* sg_error_message(const sg_error* error) { return error != nullptr ? error->message.c_str() : ""; }

void sg_error_free(sg_error* error) {
  if (error != &sg::abi::out_of_memory) delete error;
}
