sg_folder_library(sgc_api PUBLIC sg_api PRIVATE sgc_check sgc_codegen sg_io)
