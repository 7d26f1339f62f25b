// The types of sg's C ABI. See sg/sg.h for its functions.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// Grows whenever a type or a function changes in a way that old programs would notice.
#define SG_ABI_VERSION 1

// NOLINTBEGIN(readability-identifier-naming): these follow C's conventions.

typedef struct sg_error sg_error;
typedef struct sg_compiled sg_compiled;  ///< What `sgc compile` puts in a library.
typedef struct sg_grammar sg_grammar;
typedef struct sg_engine sg_engine;
typedef struct sg_scene sg_scene;

typedef enum sg_code {
  SG_OK,
  SG_BAD_ARGUMENT,  ///< A null pointer, a wrong shape, an unknown name, a call out of order.
  SG_BAD_GRAMMAR,   ///< The grammar cannot run with these numbers, or lacks a data model or weights.
  SG_ABI_MISMATCH,  ///< The header, the compiled grammar, the runtime and the CPU do not belong together.
  SG_IMPOSSIBLE,    ///< No scene explains the evidence and the givens.
  SG_CANCELLED,
  SG_OUT_OF_MEMORY,
  SG_INTERNAL
} sg_code;

typedef enum sg_type {
  SG_FLOAT32,
  SG_FLOAT64,
  SG_UINT8,
  SG_INT8,
  SG_UINT16,
  SG_INT16,
  SG_UINT32,
  SG_INT32,
  SG_UINT64,
  SG_INT64
} sg_type;

/// An array in someone else's memory. Wherever a shape is required, one axis with all the values in order will do.
/// With the device SG_CUDA it may lie in the GPU's memory; see sg/sg.h.
typedef struct sg_buffer {
  const void* data;  ///< The element whose indices are all 0.
  int type;          ///< An sg_type.
  int rank;
  const int64_t* shape;
  const int64_t* strides;  ///< In bytes, of any sign. NULL: row-major with no gaps.
} sg_buffer;

typedef struct sg_image {
  /// The grammar's position axes, [z, y, x], with one more in front for channels. NaN is a missing sample.
  sg_buffer values;
  int colour;  ///< The first three channels are red, green and blue, and a model without `channel` reads brightness.
} sg_image;

/// An image's size in samples. Leave an axis that the grammar lacks at 0 or 1.
typedef struct sg_size {
  int64_t width, height, depth;
  double spacing[3];  ///< A sample's size along x, y and z in the grammar's units; 0 stands for 1.
} sg_size;

typedef struct sg_attribute {
  const char* name;
  int count;
  /// An angle's or a direction's index, a scale's pixels, an integer, or a name's index into `names`.
  const double* values;
  const char* const* names;  ///< NULL unless the values are names.
  int is_scale;              ///< Otherwise the values are whole numbers.
} sg_attribute;

typedef struct sg_symbol {
  const char* name;
  int axes;  ///< Position axes: x, then y, then z.
  int attribute_count;
  const sg_attribute* attributes;
  const char* data_model;  ///< NULL unless the symbol is observed.
} sg_symbol;

typedef struct sg_parameter {
  const char* name;
  double value;
  int learned;  ///< A `param`, not a `const`.
} sg_parameter;

typedef struct sg_setting {
  const char* name;
  double value;
} sg_setting;

typedef struct sg_grammar_info {
  const char* name;
  int axes;  ///< The most that any symbol has.
  int symbol_count;
  const sg_symbol* symbols;  ///< Functions take a symbol as an index into these.
  int parameter_count;
  const sg_parameter* parameters;
} sg_grammar_info;

/// A symbol's bricks lie in one array, [attributes..., z, y, x], or in one part for each scale where the step varies.
typedef struct sg_part {
  const char* name;  ///< Such as "s3"; empty for the only part.
  int rank;
  const int64_t* shape;
  double step;  ///< Between grid points, in the grammar's units.
} sg_part;

/// In place of a part's index: [z, y, x] alone, for the event that at least one pose is on at each position.
#define SG_POSITIONS (-1)

/// Calls task(context, i) for every i below count, on any threads, and returns when all have finished.
typedef void (*sg_parallel_for)(void* user, size_t count, void (*task)(void* context, size_t index), void* context);

typedef enum sg_device { SG_CPU, SG_CUDA } sg_device;

/// All zero is the default.
typedef struct sg_engine_options {
  int threads;                   ///< 0: every core.
  int64_t memory_limit;          ///< In bytes; 0: most of the machine's.
  sg_parallel_for parallel_for;  ///< The host's own threads, in place of oneTBB's.
  void* user;                    ///< For parallel_for.
  int device;                    ///< An sg_device.
} sg_engine_options;

typedef struct sg_summary {
  int converged;
  int sweeps;
  int wide_numbers;  ///< The messages left float32's range, so slower arithmetic ran.
  double residual;
  double log_evidence;
  double compile_ms, evidence_ms, inference_ms;
} sg_summary;

/// Start from sg_default_infer_options().
typedef struct sg_infer_options {
  double tolerance;
  int max_sweeps;
  int warm_start;  ///< Start from the last run's messages, as for the next frame of a video.
  /// Called between sweeps on the caller's thread, here and in sg_engine_ask until the next inference. 0 cancels.
  int (*progress)(void* user, const sg_summary* so_far);
  void* user;
} sg_infer_options;

/// One inference of a batch: the arguments of sg_engine_infer, and its outcome.
typedef struct sg_job {
  sg_engine* engine;
  const sg_image* image;
  const sg_infer_options* options;
  sg_summary summary;
  sg_code code;
} sg_job;

typedef struct sg_object {
  int symbol;
  int parent;          ///< An index into the scene's objects, or -1.
  double position[3];  ///< x, y, z in the grammar's units.
  double probability;
  double width, height;  ///< 0 unless the symbol has a box.
  const int* pose;       ///< For each of the symbol's attributes, an index into its values.
} sg_object;

typedef struct sg_numbers {
  const char* name;
  size_t count;
  const double* values;
} sg_numbers;

/// What a data model is asked: to score the bricks of one symbol at one value of each attribute.
typedef struct sg_scoring {
  const float* image;  ///< [channel, z, y, x] with no gaps.
  int channels;
  sg_size size;
  int symbol;
  const int* pose;  ///< As in sg_object.
  int argument_count;
  const sg_numbers* arguments;  ///< One for each of the model's parameters; empty where `observe` leaves it out.
  int table_count;
  const sg_numbers* tables;  ///< The weights after `from`.
  int64_t grid[3];           ///< Points along x, y and z. Point i lies at i * step.
  double step;
  float* log_ratios;  ///< [z, y, x], to be filled with natural-log likelihood ratios.
} sg_scoring;

typedef struct sg_data_model {
  const char* name;
  int parameter_count;
  const char* const* parameters;
  /// Returns NULL, or a message that lasts until this thread's next call. Several threads may call it at once.
  const char* (*score)(void* user, const sg_scoring* scoring);
  void* user;
  void (*release)(void* user);  ///< If not NULL, called once when `user` is no longer needed, even after an error.
} sg_data_model;

/// Stands for a built-in data model, so that a program links only those that its grammars name.
typedef void (*sg_built_in)(void* registry);

// NOLINTEND(readability-identifier-naming)
