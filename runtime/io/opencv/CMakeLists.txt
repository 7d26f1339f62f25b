# Debian's packages of single OpenCV modules have no CMake configuration.
find_path(OPENCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGCODECS_LIBRARY opencv_imgcodecs REQUIRED)
find_package(JPEG REQUIRED)

add_library(sg_opencv MODULE)
sg_use_folder(sg_opencv)
target_include_directories(sg_opencv SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(sg_opencv PRIVATE ${OPENCV_IMGCODECS_LIBRARY} ${OPENCV_CORE_LIBRARY} JPEG::JPEG)
set_target_properties(sg_opencv PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
install(TARGETS sg_opencv LIBRARY DESTINATION ${module_folder})
