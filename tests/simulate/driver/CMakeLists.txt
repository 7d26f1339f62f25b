# A stand-in for NVIDIA's driver. With LD_LIBRARY_PATH=build/stand-in, any program has a slow GPU.
add_library(sg_stand_in_driver SHARED)
sg_use_folder(sg_stand_in_driver)
target_compile_options(sg_stand_in_driver PRIVATE -fwrapv -ffp-contract=off -ftree-vectorize)
set_target_properties(sg_stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                                    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-in)
