#include <fmt/core.h>

#include <ranges>

#include "compiler/api/read_weights.h"
#include "compiler/check/sources.h"
#include "compiler/codegen/gpu_code.h"
#include "compiler/codegen/jit.h"
#include "compiler/codegen/library.h"
#include "compiler/codegen/packaging.h"
#include "compiler/sgc/commands.h"
#include "compiler/sgc/loaded_grammar.h"
#include "runtime/io/file.h"
#include "runtime/io/staged_folder.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;
using codegen::Output;

/// A path as make and Ninja read it.
std::string for_make(const fs::path& path) {
  std::string text;
  for (const char letter : absolute(path).lexically_normal().string()) {
    if (letter == ' ' || letter == '#' || letter == '$') text += letter == '$' ? '$' : '\\';
    text += letter;
  }
  return text;
}

class Compilation {
 public:
  Compilation(const CompileOptions& options, const Console& console)
      : options_(options),
        console_(console),
        loaded_(options.common),
        name_(options.name.empty() ? loaded_.grammar().name : options.name),
        interface_(*loaded_.model, name_, built_in_names(), options.device == "cuda"),
        folder_(options.output) {
    console.show(loaded_.observer.warnings(), loaded_.grammar().files);
    if (exists(fs::path("/usr/include") / (name_ + ".h")))
      console.warn(
          fmt::format("with -I, {0}.h would hide the system's <{0}.h>; use -iquote, or another --name", name_));
    gather_sources();
  }

  void run(const codegen::Platform& platform) {
    const auto library = [&](Output output) {
      console_.stop_if_interrupted();
      return compile_library(*loaded_.model, bundle_, interface_, platform, output);
    };
    if (options_.device == "cuda") bundle_.gpu = gpu_library(*loaded_.model);
    if (wants("ptx")) write(name_ + ".ptx", dump_ptx(*loaded_.model));
    if (wants("ir")) write(name_ + ".ir", dump_stage(*loaded_.model, Stage::Ir));
    if (wants("llvm")) write(name_ + ".ll", library(Output::Llvm));
    if (wants("asm")) write(name_ + ".s", library(Output::Assembly));
    if (wants("obj") || wants("static") || wants("shared")) write_binaries(library(Output::Object));
    write(name_ + ".h", interface_.header());
    if (options_.depfile) write(name_ + ".d", dependencies());
    console_.stop_if_interrupted();
    commit();
  }

 private:
  static std::vector<std::string> built_in_names() {
    const sg::DataModelRegistry models = sg::built_in_data_models();
    return {std::views::keys(models).begin(), std::views::keys(models).end()};
  }

  [[nodiscard]] bool wants(const std::string& form) const {
    return options_.forms.empty() ? form == "static" : options_.forms.contains(form);
  }

  /// The library names files relative to the grammar's folder, so that it is the same wherever it is built.
  void gather_sources() {
    const sg::Grammar& grammar = loaded_.grammar();
    bundle_ = {grammar, options_.common.settings};
    for (sg::SourceFile& file : bundle_.grammar.files) {
      if (is_standard_name(file.name)) continue;
      inputs_.insert(file.name);
      file.name = fs::absolute(file.name).lexically_proximate(fs::absolute(grammar.files[0].name).parent_path());
    }
    for (const sg::Symbol& symbol : grammar.symbols) {
      if (!symbol.observation || symbol.observation->weights.empty()) continue;
      const fs::path path = weights_path(grammar, *symbol.observation);
      const std::string key = weights_path(bundle_.grammar, *symbol.observation);
      if (!is_standard_name(grammar.files[symbol.observation->span.file].name)) inputs_.insert(path);
      try {
        if (!bundle_.weights.contains(key)) bundle_.weights.emplace(key, sg::parsing(read_weights)(path));
      } catch (const sg::Error& error) {
        console_.warn(fmt::format("the library will have no weights for {}: {}", symbol.name, error.what()));
      }
    }
  }

  void write_binaries(const std::string& object) {
    const std::string object_name = name_ + ".o";
    if (wants("obj")) write(object_name, object);
    if (wants("static")) write("lib" + name_ + ".a", codegen::static_library(object, interface_.identifier() + ".o"));
    if (!wants("shared")) return;
    const fs::path staged_object = folder_.file(object_name);
    sg::write_text(staged_object, object);
    codegen::link_shared_library(staged_object, folder_.file(written_.emplace_back("lib" + name_ + ".so")));
    if (!wants("obj")) remove(staged_object);
  }

  [[nodiscard]] std::string dependencies() const {
    std::string text = for_make(fs::path(options_.output) / written_[0]) + ":";
    for (const fs::path& input : inputs_) text.append(" ").append(for_make(input));
    return text + "\n";
  }

  void write(const std::string& name, std::string_view bytes) {
    sg::write_text(folder_.file(written_.emplace_back(name)), bytes);
  }

  void commit() {
    std::set<fs::path> kept;
    for (const fs::path& input : inputs_) kept.insert(weakly_canonical(absolute(input)));
    folder_.commit(kept);
    for (const std::string& name : written_) console_.print((fs::path(options_.output) / name).string());
    if (interface_.identifier() != name_)
      console_.print(fmt::format("In C and C++ the grammar is called {}", interface_.identifier()));
  }

  const CompileOptions& options_;
  const Console& console_;
  LoadedGrammar loaded_;
  std::string name_;
  codegen::Interface interface_;
  sg::StagedFolder folder_;
  sg::abi::Bundle bundle_;
  std::set<fs::path> inputs_;
  std::vector<std::string> written_;
};

codegen::Platform platform_of(const CompileOptions& options) try {
  return codegen::platform_named(options.target);
} catch (const sg::Error& error) {
  throw UsageError(error.what());
}

}  // namespace

int run_command(const CompileOptions& options, const Console& console) {
  const codegen::Platform platform = platform_of(options);
  Compilation(options, console).run(platform);
  return exit_done;
}

}  // namespace sgc
