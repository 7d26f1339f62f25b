#include <ostream>

#include "compiler/check/sources.h"
#include "compiler/sgc/commands.h"
#include "grammar-dsl/format.h"
#include "runtime/io/file.h"
#include "runtime/io/staged_folder.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

/// A link stays a link, and the file keeps its permissions.
void rewrite(const fs::path& name, const std::string& text) {
  const fs::path path = canonical(name);
  const fs::perms allowed = status(path).permissions();
  if ((allowed & fs::perms::owner_write) == fs::perms::none) throw sg::FileError("write", name, "it is read-only");
  sg::StagedFolder folder(path.parent_path());
  const fs::path staged = folder.file(path.filename());
  sg::write_text(staged, text);
  permissions(staged, allowed);
  folder.commit();
}

/// Returns whether all is well.
bool format_file(const std::string& name, bool check, const Console& console) {
  const bool piped = name == "-";
  const sg::SourceFile source = piped ? sg::SourceFile{"<input>", read_file("/dev/stdin").text} : read_file(name);
  const std::string text = format_source(source);
  if (check) {
    if (text != source.text) console.print(source.name + " is not formatted");
    return text == source.text;
  }
  if (piped) {
    console.out << text;
  } else if (text != source.text) {
    rewrite(name, text);
    console.print("Formatted " + name);
  }
  return true;
}

}  // namespace

int run_command(const FmtOptions& options, const Console& console) {
  int status = exit_done;
  for (const std::string& name : options.files) {
    console.stop_if_interrupted();
    try {
      if (!format_file(name, options.check, console)) status = exit_bad_input;
    } catch (const sg::Error&) {
      report_failure(console);
      status = exit_bad_input;
    }
  }
  return status;
}

}  // namespace sgc
