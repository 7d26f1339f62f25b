// sg's C ABI. A function that can fail returns NULL, or an error for sg_error_free. Nothing prints or exits.
//
// Threads may share a grammar while none of them changes it. One thread at a time may use an engine or a scene.
// Engines and scenes keep what they need of their grammar, so it may be changed or freed before them.
//
// With the device SG_CUDA, any buffer's values may lie in the GPU's memory. A call waits for CUDA's default stream
// before it touches them, and finishes its own work before it returns. Work on other streams is the caller's to wait
// for.
#pragma once

#include <sg/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The SG_ABI_VERSION of the runtime.
int sg_abi_version(void);

// ---- Errors. Each function accepts NULL.

sg_code sg_error_code(const sg_error* error);
const char* sg_error_message(const sg_error* error);
void sg_error_free(sg_error* error);

// ---- Grammars

/// What NAME_open() of a generated header calls. `signature` ties the header to its library; 0 skips that check.
/// `models` ends with NULL.
sg_error* sg_grammar_open(int abi_version, const sg_compiled* compiled, uint64_t signature, const sg_built_in* models,
                          sg_grammar** grammar);
sg_error* sg_grammar_copy(const sg_grammar* grammar, sg_grammar** copy);
void sg_grammar_free(sg_grammar* grammar);

/// The description lasts until the grammar is changed or freed.
sg_error* sg_grammar_describe(const sg_grammar* grammar, const sg_grammar_info** info);
sg_error* sg_grammar_find_symbol(const sg_grammar* grammar, const char* name, int* symbol);

/// Reads a `const` or a `param`.
sg_error* sg_grammar_get(const sg_grammar* grammar, const char* name, double* value);
/// Sets all of them or, on an error, none.
sg_error* sg_grammar_set(sg_grammar* grammar, const sg_setting* settings, size_t count);

/// Adds a model that `observe` may name, or replaces one.
sg_error* sg_grammar_add_data_model(sg_grammar* grammar, const sg_data_model* model);

/// Draws a scene. A seed gives the same scene as `sgc sample` does.
sg_error* sg_grammar_sample(const sg_grammar* grammar, const sg_size* size, uint64_t seed, sg_scene** scene);

// ---- Engines: inference on one image size

/// `options` may be NULL. The first inference allocates the buffers, and later ones reuse them.
sg_error* sg_engine_create(const sg_grammar* grammar, const sg_size* size, const sg_engine_options* options,
                           sg_engine** engine);
void sg_engine_free(sg_engine* engine);

/// The engine's own copy of its grammar, which lasts as long as it does.
sg_error* sg_engine_grammar(const sg_engine* engine, const sg_grammar** grammar);
/// As sg_grammar_set, keeping the messages for a warm start. Refuses numbers that change the poses.
sg_error* sg_engine_set(sg_engine* engine, const sg_setting* settings, size_t count);

/// The arrays of a symbol, which last as long as the engine. (*parts)[SG_POSITIONS] exists too.
sg_error* sg_engine_parts(const sg_engine* engine, int symbol, const sg_part** parts, int* count);

/// Natural-log likelihood ratios that add to the data model's: infinities force a brick, and NaN is no observation.
/// They have the part's shape; for SG_POSITIONS the image's [z, y, x] will also do.
/// The values are not copied: every inference and question reads them anew, until NULL or others replace them.
sg_error* sg_engine_set_evidence(sg_engine* engine, int symbol, int part, const sg_buffer* log_ratios);

/// Replaces the conditions, written as for `sgc infer --given`: "EYE(15, 29, s = 80)", "!INK(3, 4)".
sg_error* sg_engine_set_givens(sg_engine* engine, const char* const* givens, size_t count);

sg_infer_options sg_default_infer_options(void);

/// Without an image no data model runs. `options` and `summary` may be NULL too.
sg_error* sg_engine_infer(sg_engine* engine, const sg_image* image, const sg_infer_options* options,
                          sg_summary* summary);

/// Runs jobs, which must have different engines, side by side on the first engine's threads. Each gives what it would
/// alone. Progress is reported only for those that run on the caller's thread, and cancels all. Any other failure
/// leaves the other jobs to finish; the first is returned.
sg_error* sg_infer_batch(sg_job* jobs, size_t count);
/// How many engines like this one are worth running as a batch: more than 1 for small images on a GPU.
sg_error* sg_engine_batch_size(const sg_engine* engine, int* size);

/// Lends the probability that each brick is on, as float32 with no gaps, until the next inference, question or setting.
sg_error* sg_engine_marginal(sg_engine* engine, int symbol, int part, sg_buffer* view);
/// The same in the GPU's memory, for an engine with the device SG_CUDA.
sg_error* sg_engine_device_marginal(sg_engine* engine, int symbol, int part, sg_buffer* view);
/// Writes it to the caller's float32 or float64 buffer.
sg_error* sg_engine_copy_marginal(sg_engine* engine, int symbol, int part, const sg_buffer* output);

/// The probability that at least one brick of a region, such as "NOSE(18..22, 30..34)", is on.
sg_error* sg_engine_ask(sg_engine* engine, const char* region, double* probability);

/// The objects in the last result, most probable first. A negative `min_probability` asks for the default.
sg_error* sg_engine_parse(const sg_engine* engine, double min_probability, sg_scene** scene);

// ---- Scenes. What they lend lasts as long as they do.

sg_error* sg_scene_objects(const sg_scene* scene, const sg_object** objects, size_t* count);
/// Lends a number for each object: the log ratio of it and its parts together, or NaN if no data model scores parses.
sg_error* sg_scene_scores(const sg_scene* scene, const double** scores);
/// The image that the data models make of a sampled scene, as float32, with a channel axis if there are several.
sg_error* sg_scene_image(sg_scene* scene, sg_buffer* view);
void sg_scene_free(sg_scene* scene);

#ifdef __cplusplus
}
#endif
