sg_folder_library(sg_oracle PUBLIC sg_graph)
add_subdirectory(generator)
