#include "compiler/codegen/header.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>
#include <sg/types.h>

#include <algorithm>
#include <filesystem>

#include "compiler/codegen/identifiers.h"
#include "runtime/api/archive.h"
#include "runtime/grammar/layout.h"

namespace sgc::codegen {
namespace {

constexpr std::string_view layout = R"({introduction}#pragma once

#include <sg/sg.h>

/// The symbols, each with the axes of its arrays.
enum {id}_symbol {{
{c_symbols}}};

#ifdef __cplusplus
extern "C" {{
#endif
const sg_compiled* {id}_compiled(void);
{declarations}#ifdef __cplusplus
}}
#endif

/// Gives a grammar for the functions of sg/sg.h, and in the end for sg_grammar_free.
static inline sg_error* {id}_open(sg_grammar** grammar) {{
  const sg_built_in models[] = {{{models}NULL}};
  return sg_grammar_open({abi}, {id}_compiled(), UINT64_C({signature:#018x}), models, grammar);
}}

#if SG_ABI_VERSION != {abi}
#error "sg/sg.h belongs to another version of sg than the sgc that wrote this header"
#endif

#if defined(__cplusplus) && __cplusplus >= 202002L
#include <sg/engine.h>

namespace {id} {{

// Where a macro hides one of these, use its C name.
{cpp_symbols}
/// A copy of the grammar, to sample from, or to give other numbers or data models before making an Engine of it.
inline ::sg::api::Grammar grammar() {{ return ::sg::api::Grammar(::sg::api::call<::sg_grammar*>(::{id}_open)); }}

/// Inference on one image size; see sg/engine.h.
using Engine = ::sg::api::EngineFor<grammar>;

}}  // namespace {id}
#endif
)";

}  // namespace

Interface::Interface(const sg::Model& model, const std::string& name, const std::vector<std::string>& built_in,
                     bool gpu)
    : model_(model), identifier_(global_identifier(name)) {
  Identifiers identifiers({"symbol", "compiled", "open", "grammar", "Engine"});
  for (const sg::Symbol& symbol : model.grammar->symbols) symbols_.push_back(identifiers.make(symbol.name));
  for (const std::string& kind : built_in)
    if (std::ranges::any_of(model.grammar->symbols, [&](const sg::Symbol& symbol) {
          return symbol.observation && symbol.observation->model == kind;
        }))
      linked_models_.push_back(kind);
  if (gpu) linked_models_.emplace_back("cuda");
}

std::uint64_t Interface::signature() const {
  return llvm::xxh3_64bits(sg::abi::to_bytes(symbols_, linked_models_)) | 1;
}

std::string Interface::describe(int symbol) const {
  const sg::Symbol& declared = model_.grammar->symbols[symbol];
  std::vector<std::string> axes;
  for (std::size_t i = 0; i < declared.attributes.size(); i++)
    axes.push_back(fmt::format("{}: {}", declared.attributes[i].name, model_.symbols[symbol].values[i].size()));
  for (int axis = declared.axes - 1; axis >= 0; axis--) axes.emplace_back(1, "xyz"[axis]);
  std::string text = fmt::format("{}[{}]", declared.name, fmt::join(axes, ", "));
  if (const std::size_t parts = symbol_arrays(model_, symbol, {1, 1, 1}).size(); parts > 1)
    text += fmt::format(", in {} parts because the step varies", parts);
  if (declared.observation) text += ", observed through " + declared.observation->model;
  return comment_text(text);
}

std::string Interface::introduction() const {
  const sg::Grammar& grammar = *model_.grammar;
  constexpr std::array sizes{"", "length", "width, height", "width, height, depth"};
  const int axes = position_axes(grammar);
  std::string text =
      fmt::format(R"(// Written by sgc from {file}; edits will be lost.
// Link with the grammar's library and with the runtime, sg.
//
// C++20:
//   {id}::Engine engine({size});
//   engine.infer(image);
//   auto on = engine.marginal({id}::{first});
//
// C, where each call returns NULL or an sg_error:
//   {id}_open(&grammar);
//   sg_engine_create(grammar, &size, NULL, &engine);
//   sg_engine_infer(engine, &image, NULL, &summary);
//   sg_engine_marginal(engine, {id}_{first}, 0, &view);
)",
                  fmt::arg("file", comment_text(std::filesystem::path(grammar.files[0].name).filename().string())),
                  fmt::arg("id", identifier_), fmt::arg("first", symbols_[0]),
                  fmt::arg("size", axes > 0 ? fmt::format("{{{}}}", sizes[axes]) : "{1}"));
  if (!grammar.constants.empty()) text += "//\n// Numbers that may be set by name at run time:\n";
  for (std::size_t i = 0; i < grammar.constants.size(); i++)
    text += fmt::format("//   {} {} = {}\n", grammar.constants[i].learned ? "param" : "const",
                        comment_text(grammar.constants[i].name), model_.constants[i]);
  return text;
}

std::string Interface::header() const {
  std::string c_symbols;
  std::string cpp_symbols;
  for (int i = 0; i < std::ssize(symbols_); i++) {
    c_symbols += fmt::format("  {}_{} = {},  ///< {}\n", identifier_, symbols_[i], i, describe(i));
    cpp_symbols +=
        fmt::format("#ifndef {0}\ninline constexpr int {0} = ::{1}_{0};\n#endif\n", symbols_[i], identifier_);
  }
  std::string declarations;
  std::string models;
  for (const std::string& kind : linked_models_) {
    declarations += fmt::format("void sg_built_in_{}(void* registry);\n", kind);
    models += fmt::format("sg_built_in_{}, ", kind);
  }
  return fmt::format(layout, fmt::arg("introduction", introduction()), fmt::arg("id", identifier_),
                     fmt::arg("c_symbols", c_symbols), fmt::arg("cpp_symbols", cpp_symbols),
                     fmt::arg("declarations", declarations), fmt::arg("models", models),
                     fmt::arg("abi", SG_ABI_VERSION), fmt::arg("signature", signature()));
}

}  // namespace sgc::codegen
