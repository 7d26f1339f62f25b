sg_folder_library(sg_scenes PUBLIC sg_inference)
target_compile_options(sg_scenes PRIVATE -ftree-vectorize)
