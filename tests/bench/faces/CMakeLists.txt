find_library(dlib_library dlib REQUIRED)
find_library(blas_library blas REQUIRED)
find_library(lapack_library lapack REQUIRED)
find_file(dlib_landmarks shape_predictor_68_face_landmarks.dat PATH_SUFFIXES share/dlib REQUIRED)
add_executable(sg_bench_faces)
sg_use_folder(sg_bench_faces)
target_link_libraries(sg_bench_faces PRIVATE sgc_api sgc_check sgc_codegen sg_scenes sg_io ${dlib_library}
                                             ${blas_library} ${lapack_library})
set_source_files_properties(rival.cpp PROPERTIES COMPILE_OPTIONS "-O3;-DNDEBUG;-march=native;-w"
                                                 COMPILE_DEFINITIONS "DLIB_LANDMARKS=\"${dlib_landmarks}\"")
