# The first python3 on PATH need not be the one that has numpy.
function(sg_require_numpy result interpreter)
  execute_process(COMMAND ${interpreter} -c "import numpy" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(Python_EXECUTABLE python3 VALIDATOR sg_require_numpy)
find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h)
if(Python_EXECUTABLE)
  find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
endif()
if(NOT Python_FOUND OR NOT PYBIND11_INCLUDE_DIR)
  message(WARNING "The Python module is left out: it needs Python 3.11 or later with its headers and numpy, and "
                  "pybind11. -DSG_PYTHON=OFF silences this.")
  return()
endif()

# PYTHONPATH=build/python imports the package without installing it.
set(package ${PROJECT_BINARY_DIR}/python/sg)
file(MAKE_DIRECTORY ${package})
file(GLOB python_files CONFIGURE_DEPENDS sg/*.py sg/*.pyi sg/py.typed)
foreach(path ${python_files})
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()

Python_add_library(sg_python MODULE WITH_SOABI)
sg_use_folder(sg_python)
target_include_directories(sg_python SYSTEM PRIVATE ${PYBIND11_INCLUDE_DIR})
target_link_libraries(sg_python PRIVATE sgc_api sgc_check)
target_compile_definitions(sg_python PRIVATE SG_VERSION="${PROJECT_VERSION}")
target_compile_options(sg_python PRIVATE -O1) # No time is spent in here, and pybind11 is slow to compile.
set_target_properties(sg_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
                                           CXX_VISIBILITY_PRESET hidden)

if(NOT SG_PYTHON_INSTALL_DIR)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import os, sysconfig as s; print(os.path.relpath(s.get_path('platlib'), s.get_path('data')))"
    OUTPUT_VARIABLE SG_PYTHON_INSTALL_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()
install(TARGETS sg_python LIBRARY DESTINATION ${SG_PYTHON_INSTALL_DIR}/sg)
install(FILES ${python_files} DESTINATION ${SG_PYTHON_INSTALL_DIR}/sg)
set_target_properties(sg_python PROPERTIES SG_PYTHON_MINOR ${Python_VERSION_MINOR})
