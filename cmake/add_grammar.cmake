# sg_add_grammar(TARGET GRAMMAR [NAME name] [CPU target] [DEVICE cuda] [SET name=number...] [SHARED_RUNTIME])
#
# Compiles a .sg file, or a standard grammar such as std.curves, into a target, which can then include "name.h".
# It is compiled again whenever the file, an import, the weights or sgc changes.
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# The build must know the header's name before sgc has run, and perhaps before it exists.
function(sg_name_of_grammar file result)
  file(READ "${file}" text)
  string(REGEX REPLACE "\"[^\"\n]*\"|//[^\r\n]*|/\\*[^*]*\\*+([^/*][^*]*\\*+)*/" " " text "${text}")
  string(ASCII 239 187 191 byte_order_mark)
  if(text MATCHES "(^|;|${byte_order_mark})[ \t\r\n]*grammar[ \t\r\n]+([^ \t\r\n;<>:]+)[ \t\r\n]*;")
    set(name "${CMAKE_MATCH_2}")
  else()
    cmake_path(GET file STEM LAST_ONLY name)
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(sg_add_grammar target grammar)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SHARED_RUNTIME" "NAME;CPU;DEVICE" "SET")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sg_add_grammar takes one grammar, then NAME, CPU, DEVICE, SET or SHARED_RUNTIME, "
                        "not ${arg_UNPARSED_ARGUMENTS}")
  endif()

  if(grammar MATCHES "^std\\.([^./]+)$" AND NOT grammar STREQUAL "std.sg")
    set(name ${CMAKE_MATCH_1})
  else()
    cmake_path(ABSOLUTE_PATH grammar NORMALIZE)
    if(NOT EXISTS "${grammar}")
      message(FATAL_ERROR "sg_add_grammar: there is no file ${grammar}")
    endif()
    sg_name_of_grammar("${grammar}" name)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${grammar}")
  endif()
  if(DEFINED arg_NAME)
    set(name "${arg_NAME}")
  endif()
  get_property(names TARGET ${target} PROPERTY SG_GRAMMARS)
  if(name IN_LIST names)
    message(FATAL_ERROR "sg_add_grammar: ${target} already has a grammar called ${name}; give this one a NAME")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY SG_GRAMMARS "${name}")

  if(TARGET sg::sgc AND NOT CMAKE_CROSSCOMPILING)
    set(sgc $<TARGET_FILE:sg::sgc>)
    set(tool sg::sgc)
  else()
    find_program(SG_SGC sgc REQUIRED DOC "An sgc that runs on this machine" NO_CMAKE_FIND_ROOT_PATH)
    set(sgc ${SG_SGC})
    set(tool ${SG_SGC})
  endif()
  if(NOT DEFINED arg_CPU)
    set(arg_CPU ${CMAKE_SYSTEM_PROCESSOR})
  endif()
  if(NOT DEFINED arg_DEVICE)
    set(arg_DEVICE cpu)
  endif()
  list(TRANSFORM arg_SET PREPEND --set=)

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-grammars)
  add_custom_command(
    OUTPUT "${folder}/${name}.o" "${folder}/${name}.h"
    COMMAND ${sgc} compile "${grammar}" -o ${folder} "--name=${name}" --emit obj --target ${arg_CPU} --depfile
            --device ${arg_DEVICE} ${arg_SET}
    DEPENDS ${tool}
    DEPFILE "${folder}/${name}.d"
    COMMENT "Compiling the grammar ${name}"
    VERBATIM)
  # A target of its own lets the call stand in another folder than the target's.
  list(LENGTH names index)
  add_custom_target(${target}-grammar-${index} DEPENDS "${folder}/${name}.o" "${folder}/${name}.h")
  add_dependencies(${target} ${target}-grammar-${index})
  set_source_files_properties("${folder}/${name}.o" TARGET_DIRECTORY ${target} PROPERTIES GENERATED TRUE)
  target_sources(${target} PRIVATE "${folder}/${name}.o")
  # With -I, a grammar called signal or time would hide the system's header.
  target_compile_options(${target} PUBLIC $<BUILD_INTERFACE:-iquote${folder}>)

  set(runtime sg::sg)
  if(arg_SHARED_RUNTIME)
    set(runtime sg::shared)
  endif()
  # Unlike target_link_libraries, these go with both of that command's signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${runtime})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${runtime})
endfunction()

cmake_policy(POP)
