# Each script gets a folder to work in, and finds the program just built on its PATH.
function(sg_script_test name script)
  add_test(NAME ${name} COMMAND ${script} ${CMAKE_CURRENT_BINARY_DIR}/${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION
                       "PATH=path_list_prepend:$<TARGET_FILE_DIR:sgc>;SG_CACHE_DIR=set:${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/[0-9]*/run.sh)
foreach(script ${scripts})
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  sg_script_test(example_${name} ${script})
endforeach()

sg_script_test(tutorial ${CMAKE_CURRENT_SOURCE_DIR}/run_page.sh ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
