add_subdirectory(support)
add_subdirectory(grammar)
add_subdirectory(graph)
