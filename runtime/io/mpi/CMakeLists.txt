set(module_name libsg_mpi${CMAKE_SHARED_MODULE_SUFFIX})
set_property(SOURCE ../mpi_ranks.cpp TARGET_DIRECTORY sg_io
             PROPERTY COMPILE_DEFINITIONS SG_MPI_MODULE="../${module_folder}/${module_name}")

find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  add_library(sg_mpi MODULE)
  sg_use_folder(sg_mpi)
  target_compile_definitions(sg_mpi PRIVATE OMPI_SKIP_MPICXX)
  target_link_libraries(sg_mpi PRIVATE MPI::MPI_C)
  set_target_properties(sg_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
  install(TARGETS sg_mpi LIBRARY DESTINATION ${module_folder})
  add_dependencies(sg_io sg_mpi)
endif()
