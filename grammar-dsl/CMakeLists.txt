find_package(antlr4-runtime REQUIRED)
find_program(SG_ANTLR antlr4 REQUIRED)

# ANTLR 4.10 changed the tables that the tool writes and the runtime reads.
if(NOT SG_ANTLR_VERSION)
  execute_process(COMMAND ${SG_ANTLR} OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "[0-9]+\\.[0-9.]+" version "${banner}")
  set(SG_ANTLR_VERSION ${version} CACHE INTERNAL "The version of the ANTLR tool")
endif()
if((SG_ANTLR_VERSION VERSION_LESS 4.10 AND NOT ANTLR_VERSION VERSION_LESS 4.10)
   OR (ANTLR_VERSION VERSION_LESS 4.10 AND NOT SG_ANTLR_VERSION VERSION_LESS 4.10))
  message(FATAL_ERROR "The ANTLR tool (${SG_ANTLR_VERSION}) and runtime (${ANTLR_VERSION}) must both be older than 4.10, "
                      "or both 4.10 or newer.")
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/SceneLexer.cpp ${generated}/SceneLexer.h ${generated}/SceneParser.cpp ${generated}/SceneParser.h
  COMMAND ${SG_ANTLR} -Dlanguage=Cpp -encoding UTF-8 -no-listener -Werror -package sgc::generated -o ${generated} Scene.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS Scene.g4
  COMMENT "Generating the parser")

sg_folder_library(sgc_syntax PUBLIC sg_grammar PRIVATE antlr4_shared fmt::fmt)
target_sources(sgc_syntax PRIVATE ${generated}/SceneLexer.cpp ${generated}/SceneParser.cpp)
target_include_directories(sgc_syntax SYSTEM PRIVATE ${ANTLR4_INCLUDE_DIR} ${generated})
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -fno-char8_t)
set_source_files_properties(${generated}/SceneLexer.cpp ${generated}/SceneParser.cpp
                            PROPERTIES COMPILE_OPTIONS "-fno-char8_t;-w;-O1")
