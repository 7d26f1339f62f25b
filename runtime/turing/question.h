#pragma once

#include <span>

#include "runtime/turing/scene.h"

namespace sg::turing {

enum class Kind { Existence, Uniqueness, Attribute, Relationship };
inline constexpr std::array<std::string_view, 4> kind_names{"existence", "uniqueness", "attribute", "relationship"};

/// Existence and uniqueness are about the objects of a type, perhaps with an attribute, that are partly visible in a
/// window and not yet instantiated. The other kinds are about instantiated objects, which count from 0 in order.
struct Question {
  Kind kind = Kind::Existence;
  int type = -1;
  int window = -1;
  int attribute = -1;
  int alternative = -1;  ///< A second attribute that would do as well.
  int object = -1;
  int relationship = -1;
  int other = -1;

  [[nodiscard]] bool locates() const { return kind == Kind::Existence || kind == Kind::Uniqueness; }
  bool operator==(const Question&) const = default;
};

/// Whether two questions name the same attribute, or two of one exclusive group.
bool share_attributes(const Vocabulary& vocabulary, const Question& a, const Question& b);

enum class Truth { No, Yes, Ambiguous };

struct Entry {
  Question question;
  Truth answer = Truth::Ambiguous;
  double probability = 0.5;  ///< Of yes, as the engine estimated it.

  [[nodiscard]] bool instantiates() const { return question.kind == Kind::Uniqueness && answer == Truth::Yes; }
};

inline constexpr int max_questions = 1000;  ///< About one image.

/// The words of the questions about one image. It follows the answers, since they give the objects their names.
class Wording {
 public:
  Wording(const Vocabulary& vocabulary, Photo photo) : vocabulary_(&vocabulary), photo_(std::move(photo)) {}

  struct Instance {
    std::string name;  ///< Such as "person 2".
    Question question;
  };
  void add(const Entry& entry);
  [[nodiscard]] const std::vector<Instance>& instances() const { return instances_; }

  [[nodiscard]] std::string english(const Question& question) const;
  /// The machine syntax: the members of a JSON object, with the English as `text`.
  [[nodiscard]] std::string members(const Question& question) const;
  /// Reads an object with such members. Throws Error.
  [[nodiscard]] Question question_from(const Json& json) const;
  /// A JSON list of a window's edges in pixels.
  [[nodiscard]] std::string edges(int window) const;

 private:
  [[nodiscard]] int instance_named(const Json& name) const;

  const Vocabulary* vocabulary_;
  Photo photo_;
  std::vector<Instance> instances_;
};

}  // namespace sg::turing
