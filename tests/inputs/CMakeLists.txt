find_package(Python REQUIRED COMPONENTS Interpreter)

function(sg_input_test name selection)
  add_test(NAME ${name} ${ARGN} COMMAND ${Python_EXECUTABLE} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR} ${selection})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "SGC=$<TARGET_FILE:sgc>;SG_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()
sg_input_test(typeset_tests "-k=typeset")
sg_input_test(limits_tests "-k=limits and not costly")
sg_input_test(limits_costly_tests "-k=costly" CONFIGURATIONS slow)
