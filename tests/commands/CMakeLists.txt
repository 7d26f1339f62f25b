find_package(nlohmann_json REQUIRED)
sg_folder_tests(sgc_command_tests sgc_commands sg_io nlohmann_json::nlohmann_json)
target_compile_definitions(sgc_command_tests PRIVATE SGC_PROGRAM="$<TARGET_FILE:sgc>")
add_dependencies(sgc_command_tests sgc)
