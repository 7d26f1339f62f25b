# Gives a target the sources of the current folder, the project's warnings, and includes from the project's root.
function(sg_use_folder target)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                           $<$<BOOL:${SG_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# One static library for the current folder; the other arguments go to target_link_libraries.
function(sg_folder_library target)
  add_library(${target} STATIC)
  sg_use_folder(${target})
  if(ARGN)
    target_link_libraries(${target} ${ARGN})
  endif()
endfunction()
