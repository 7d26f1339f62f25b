# Defines `const std::uint64_t SYMBOL`, declared in HEADER, as a hash of SALT and of the files that match the patterns.
function(sg_add_fingerprint target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SYMBOL;HEADER;SALT" "PATTERNS")
  list(TRANSFORM arg_PATTERNS PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${arg_PATTERNS})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/fingerprint.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DSYMBOL=${arg_SYMBOL} -DHEADER=${arg_HEADER} -DSALT=${arg_SALT}
            -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Hashing the sources for ${arg_SYMBOL}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  foreach(path ${FILES})
    file(SHA256 ${path} hash)
    string(APPEND SALT ${hash})
  endforeach()
  string(SHA256 hash "${SALT}")
  string(SUBSTRING ${hash} 0 16 hash)
  file(WRITE ${OUTPUT} "#include \"${HEADER}\"\n\nconst std::uint64_t ${SYMBOL} = 0x${hash}U;\n")
endif()
