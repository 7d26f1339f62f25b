find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
sg_folder_library(sgc_commands PRIVATE sgc_api sgc_check sgc_codegen sg_scenes sg_io sg_graph sg_scoring sg_tiles
                                       CLI11::CLI11 nlohmann_json::nlohmann_json)
file(GLOB printers CONFIGURE_DEPENDS dump/*.cpp usage/*.cpp)
target_sources(sgc_commands PRIVATE ${printers})

add_subdirectory(http)
find_library(EDIT_LIBRARY edit REQUIRED)
file(GLOB interactive CONFIGURE_DEPENDS workbench/*.cpp repl/*.cpp view/*.cpp)
target_sources(sgc_commands PRIVATE ${interactive})
target_link_libraries(sgc_commands PRIVATE sgc_http ${EDIT_LIBRARY})
sg_embed_pages(sgc_commands viewer_pages compiler/sgc/view/pages.h view/page)
set_source_files_properties(${interactive} PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(workbench/flat_map.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno")

file(GLOB turing CONFIGURE_DEPENDS turing/*.cpp)
target_sources(sgc_commands PRIVATE ${turing})
target_link_libraries(sgc_commands PRIVATE sg_turing)
sg_embed_pages(sgc_commands preparation_pages compiler/sgc/turing/page.h turing/page)
set_source_files_properties(${turing} PROPERTIES COMPILE_OPTIONS -O1)

set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS
                                                        SG_VERSION="${PROJECT_VERSION}")
add_subdirectory(program)
