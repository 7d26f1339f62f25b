#include "tests/fuzz/targets/target.h"

#include <limits>
#include <set>
#include <stdexcept>

#include "compiler/check/load.h"
#include "runtime/io/file.h"

namespace sg::fuzz {

namespace fs = std::filesystem;

std::map<std::string, Target (*)(const fs::path&)> targets() {
  return {{"grammar", grammar_target},
          {"images", images_target},
          {"tables", tables_target},
          {"turing", turing_target},
          {"weights", weights_target}};
}

bool accepts(const std::function<void()>& work) try {
  work();
  return true;
} catch (const Error&) {
  return false;
}

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(std::string("it should hold that ") + property);
}

Seeds project_files(const std::string& folder, const std::string& extension, std::size_t most_bytes) {
  std::set<fs::path> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(fs::path(SG_SOURCE_DIR) / folder))
    if (entry.path().extension() == extension && entry.file_size() <= most_bytes) paths.insert(entry.path());
  Seeds seeds;
  for (const fs::path& path : paths) seeds.push_back(contents(path));
  return seeds;
}

std::string contents(const fs::path& path) { return read_bytes(path, std::numeric_limits<std::int64_t>::max()); }

fs::path written(const fs::path& path, std::string_view bytes) {
  remove(path);  // Some file systems flush a file that is written over.
  write_text(path, bytes);
  return path;
}

std::shared_ptr<const Model> varied_model() {
  return resolve(sgc::parse_grammar(R"(
    symbol FACE: (x, y, s: scale(8..16, per_octave = 1), t: angle(4)) step s / 4 root 1e-3 box (s, s);
    symbol EYE: (x, y, side: {left, right}, flip: mirror, n: -1..1) root 1e-4;
    symbol INK: (x, y) root 1e-4;
    symbol SCENE: () root 0.5;
  )"));
}

}  // namespace sg::fuzz
