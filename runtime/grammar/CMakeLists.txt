sg_folder_library(sg_grammar PUBLIC sg_support)
