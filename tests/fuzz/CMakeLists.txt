add_subdirectory(targets)
add_subdirectory(libfuzzer)
sg_folder_tests(fuzz_tests sg_fuzz_targets)
