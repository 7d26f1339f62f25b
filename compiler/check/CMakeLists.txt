file(GLOB standard_grammars CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/*.sg ${PROJECT_SOURCE_DIR}/stdlib/*.weights
     ${PROJECT_SOURCE_DIR}/stdlib/*.vocabulary)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/standard_library.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${standard_grammars}" -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${standard_grammars} embed.cmake
  COMMENT "Embedding the standard library"
  VERBATIM)

sg_folder_library(sgc_check PUBLIC sgc_syntax PRIVATE fmt::fmt)
target_sources(sgc_check PRIVATE ${embedded})
