#include "runtime/turing/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace sg::turing {
namespace {

using Tree = nlohmann::json;

/// Such as ".types[2].name".
bool find_path(const Tree& tree, const Tree* wanted, std::string& path) {
  if (&tree == wanted) return true;
  if (!tree.is_structured()) return false;
  std::size_t index = 0;
  for (auto part = tree.begin(); part != tree.end(); ++part, index++) {
    if (!find_path(*part, wanted, path)) continue;
    const std::string key = tree.is_object() ? shown(part.key()) : "";
    path.insert(0, tree.is_object() ? "." + key.substr(1, key.size() - 2) : fmt::format("[{}]", index));
    return true;
  }
  return false;
}

}  // namespace

struct Json::Access {
  static const Tree& tree(const Json& json) {
    static const Tree null;
    return json.missing_key_.empty() ? *static_cast<const Tree*>(json.value_) : null;
  }
  static Json part(const Json& whole, const Tree& value) {
    Json json;
    json.root_ = whole.root_;
    json.value_ = &value;
    return json;
  }
  static void require(const Json& json, bool holds, std::string_view form) {
    if (!holds) json.fail(json.missing_key_.empty() ? fmt::format("must be {}", form) : "is missing");
  }
};

Json Json::parse(std::string_view text) try {
  if (json_values(text).empty()) throw Error("it is empty");  // This also limits the nesting.
  Json json;
  json.root_ = std::make_shared<Tree>(Tree::parse(text));
  json.value_ = json.root_.get();
  return json;
} catch (const Tree::exception& error) {
  std::string cause(std::string_view(error.what()).substr(0, 240));
  std::ranges::replace_if(cause, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  throw Error("it is not valid JSON: " + cause.substr(cause.find(' ') + 1));
}

Json::operator bool() const { return !Access::tree(*this).is_null(); }
bool Json::is_text() const { return Access::tree(*this).is_string(); }
bool Json::is_list() const { return Access::tree(*this).is_array(); }
bool Json::is_object() const { return Access::tree(*this).is_object(); }

Json Json::operator[](std::string_view key) const {
  Access::require(*this, is_object(), "an object");
  const Tree& tree = Access::tree(*this);
  const auto found = tree.find(key);
  Json json = Access::part(*this, found == tree.end() ? tree : *found);
  if (found == tree.end()) json.missing_key_ = key.empty() ? "\"\"" : key;
  return json;
}

std::vector<Json> Json::items() const {
  Access::require(*this, is_list() || !*this, "a list");
  std::vector<Json> list;
  list.reserve(Access::tree(*this).size());
  for (const Tree& item : Access::tree(*this)) list.push_back(Access::part(*this, item));
  return list;
}

std::vector<Json> Json::items(std::size_t count) const {
  if (!is_list() || Access::tree(*this).size() != count)
    Access::require(*this, false, fmt::format("a list of {}", count));
  return items();
}

std::vector<Json> Json::one_or_more() const { return is_list() || !*this ? items() : std::vector{*this}; }

std::vector<std::pair<std::string, Json>> Json::members() const {
  Access::require(*this, is_object(), "an object");
  std::vector<std::pair<std::string, Json>> list;
  for (const auto& [key, value] : Access::tree(*this).get_ref<const Tree::object_t&>())
    list.emplace_back(key, Access::part(*this, value));
  return list;
}

std::string Json::text() const {
  Access::require(*this, is_text(), "a text in quotes");
  return Access::tree(*this).get<std::string>();
}

std::string Json::word() const {
  Access::require(*this, *this && !is_list() && !is_object(), "a text or a number");
  return is_text() ? text() : dump();
}

double Json::number(double low, double high) const {
  Access::require(*this, Access::tree(*this).is_number(), "a number");
  const auto value = Access::tree(*this).get<double>();
  if (value < low || value > high) fail(fmt::format("must be from {} to {}, not {}", low, high, value));
  return value;
}

int Json::integer(int low, int high) const {
  const double value = number(low, high);
  Access::require(*this, value == std::floor(value), "a whole number");
  return static_cast<int>(value);
}

bool Json::flag() const {
  Access::require(*this, !*this || Access::tree(*this).is_boolean(), "true or false");
  return *this && Access::tree(*this).get<bool>();
}

std::string Json::dump() const { return Access::tree(*this).dump(); }

void Json::allow_keys(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : members())
    if (std::ranges::count(keys, key) == 0) value.fail(fmt::format("is unknown; use {}", fmt::join(keys, ", ")));
}

void Json::require_format(std::string_view format, int version, std::string_view noun) const {
  if (!is_object() || !(*this)["format"].is_text() || (*this)["format"].text() != format)
    throw Error(fmt::format(R"(it is not {}, which has "format": "{}")", noun, format));
  if (const int found = (*this)["version"].integer(1, 1'000'000); found > version)
    throw Error(fmt::format("it has version {}, and this sgc reads up to version {}", found, version));
}

void Json::fail(std::string_view cause) const {
  std::string path;
  find_path(*static_cast<const Tree*>(root_.get()), static_cast<const Tree*>(value_), path);
  if (!missing_key_.empty()) path += "." + missing_key_;
  throw Error(path.empty() ? fmt::format("it {}", cause)
                           : fmt::format("`{}` {}", path.substr(path[0] == '.' ? 1 : 0), cause));
}

std::string json_text(std::string_view text) { return Tree(text).dump(-1, ' ', false, Tree::error_handler_t::replace); }

std::string shown(std::string_view text) {
  constexpr std::size_t longest = 100;
  return json_text(text.size() > longest ? std::string(text.substr(0, longest)) + "..." : std::string(text));
}

}  // namespace sg::turing
