// Learning in sg's C ABI: data-model training and EM, as `sgc learn` does them.
#pragma once

#include <sg/sg.h>

// NOLINTBEGIN(readability-identifier-naming): these follow C's conventions.

typedef struct sg_learned sg_learned;

/// An object, or a part of one, that is known to be in an image.
typedef struct sg_label {
  int symbol;
  int object;                ///< Within one image, an object and its parts share this number.
  double position[3];        ///< x, y, z in the grammar's units.
  double width, height;      ///< 0 unless it has a box.
  const double* attributes;  ///< NULL, or one for each of the symbol's, as in sg_attribute.values; NaN for any.
} sg_label;

typedef struct sg_mask {
  int symbol;
  sg_buffer values;  ///< The image's [z, y, x]: not 0 where at least one brick is on, and NaN where that is unknown.
} sg_mask;

/// One image with whatever is known about it.
typedef struct sg_example {
  sg_size size;
  const sg_image* image;  ///< NULL to learn from the masks and labels alone.
  size_t mask_count;
  const sg_mask* masks;
  size_t label_count;
  const sg_label* labels;
} sg_example;

typedef struct sg_iteration {
  double log_evidence;  ///< An image's mean, before the change.
  double change;        ///< The largest relative change of a probability, or move in standard deviations.
  double sweeps;        ///< An image's mean.
  int unsettled;        ///< Images whose inference did not converge.
  int impossible;       ///< Images that no scene explains, which were left out.
} sg_iteration;

/// Start from sg_default_learn_options().
typedef struct sg_learn_options {
  int max_iterations;
  double tolerance;  ///< For sg_iteration.change.
  double sweep_tolerance;
  int max_sweeps;
  /// The labels list every brick of their symbols. Otherwise a part that is not listed is unobserved.
  int complete_labels;
  sg_engine_options engine;  ///< Warm starts take what inference leaves of its memory limit.
  /// Called often on the caller's thread, with the iterations so far. 0 cancels.
  int (*progress)(void* user, const char* status, const sg_iteration* history, size_t count);
  void* user;
} sg_learn_options;

typedef struct sg_learned_number {
  const char* name;  ///< Such as "root of CURVE".
  double before, after;
} sg_learned_number;

typedef struct sg_source {
  const char* name;
  const char* text;
} sg_source;

typedef struct sg_learned_info {
  const sg_grammar* grammar;  ///< Ready to run, with the new numbers and weights.
  int converged;
  size_t iteration_count;
  const sg_iteration* iterations;
  size_t number_count;
  const sg_learned_number* numbers;  ///< In source order.
  size_t source_count;
  const sg_source* sources;  ///< The main file, then its imports, with new numbers and nothing else changed.
  const char* weights;       ///< The text of a weights file for the data models that were trained, or NULL.
} sg_learned_info;

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
extern "C" {
#endif

sg_learn_options sg_default_learn_options(void);

/// Leaves the grammar as it is. The examples are read in place, many times, until it returns. `options` may be NULL.
sg_error* sg_grammar_learn(const sg_grammar* grammar, const sg_example* examples, size_t count,
                           const sg_learn_options* options, sg_learned** learned);

/// The description lasts as long as `learned` does.
sg_error* sg_learned_describe(const sg_learned* learned, const sg_learned_info** info);
void sg_learned_free(sg_learned* learned);

#ifdef __cplusplus
}
#endif
