sg_folder_library(sgc_ir PUBLIC sg_inference)
