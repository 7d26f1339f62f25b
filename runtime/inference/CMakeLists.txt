sg_folder_library(sg_inference PUBLIC sg_grammar)
# The copies between layouts are plain loops that need the vectoriser.
target_compile_options(sg_inference PRIVATE $<$<CONFIG:Release>:-O3>)
