find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
sg_folder_library(sgc_commands PRIVATE sgc_api sgc_check sgc_codegen sg_scenes sg_io sg_graph sg_scoring
                                       CLI11::CLI11 nlohmann_json::nlohmann_json)
file(GLOB printers CONFIGURE_DEPENDS dump/*.cpp usage/*.cpp)
target_sources(sgc_commands PRIVATE ${printers})
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS
                                                        SG_VERSION="${PROJECT_VERSION}")
add_subdirectory(program)
