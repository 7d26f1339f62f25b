sg_folder_library(sg_cuda PUBLIC sg_inference PRIVATE ${CMAKE_DL_LIBS})
