// The C ABI's way in from source text. The grammars that it returns compile their kernels on first use, and work with
// every function of sg/sg.h. An SG_BAD_GRAMMAR error's message holds every diagnostic, as `sgc check` shows them.
#pragma once

#include <sg/learn.h>

#ifdef __cplusplus
extern "C" {
#endif

/// From a .sg file, or a standard name such as std.curves.
sg_error* sg_grammar_load(const char* file_or_standard_name, sg_grammar** grammar);

/// Imports and weights are relative to the folder of `name`, which diagnostics also show.
sg_error* sg_grammar_from_text(const char* text, size_t length, const char* name, sg_grammar** grammar);

/// Writes a .sg file as `sgc learn` does, with its weights and changed imports beside it.
sg_error* sg_learned_save(const sg_learned* learned, const char* path);

#ifdef __cplusplus
}
#endif
