sg_folder_library(sg_api PUBLIC sg_cuda sg_learning)
target_include_directories(sg_api PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>)
# Conversions of pixels are plain loops.
set_source_files_properties(buffers.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

sg_add_fingerprint(
  sg_api SYMBOL sg::abi::layout_fingerprint HEADER runtime/api/compiled.h SALT ${PROJECT_VERSION}
  PATTERNS runtime/api/archive.h runtime/api/compiled.h runtime/data_models/weights.h runtime/grammar/expression.h
           runtime/grammar/grammar.h runtime/grammar/problem.h runtime/inference/*record* runtime/inference/kernels.h
           runtime/inference/number.h runtime/cuda/device.h runtime/cuda/tasks.h)

# Each built-in data model gets an entry in an object file of its own, so that a program links only those that it uses.
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ../data_models/*/*.h)
foreach(header ${headers})
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(REGEX MATCHALL "DataModelKind [a-z0-9_]+_kind\\(\\)" kinds "${text}")
  foreach(kind ${kinds})
    string(REGEX REPLACE "DataModelKind (.*)_kind.*" "\\1" name ${kind})
    configure_file(built_in.cpp.in built_in_${name}.cpp @ONLY)
    target_sources(sg_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in_${name}.cpp)
  endforeach()
endforeach()
