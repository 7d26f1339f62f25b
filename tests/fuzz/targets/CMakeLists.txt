find_package(nlohmann_json REQUIRED)
sg_folder_library(sg_fuzz_targets PRIVATE sgc_check sg_io sg_learning sg_turing fmt::fmt nlohmann_json::nlohmann_json)
# The commands' library would bring the whole back end, which doubles the wait for a fuzzer.
set(commands ${PROJECT_SOURCE_DIR}/compiler/sgc)
target_sources(sg_fuzz_targets PRIVATE ${commands}/checkpoint_file.cpp ${commands}/option_values.cpp
                                       ${commands}/workbench/statements.cpp)
target_compile_options(sg_fuzz_targets PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(sg_fuzz_targets PRIVATE SG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
