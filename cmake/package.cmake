# `cpack` makes a Debian package of everything that `cmake --install` installs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sgc)
set(CPACK_PACKAGE_CONTACT "The sgc authors" CACHE STRING "The package's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "sgc finds objects and their parts in images, volumes and signals, by belief
propagation over a grammar that describes them. This package holds the
command, the libraries for C and C++, and the Python module.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# dpkg-shlibdeps finds the shared libraries. These are what find_package(sg) and the Python module need besides.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libfmt-dev, libtbb-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/triggers)
if(TARGET sg_python)
  get_target_property(minor sg_python SG_PYTHON_MINOR)
  math(EXPR next "${minor} + 1")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", python3 (>= 3.${minor}~), python3 (<< 3.${next}), python3-numpy")
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/postinst
       ${CMAKE_CURRENT_LIST_DIR}/debian/prerm)
  set(CPACK_SG_PYTHON ${Python_EXECUTABLE})
endif()
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian/arrange.cmake)

install(FILES LICENSE DESTINATION share/doc/sgc RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/sgc)
install(DIRECTORY editors DESTINATION share/sgc)
include(CPack)
