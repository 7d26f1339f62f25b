add_subdirectory(module)
sg_folder_library(sgc_http PRIVATE sg_io)
add_dependencies(sgc_http sg_http)
target_compile_definitions(sgc_http PRIVATE SG_HTTP_MODULE="../lib/sg/$<TARGET_FILE_NAME:sg_http>")

# Defines `sgc::http::Pages FUNCTION()`, declared in HEADER, with the files of FOLDER; index.html is the page at /.
function(sg_embed_pages target function header folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DFUNCTION=${function} -DHEADER=${header} -DOUTPUT=${output} -P ${script}
    DEPENDS ${files} ${script}
    COMMENT "Embedding ${folder}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
