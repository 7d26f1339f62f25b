sg_folder_library(sg_fuzz_targets PRIVATE sgc_commands sgc_check sg_io)
target_compile_options(sg_fuzz_targets PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(sg_fuzz_targets PRIVATE SG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
