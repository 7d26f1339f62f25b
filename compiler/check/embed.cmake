# Writes OUTPUT, which defines sgc::standard_library() with the contents of FILES.
set(entries "")
foreach(path ${FILES})
  cmake_path(GET path STEM LAST_ONLY name)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "      {\"std.${name}\", \"${escaped}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"compiler/check/standard_library.h\"

std::span<const sgc::StandardGrammar> sgc::standard_library() {
  static constexpr StandardGrammar grammars[] = {
${entries}  };
  return grammars;
}
")
