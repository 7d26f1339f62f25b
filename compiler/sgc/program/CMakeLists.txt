add_executable(sgc)
sg_use_folder(sgc)
target_link_libraries(sgc PRIVATE sgc_commands)
