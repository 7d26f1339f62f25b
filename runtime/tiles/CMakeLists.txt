sg_folder_library(sg_tiles PUBLIC sg_scenes sg_data_models sg_io)
target_compile_options(sg_tiles PRIVATE -ftree-vectorize)
