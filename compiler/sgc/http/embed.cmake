# Writes OUTPUT, which defines sgc::FUNCTION() with the contents of FILES.
set(type.html "text/html; charset=utf-8")
set(type.css "text/css; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.svg "image/svg+xml")
foreach(path ${FILES})
  cmake_path(GET path FILENAME name)
  cmake_path(GET path EXTENSION LAST_ONLY ending)
  if(name STREQUAL "index.html")
    set(name "")
  endif()
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND pages "  pages[\"/${name}\"] = {\"${type${ending}}\", \"${escaped}\"};\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"

sgc::http::Pages sgc::${FUNCTION}() {
  http::Pages pages;
${pages}  return pages;
}
")
