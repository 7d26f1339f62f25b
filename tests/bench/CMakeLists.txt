add_executable(sg_bench)
sg_use_folder(sg_bench)
target_link_libraries(sg_bench PRIVATE sg_simulate sgc_check sgc_codegen)
set_source_files_properties(baseline.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
add_subdirectory(turing)

add_subdirectory(compiled)

option(SG_BENCH_DLIB "Build sg_bench_faces, which needs libdlib-dev and libdlib-data" OFF)
if(SG_BENCH_DLIB)
  add_subdirectory(faces)
endif()

find_library(opencv_objdetect_library opencv_objdetect)
if(opencv_objdetect_library)
  add_subdirectory(pedestrians)
endif()
