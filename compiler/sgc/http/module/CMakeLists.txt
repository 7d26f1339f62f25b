# Debian's cpp-httplib brings OpenSSL and Brotli, which would add milliseconds to every start of sgc.
find_package(PkgConfig REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

add_library(sg_http MODULE)
sg_use_folder(sg_http)
target_compile_options(sg_http PRIVATE -O1)
target_link_libraries(sg_http PRIVATE PkgConfig::HTTPLIB)
set_target_properties(sg_http PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sg)
install(TARGETS sg_http LIBRARY DESTINATION lib/sg)
