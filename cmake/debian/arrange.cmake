# Moves the staged files to where Debian looks for them.
set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)
file(RENAME ${usr}/share/zsh/site-functions ${usr}/share/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${usr}/share/man/man1/sgc.1 COMMAND_ERROR_IS_FATAL ANY)

if(CPACK_SG_PYTHON)
  file(GLOB python_folder ${usr}/lib/python3.*)
  if(NOT IS_DIRECTORY "${python_folder}/dist-packages")
    message(FATAL_ERROR "The module was built for ${CPACK_SG_PYTHON}, which is not Debian's Python. "
                        "Configure with -DPython_EXECUTABLE=/usr/bin/python3.")
  endif()
  file(RENAME ${python_folder} ${usr}/lib/python3)
endif()
