find_package(LLD REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/lld)

add_library(sg_lld MODULE)
sg_use_folder(sg_lld)
target_include_directories(sg_lld SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${LLD_INCLUDE_DIRS})
target_link_libraries(sg_lld PRIVATE lldELF lldCommon)
set_target_properties(sg_lld PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sg)
install(TARGETS sg_lld LIBRARY DESTINATION lib/sg)
