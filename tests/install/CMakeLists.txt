# The slow ones build the project again; `./run test -C slow` adds them.
function(sg_install_test name)
  add_test(NAME install_${name} ${ARGN} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${PROJECT_BINARY_DIR})
endfunction()
sg_install_test(package)
sg_install_test(names)
sg_install_test(older_cpus CONFIGURATIONS slow)
sg_install_test(aarch64 CONFIGURATIONS slow)
sg_install_test(threads CONFIGURATIONS slow)
sg_install_test(fetch_content CONFIGURATIONS slow)
sg_install_test(pip CONFIGURATIONS slow)
sg_install_test(deb CONFIGURATIONS slow)
set_tests_properties(install_deb PROPERTIES SKIP_RETURN_CODE 77)

# Built here too, where the linter sees them.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/embedding embedding)
add_test(NAME example_find_curves COMMAND find_curves)
add_test(NAME example_video COMMAND video)
