find_package(doctest REQUIRED)
add_library(sg_test_main OBJECT main.cpp)
target_link_libraries(sg_test_main PUBLIC doctest::doctest)

# One test program for the current folder; the other arguments are the libraries under test.
function(sg_folder_tests target)
  add_executable(${target})
  sg_use_folder(${target})
  target_compile_options(${target} PRIVATE -O1)
  target_link_libraries(${target} PRIVATE sg_test_main ${ARGN})
  target_compile_definitions(${target} PRIVATE SG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${target} COMMAND ${target})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
