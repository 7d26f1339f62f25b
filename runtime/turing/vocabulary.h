#pragma once

#include <array>
#include <bitset>
#include <string>
#include <string_view>
#include <vector>

namespace sg::turing {

class Json;

/// Of types, of attributes and of relationships.
inline constexpr int max_terms = 256;
inline constexpr int max_windows = 4096;

using TermSet = std::bitset<max_terms>;
using Words = std::vector<std::string>;

/// In shares of the image's width and height.
struct Box {
  float x0 = 0, y0 = 0, x1 = 1, y1 = 1;

  [[nodiscard]] bool overlaps(const Box& other) const {
    return x0 < other.x1 && other.x0 < x1 && y0 < other.y1 && other.y0 < y1;
  }
  [[nodiscard]] bool contains(const Box& other) const {
    return x0 <= other.x0 && other.x1 <= x1 && y0 <= other.y0 && other.y1 <= y1;
  }
  [[nodiscard]] float area() const { return (x1 - x0) * (y1 - y0); }
  bool operator==(const Box&) const = default;
};

/// What questions can be about, and how annotations and grammars say it. Labels are as label_of() gives them, and a
/// name is always one of its own labels.
struct Vocabulary {
  struct Type {
    std::string name;
    Words labels;
    Words crowds;   ///< The classes of boxes that hold an unknown number of them.
    Words symbols;  ///< Poses such as PERSON or WHEEL(k = 2).
  };
  struct Attribute {
    std::string name;
    TermSet types;
    TermSet rivals;  ///< Its exclusive group, itself included; empty if it has none.
    int mirror = 0;  ///< What it becomes in a mirror.
    Words labels;
    std::string needs;  ///< It is unknown for an object without this field.
    Words linked;       ///< It also holds for an object in a relation with one of these classes,
    Words by;           ///< by one of these predicates, if there are any.
    Words poses;        ///< Such as `s = 80..128`.
    std::vector<int> rules;
  };
  struct Relationship {
    std::string name;
    TermSet subjects, objects;
    bool symmetric = false;
    int mirror = 0;
    Words labels;
    Words inverse;  ///< Predicates that say it from the object's side.
    std::string parent;
    std::array<std::string, 2> children;
  };

  std::vector<Type> types;
  std::vector<Attribute> attributes;
  std::vector<Relationship> relationships;
  std::vector<Box> windows;
  bool mirror = false;             ///< A scene is as likely as its mirror image,
  std::array<double, 2> jitter{};  ///< and as one whose middle has moved by up to these shares.
  std::string json;                ///< Its source, on one line.
};

/// These throw Error.
Vocabulary parse_vocabulary(std::string_view text);
Vocabulary vocabulary_from(const Json& json);

/// In lower case, without spaces at its ends.
std::string label_of(std::string_view text);

/// The index of the type, attribute or relationship that a JSON text names. Throws Error.
int index_named(const std::vector<Vocabulary::Type>& terms, const Json& name);
int index_named(const std::vector<Vocabulary::Attribute>& terms, const Json& name);
int index_named(const std::vector<Vocabulary::Relationship>& terms, const Json& name);

}  // namespace sg::turing
