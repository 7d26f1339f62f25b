sg_folder_library(sg_graph PUBLIC sg_grammar)
