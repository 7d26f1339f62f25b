add_test(NAME interactive_tests COMMAND ${Python_EXECUTABLE} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(interactive_tests PROPERTIES ENVIRONMENT
                     "SGC=$<TARGET_FILE:sgc>;SG_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;SG_SCREENSHOTS=${CMAKE_CURRENT_BINARY_DIR}")
