sg_folder_library(sg_scenes PUBLIC sg_grammar)
