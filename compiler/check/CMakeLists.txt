add_library(sgc_check INTERFACE)
target_link_libraries(sgc_check INTERFACE sg_grammar)
