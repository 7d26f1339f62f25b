sg_folder_library(sg_cuda PUBLIC sg_inference PRIVATE sg_data_models ${CMAKE_DL_LIBS})
