add_executable(sg_golden_diagnostics)
sg_use_folder(sg_golden_diagnostics)
target_link_libraries(sg_golden_diagnostics PRIVATE sgc_check)
target_compile_definitions(sg_golden_diagnostics PRIVATE SG_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                         SG_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}/scratch")
add_test(NAME sg_golden_diagnostics COMMAND sg_golden_diagnostics)
