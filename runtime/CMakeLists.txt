# So that a program that embeds a grammar can leave out what it never calls.
add_compile_options(-ffunction-sections)

add_subdirectory(support)
add_subdirectory(grammar)
add_subdirectory(inference)
add_subdirectory(cuda)
add_subdirectory(data_models)
add_subdirectory(scenes)
add_subdirectory(learning)
add_subdirectory(api)
if(NOT SG_STANDALONE)
  add_subdirectory(graph)
  add_subdirectory(io)
  add_subdirectory(scoring)
  add_subdirectory(turing)
  add_subdirectory(tiles)
endif()

# Programs that embed a grammar link all of this, and it runs once for each grammar or engine, so it is kept small.
function(sg_optimise_for_size folder)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0.cpp")
  set_property(SOURCE ${ARGN} DIRECTORY ${folder} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
endfunction()
sg_optimise_for_size(api compiled_gpu_code compiled_kernels custom_model description engine_arrays engine_handle errors grammar_handle open
                     scene_handle)
sg_optimise_for_size(data_models arguments observer)
sg_optimise_for_size(grammar attribute_values checks child_values cost layout links pose resolve slots stencils typeset)
sg_optimise_for_size(inference cell_program convergence engine float_range footprint plane_counts pools propagation record
                     schedule slot_width solver tiling)
sg_optimise_for_size(scenes conditioner hidden_terminal neighbourhoods region_text session)
