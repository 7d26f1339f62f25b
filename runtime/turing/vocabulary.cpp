#include "runtime/turing/vocabulary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

constexpr std::size_t max_name_bytes = 200;
constexpr std::size_t max_vocabulary_bytes = 1 << 20;
constexpr const char* default_windows =
    R"([{"size": 1}, {"size": [0.5, 1]}, {"size": [1, 0.5]}, {"size": 0.5}, {"size": [0.25, 0.5]}, {"size": 0.25}])";

template <class Term>
int find_named(const std::vector<Term>& terms, const Json& name, std::string_view noun) {
  const auto found = std::ranges::find(terms, name.text(), &Term::name);
  if (found != terms.end()) return static_cast<int>(found - terms.begin());
  std::string names;
  for (const Term& term : terms)
    if (names.size() < 200) names.append(names.empty() ? "; there are " : ", ").append(shown(term.name));
  name.fail(fmt::format("is {}, which is not {} of the vocabulary{}", shown(name.text()), noun, names));
}

Words texts_of(const Json& json) {
  Words words;
  for (const Json& item : json.one_or_more()) words.push_back(item.text());
  return words;
}

Words labels_of(const Json& json) {
  Words words = texts_of(json);
  for (std::string& word : words) word = label_of(word);
  return words;
}

/// Reads the names and the labels first, since a term may name a later one.
template <class Term>
std::vector<Term> named_terms(const Json& list) {
  if (list.items().size() > max_terms) list.fail(fmt::format("has more than the limit of {}", max_terms));
  std::vector<Term> terms;
  for (const Json& item : list.items()) {
    Term term{.name = item["name"].text()};
    const std::string label = label_of(term.name);
    if (label.empty() || term.name.size() > max_name_bytes ||
        std::ranges::any_of(term.name, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }))
      item["name"].fail(fmt::format("must have 1 to {} bytes, and no control characters", max_name_bytes));
    if (std::ranges::any_of(terms, [&](const Term& other) { return other.labels.back() == label; }))
      item["name"].fail(fmt::format("repeats {}", shown(term.name)));
    term.labels = labels_of(item["labels"]);
    term.labels.push_back(label);
    terms.push_back(std::move(term));
  }
  return terms;
}

/// Every type, if the list is missing.
TermSet types_of(const Vocabulary& vocabulary, const Json& list) {
  TermSet types;
  for (const Json& name : list.one_or_more()) types.set(index_named(vocabulary.types, name));
  for (std::size_t type = 0; !list && type < vocabulary.types.size(); type++) types.set(type);
  return types;
}

template <class Term>
void pair_mirrors(std::vector<Term>& terms, const std::vector<Json>& items, const auto& alike) {
  for (int i = 0; i < std::ssize(terms); i++) terms[i].mirror = i;
  for (int i = 0; i < std::ssize(terms); i++) {
    const Json name = items[i]["mirror"];
    if (!name) continue;
    const int twin = index_named(terms, name);
    if (terms[i].mirror != twin && (terms[i].mirror != i || terms[twin].mirror != twin))
      name.fail("gives something a second mirror image");
    if (!alike(terms[i], terms[twin])) name.fail("must name something that applies to the same types");
    terms[i].mirror = twin;
    terms[twin].mirror = i;
  }
}

void read_types(const Json& list, Vocabulary& vocabulary) {
  vocabulary.types = named_terms<Vocabulary::Type>(list);
  if (vocabulary.types.empty()) list.fail("must list at least one type");
  const std::vector<Json> items = list.items();
  std::map<std::string, std::size_t> owners;
  for (std::size_t i = 0; i < items.size(); i++) {
    items[i].allow_keys({"name", "labels", "crowds", "symbol"});
    Vocabulary::Type& type = vocabulary.types[i];
    type.crowds = labels_of(items[i]["crowds"]);
    type.symbols = texts_of(items[i]["symbol"]);
    for (const std::string& label : type.labels)
      if (const std::size_t owner = owners.emplace(label, i).first->second; owner != i)
        items[i].fail(fmt::format("shares the label {} with {}", shown(label), shown(vocabulary.types[owner].name)));
  }
}

void read_attributes(const Json& list, Vocabulary& vocabulary) {
  vocabulary.attributes = named_terms<Vocabulary::Attribute>(list);
  const std::vector<Json> items = list.items();
  std::map<std::string, TermSet> groups;
  for (std::size_t i = 0; i < items.size(); i++)
    if (items[i]["group"]) groups[items[i]["group"].text()].set(i);
  for (std::size_t i = 0; i < items.size(); i++) {
    const Json& item = items[i];
    item.allow_keys({"name", "types", "group", "mirror", "labels", "needs", "linked", "by", "pose", "rule"});
    Vocabulary::Attribute& attribute = vocabulary.attributes[i];
    attribute.types = types_of(vocabulary, item["types"]);
    if (item["group"]) attribute.rivals = groups[item["group"].text()];
    if (attribute.rivals.count() == 1) item["group"].fail("names a group with no other attribute in it");
    attribute.needs = label_of(item["needs"].text_or(""));
    attribute.linked = labels_of(item["linked"]);
    attribute.by = labels_of(item["by"]);
    if (attribute.linked.empty() && !attribute.by.empty()) item["by"].fail("needs `linked`");
    attribute.poses = texts_of(item["pose"]);
    for (const Json& rule : item["rule"].one_or_more()) attribute.rules.push_back(rule.integer(1, 1'000'000) - 1);
  }
  pair_mirrors(vocabulary.attributes, items, [](const auto& a, const auto& b) { return a.types == b.types; });
}

