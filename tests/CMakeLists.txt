add_subdirectory(unit)
add_subdirectory(oracle)
add_subdirectory(golden/diagnostics)
add_subdirectory(differential)
