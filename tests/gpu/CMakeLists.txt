add_library(sg_gpu_checks OBJECT)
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
target_compile_definitions(sg_gpu_checks PRIVATE SG_REFERENCE="${reference}/")
target_link_libraries(sg_gpu_check PRIVATE sg_gpu_checks)
target_link_options(sg_gpu_check PRIVATE -static-libstdc++ LINKER:--disable-new-dtags)
set_target_properties(sg_gpu_check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/gpu-check BUILD_RPATH $ORIGIN)
foreach(library fmt::fmt TBB::tbb)
  add_custom_command(TARGET sg_gpu_check POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${library}>
                     ${PROJECT_BINARY_DIR}/gpu-check/$<TARGET_SONAME_FILE_NAME:${library}>)
endforeach()
