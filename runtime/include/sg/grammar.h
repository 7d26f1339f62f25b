// Grammars and scenes in the C++ API, a thin layer over sg/sg.h. Its errors are thrown as sg::api::Error.
#pragma once

#include <sg/arrays.h>
#include <sg/sg.h>

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

namespace sg::api {

class Error : public std::runtime_error {
 public:
  /// Takes the error over.
  explicit Error(sg_error* error) : std::runtime_error(sg_error_message(error)), error_(error, sg_error_free) {}
  [[nodiscard]] sg_code code() const { return sg_error_code(error_.get()); }
  [[nodiscard]] const sg_error* get() const { return error_.get(); }

 private:
  std::shared_ptr<sg_error> error_;
};

inline void check(sg_error* error) {
  if (error != nullptr) throw Error(error);
}

/// Calls a C function whose last argument receives its result.
template <class Result, class Function, class... Arguments>
Result call(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

template <class T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

using Settings = std::map<std::string, double>;

inline std::vector<sg_setting> settings_for_c(const Settings& settings) {
  std::vector<sg_setting> list;
  for (const auto& [name, value] : settings) list.push_back({name.c_str(), value});
  return list;
}

/// A parse or a sample: a range of objects.
class Scene {
 public:
  explicit Scene(sg_scene* scene) : scene_(scene, sg_scene_free) { check(sg_scene_objects(scene, &first_, &count_)); }

  [[nodiscard]] const sg_object* begin() const { return first_; }
  [[nodiscard]] const sg_object* end() const { return first_ + count_; }
  [[nodiscard]] std::size_t size() const { return count_; }
  const sg_object& operator[](std::size_t index) const { return first_[index]; }
  /// The log ratio of an object and its parts together, or NaN if no data model scores parses.
  [[nodiscard]] double score(std::size_t index) const {
    return call<const double*>(sg_scene_scores, scene_.get())[index];
  }

  /// What the data models make of a sample. It lasts as long as the scene.
  Array image() & { return Array(call<sg_buffer>(sg_scene_image, scene_.get())); }

 private:
  Handle<sg_scene> scene_;
  const sg_object* first_ = nullptr;
  std::size_t count_ = 0;
};

class Grammar {
 public:
  /// Takes the handle over.
  explicit Grammar(sg_grammar* grammar) : grammar_(grammar, sg_grammar_free) {}
  static Grammar copy_of(const sg_grammar* grammar) { return Grammar(call<sg_grammar*>(sg_grammar_copy, grammar)); }
  Grammar(const Grammar& other) : Grammar(copy_of(other.handle())) {}
  Grammar(Grammar&&) noexcept = default;
  Grammar& operator=(Grammar other) noexcept {
    grammar_ = std::move(other.grammar_);
    return *this;
  }
  ~Grammar() = default;

  [[nodiscard]] const sg_grammar* handle() const { return grammar_.get(); }

  /// Lasts until the grammar is changed.
  [[nodiscard]] const sg_grammar_info& info() const {
    return *call<const sg_grammar_info*>(sg_grammar_describe, handle());
  }
  [[nodiscard]] int symbol(const std::string& name) const {
    return call<int>(sg_grammar_find_symbol, handle(), name.c_str());
  }

  /// Reads and sets `const`s and `param`s.
  [[nodiscard]] double get(const std::string& name) const {
    return call<double>(sg_grammar_get, handle(), name.c_str());
  }
  void set(const std::string& name, double value) { set({{name, value}}); }
  void set(const Settings& settings) {
    check(sg_grammar_set(grammar_.get(), settings_for_c(settings).data(), settings.size()));
  }

  /// Adds a model that `observe` may name. Several threads may call `score` at once; what it throws fails inference.
  using Score = std::function<void(const sg_scoring&)>;
  void add_data_model(const std::string& name, const std::vector<std::string>& parameters, Score score) {
    std::vector<const char*> names;
    for (const std::string& parameter : parameters) names.push_back(parameter.c_str());
    const sg_data_model model{
        name.c_str(), static_cast<int>(names.size()), names.data(),
        run_score,    new Score(std::move(score)),    [](void* user) { delete static_cast<Score*>(user); }};
    check(sg_grammar_add_data_model(grammar_.get(), &model));
  }

  [[nodiscard]] Scene sample(const Size& size, std::uint64_t seed) const {
    return Scene(call<sg_scene*>(sg_grammar_sample, handle(), &size, seed));
  }

 private:
  static const char* run_score(void* user, const sg_scoring* scoring) {
    thread_local std::string message;
    try {
      (*static_cast<Score*>(user))(*scoring);
      return nullptr;
    } catch (const std::exception& error) {
      return (message = error.what()).c_str();
    }
  }

  Handle<sg_grammar> grammar_;
};

}  // namespace sg::api
