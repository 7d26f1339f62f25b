find_package(TIFF 4.5 REQUIRED)

add_library(sg_tiff MODULE)
sg_use_folder(sg_tiff)
target_compile_options(sg_tiff PRIVATE -ftree-vectorize)
target_link_libraries(sg_tiff PRIVATE TIFF::TIFF)
set_target_properties(sg_tiff PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
install(TARGETS sg_tiff LIBRARY DESTINATION ${module_folder})
add_dependencies(sg_io sg_tiff)
set_property(SOURCE ../tiff_file.cpp TARGET_DIRECTORY sg_io PROPERTY COMPILE_DEFINITIONS
                                                                     SG_TIFF_MODULE="../${module_folder}/libsg_tiff.so")
