# Writes OUTPUT, which defines sgc::standard_library() and sgc::standard_weights() with the contents of FILES.
foreach(path ${FILES})
  cmake_path(GET path FILENAME name)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  if(name MATCHES "^(.*)\\.sg$")
    string(APPEND grammars "      {\"std.${CMAKE_MATCH_1}\", \"${escaped}\"sv},\n")
  else()
    string(APPEND weights "  if (name == \"${name}\") return \"${escaped}\"sv;\n")
  endif()
endforeach()
file(WRITE ${OUTPUT} "#include \"compiler/check/standard_library.h\"

using namespace std::string_view_literals;

std::span<const sgc::StandardGrammar> sgc::standard_library() {
  static constexpr StandardGrammar grammars[] = {
${grammars}  };
  return grammars;
}

std::string_view sgc::standard_weights([[maybe_unused]] std::string_view name) {
${weights}  return {};
}
")
