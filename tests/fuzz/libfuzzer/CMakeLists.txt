# Every build compiles the entry, and only one with sanitizers has libFuzzer to link it with.
sg_folder_library(sg_fuzz_entry PRIVATE sg_fuzz_targets)
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  add_executable(sg_fuzz)
  target_link_libraries(sg_fuzz PRIVATE sg_fuzz_targets)
  target_sources(sg_fuzz PRIVATE $<TARGET_OBJECTS:sg_fuzz_entry>)
  target_link_options(sg_fuzz PRIVATE -fsanitize=fuzzer)
endif()
