sg_folder_library(sgc_lower PUBLIC sgc_ir)
