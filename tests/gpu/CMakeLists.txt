add_library(sg_gpu_checks STATIC)
sg_use_folder(sg_gpu_checks)
target_link_libraries(sg_gpu_checks PUBLIC sg::sg fmt::fmt)

# Built only when asked for, since its grammars are slow to compile. gpu-check/ gets the program and the two libraries
# that it needs, so the folder can go to a machine with only a driver.
configure_file(grammars.cpp.in grammars.cpp COPYONLY)
add_executable(sg_gpu_check EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/grammars.cpp)
# The CPU only checks the answers, so its oldest instructions will do, and compile soonest.
if(CMAKE_SYSTEM_PROCESSOR MATCHES x86)
  set(cpu CPU sse)
endif()
set(reference ${PROJECT_SOURCE_DIR}/tests/data/reference)
sg_add_grammar(sg_gpu_check ${reference}/curves.sg NAME reference DEVICE cuda ${cpu})
sg_add_grammar(sg_gpu_check std.curves DEVICE cuda ${cpu})
sg_add_grammar(sg_gpu_check std.face_parts DEVICE cuda ${cpu})
sg_add_grammar(sg_gpu_check ribbons.sg DEVICE cuda ${cpu})
target_compile_definitions(sg_gpu_checks PRIVATE SG_REFERENCE="${reference}/")
target_link_libraries(sg_gpu_check PRIVATE sg_gpu_checks)
target_link_options(sg_gpu_check PRIVATE -static-libstdc++ LINKER:--disable-new-dtags)
set_target_properties(sg_gpu_check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/gpu-check BUILD_RPATH $ORIGIN)
foreach(library fmt::fmt TBB::tbb)
  add_custom_command(TARGET sg_gpu_check POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${library}>
                     ${PROJECT_BINARY_DIR}/gpu-check/$<TARGET_SONAME_FILE_NAME:${library}>)
endforeach()

# Without a card, the interfaces run on the stand-in driver.
set(stand_in "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:sg_stand_in_driver>")
configure_file(interfaces_main.cpp.in interfaces_main.cpp COPYONLY)
add_executable(gpu_api_tests ${CMAKE_CURRENT_BINARY_DIR}/interfaces_main.cpp)
sg_add_grammar(gpu_api_tests std.curves DEVICE cuda ${cpu})
target_link_libraries(gpu_api_tests PRIVATE sg_gpu_checks)
add_test(NAME gpu_api_tests COMMAND gpu_api_tests)
set_tests_properties(gpu_api_tests PROPERTIES ENVIRONMENT ${stand_in})
if(TARGET sg_python)
  add_test(NAME gpu_interface_tests COMMAND ${Python_EXECUTABLE} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(gpu_interface_tests PROPERTIES ENVIRONMENT
                       "${stand_in};PYTHONPATH=${PROJECT_BINARY_DIR}/python;SGC=$<TARGET_FILE:sgc>")
endif()