void read_relationships(const Json& list, Vocabulary& vocabulary) {
  vocabulary.relationships = named_terms<Vocabulary::Relationship>(list);
  const std::vector<Json> items = list.items();
  for (std::size_t i = 0; i < items.size(); i++) {
    const Json& item = items[i];
    item.allow_keys({"name", "subjects", "objects", "symmetric", "mirror", "labels", "inverse", "parent", "children"});
    Vocabulary::Relationship& relationship = vocabulary.relationships[i];
    relationship.subjects = types_of(vocabulary, item["subjects"]);
    relationship.objects = types_of(vocabulary, item["objects"]);
    relationship.symmetric = item["symmetric"].flag();
    relationship.inverse = labels_of(item["inverse"]);
    if (!item["parent"] && !item["children"]) continue;
    relationship.parent = item["parent"].text();
    const std::vector<Json> children = item["children"].items(2);
    relationship.children = {children[0].text(), children[1].text()};
  }
  pair_mirrors(vocabulary.relationships, items,
               [](const auto& a, const auto& b) { return a.subjects == b.subjects && a.objects == b.objects; });
}

/// One number for both axes, or one for each.
std::array<double, 2> pair_of(const Json& json, double low, double high) {
  if (!json.is_list()) return {json.number(low, high), json.number(low, high)};
  return {json.items(2)[0].number(low, high), json.items(2)[1].number(low, high)};
}

/// Evenly from one edge of the image to the other, about a step apart.
std::vector<std::array<float, 2>> spans_of(double size, double step) {
  const auto gaps = static_cast<int>(std::ceil(((1 - size) / step) - 0.01));
  std::vector<std::array<float, 2>> spans;
  for (int i = 0; i <= gaps; i++) {
    const double start = i == 0 ? 0 : (1 - size) * i / gaps;
    spans.push_back({static_cast<float>(start), static_cast<float>(start + size)});
  }
  return spans;
}

void read_windows(const Json& list, std::vector<Box>& windows) {
  constexpr double least = 0.001;
  std::size_t listed = 0;
  const auto add = [&](const Box& box) {
    if (++listed > max_windows) list.fail(fmt::format("gives more than the limit of {} windows", max_windows));
    if (std::ranges::count(windows, box) == 0) windows.push_back(box);
  };
  for (const Json& item : list.items()) {
    if (item["box"]) {
      item.allow_keys({"box"});
      const auto edge = [edges = item["box"].items(4)](int i) { return static_cast<float>(edges[i].number(0, 1)); };
      if (edge(0) >= edge(2) || edge(1) >= edge(3)) item["box"].fail("must be left, top, right, bottom");
      add({edge(0), edge(1), edge(2), edge(3)});
      continue;
    }
    item.allow_keys({"size", "step", "box"});
    const std::array<double, 2> size = pair_of(item["size"], least, 1);
    const auto step = item["step"] ? pair_of(item["step"], least, 1) : std::array{size[0] / 2, size[1] / 2};
    for (const auto& [y0, y1] : spans_of(size[1], step[1]))
      for (const auto& [x0, x1] : spans_of(size[0], step[0])) add({x0, y0, x1, y1});
  }
  if (windows.empty()) list.fail("must give at least one window");
}

}  // namespace

Vocabulary parse_vocabulary(std::string_view text) { return vocabulary_from(Json::parse(text)); }

Vocabulary vocabulary_from(const Json& json) {
  json.require_format("sg-turing-vocabulary", 1, "a vocabulary");
  json.allow_keys(
      {"format", "version", "about", "types", "attributes", "relationships", "windows", "mirror", "jitter"});
  Vocabulary vocabulary{.mirror = json["mirror"].flag(), .json = json.dump()};
  if (vocabulary.json.size() > max_vocabulary_bytes) json.fail("is larger than the limit of 1 MB for a vocabulary");
  read_types(json["types"], vocabulary);
  read_attributes(json["attributes"], vocabulary);
  read_relationships(json["relationships"], vocabulary);
  read_windows(json["windows"] ? json["windows"] : Json::parse(default_windows), vocabulary.windows);
  if (json["jitter"]) vocabulary.jitter = pair_of(json["jitter"], 0, 0.25);
  return vocabulary;
}

std::string label_of(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first == std::string_view::npos ? "" : lower_case(text.substr(first, text.find_last_not_of(' ') + 1 - first));
}

int index_named(const std::vector<Vocabulary::Type>& terms, const Json& name) {
  return find_named(terms, name, "a type");
}

int index_named(const std::vector<Vocabulary::Attribute>& terms, const Json& name) {
  return find_named(terms, name, "an attribute");
}

int index_named(const std::vector<Vocabulary::Relationship>& terms, const Json& name) {
  return find_named(terms, name, "a relationship");
}

}  // namespace sg::turing
