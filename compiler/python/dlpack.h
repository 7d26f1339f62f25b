// The layout of DLPack's DLManagedTensor, which every version of the protocol exchanges unchanged.
#pragma once

#include <cstdint>

namespace sgc::python::dlpack {

constexpr std::int32_t cuda = 2;

struct Type {
  enum Code : std::uint8_t { Signed, Unsigned, Float, Boolean = 6 };
  std::uint8_t code;
  std::uint8_t bits;
  std::uint16_t lanes;
};

struct Tensor {
  void* data;
  std::int32_t device_type;
  std::int32_t device_index;
  std::int32_t rank;
  Type type;
  std::int64_t* shape;
  std::int64_t* strides;  ///< In elements. Null: row-major with no gaps.
  std::uint64_t byte_offset;
  void* context;
  void (*deleter)(Tensor* self);
};

}  // namespace sgc::python::dlpack
