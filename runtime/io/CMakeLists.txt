find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

sg_folder_library(sg_io PUBLIC sg_data_models sg_scenes
                  PRIVATE PNG::PNG nlohmann_json::nlohmann_json ${ZIP_LIBRARY} ${CSV_LIBRARY} ${CMAKE_DL_LIBS})
file(GLOB parts CONFIGURE_DEPENDS pictures/*.cpp truth/*.cpp)
target_sources(sg_io PRIVATE ${parts})
target_compile_options(sg_io PRIVATE -ftree-vectorize -fno-trapping-math)

# A module lies at the same place relative to a program in the build tree and in an installation.
set(module_folder lib/sg)
add_subdirectory(opencv)
add_dependencies(sg_io sg_opencv)
target_compile_definitions(sg_io PRIVATE SG_OPENCV_MODULE="../${module_folder}/$<TARGET_FILE_NAME:sg_opencv>")
add_subdirectory(mpi)
add_subdirectory(tiff)
