#pragma once

#include <sg/learn.h>

#include "runtime/api/grammar_handle.h"
#include "runtime/inference/gpu_arrays.h"
#include "runtime/learning/learner.h"

struct sg_learned {  // NOLINT(readability-identifier-naming)
  sg_learned(const sg_grammar& source, const sg::Learner& learner, std::vector<sg_iteration> history);
  sg_learned(const sg_learned&) = delete;
  sg_learned& operator=(const sg_learned&) = delete;

  sg_grammar grammar;
  std::vector<sg::SourceFile> sources;
  std::vector<sg::LearnedNumber> numbers;
  std::string weights;

  std::vector<sg_iteration> iterations;
  std::vector<sg_source> sources_for_c;
  std::vector<sg_learned_number> numbers_for_c;
  sg_learned_info info{};
};

namespace sg::abi {

/// A dataset that reads the caller's arrays. Throws Error, naming the example, for any that does not fit the grammar.
/// With a GPU, which must outlive the dataset, they may lie in its memory.
Dataset dataset_of(const sg_grammar& grammar, std::span<const sg_example> examples, GpuArrays* gpu);

}  // namespace sg::abi
