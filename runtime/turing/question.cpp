#include "runtime/turing/question.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

Words attribute_names(const Vocabulary& vocabulary, const Question& question) {
  Words names;
  for (const int attribute : {question.attribute, question.alternative})
    if (attribute >= 0) names.push_back(vocabulary.attributes[attribute].name);
  return names;
}

}  // namespace

bool share_attributes(const Vocabulary& vocabulary, const Question& a, const Question& b) {
  for (const int one : {a.attribute, a.alternative})
    for (const int other : {b.attribute, b.alternative})
      if (one >= 0 && other >= 0 && (one == other || vocabulary.attributes[one].rivals[other])) return true;
  return false;
}

void Wording::add(const Entry& entry) {
  if (!entry.instantiates()) return;
  const int type = entry.question.type;
  const auto earlier = std::ranges::count(instances_, type, [](const Instance& other) { return other.question.type; });
  instances_.push_back({fmt::format("{} {}", vocabulary_->types[type].name, earlier + 1), entry.question});
}

std::string Wording::english(const Question& question) const {
  const std::string attributes = fmt::to_string(fmt::join(attribute_names(*vocabulary_, question), " or "));
  if (question.kind == Kind::Attribute) return fmt::format("Is {} {}?", instances_[question.object].name, attributes);
  if (question.kind == Kind::Relationship)
    return fmt::format("Is {} {} {}?", instances_[question.object].name,
                       vocabulary_->relationships[question.relationship].name, instances_[question.other].name);
  Words known;
  for (const Instance& instance : instances_)
    if (instance.question.type == question.type) known.push_back(instance.name);
  std::string opening = "Is";
  if (!known.empty())
    opening = fmt::format("Apart from {}{}{}, is", fmt::join(known.begin(), known.end() - 1, ", "),
                          known.size() > 1 ? " and " : "", known.back());
  const std::string& type = vocabulary_->types[question.type].name;
  const char* article = type.find_first_of("aeiouAEIOU") == 0 ? "an" : "a";
  return fmt::format("{} there {} {} in the region{}{}?", opening,
                     question.kind == Kind::Uniqueness ? "exactly one" : article, type,
                     attributes.empty() ? "" : " that is ", attributes);
}

std::string Wording::edges(int window) const {
  const Box& box = vocabulary_->windows[window];
  const auto at = [](double share, double size) { return std::round(share * size * 100) / 100; };
  return fmt::format("[{},{},{},{}]", at(box.x0, photo_.width), at(box.y0, photo_.height), at(box.x1, photo_.width),
                     at(box.y1, photo_.height));
}

std::string Wording::members(const Question& question) const {
  std::string text = fmt::format(R"("kind":"{}",)", kind_names[static_cast<int>(question.kind)]);
  if (question.locates()) {
    text += fmt::format(R"("type":{},"window":{},"region":{},)", json_text(vocabulary_->types[question.type].name),
                        question.window, edges(question.window));
  } else {
    text += fmt::format(R"("object":{},)", json_text(instances_[question.object].name));
  }
  if (question.kind == Kind::Relationship) {
    text += fmt::format(R"("relationship":{},"other":{},)",
                        json_text(vocabulary_->relationships[question.relationship].name),
                        json_text(instances_[question.other].name));
  } else {
    Words names = attribute_names(*vocabulary_, question);
    for (std::string& name : names) name = json_text(name);
    text += fmt::format(R"("attributes":[{}],)", fmt::join(names, ","));
  }
  return text + R"("text":)" + json_text(english(question));
}

int Wording::instance_named(const Json& name) const {
  const auto found = std::ranges::find(instances_, name.text(), &Instance::name);
  if (found == instances_.end())
    name.fail(fmt::format("is {}, which no earlier answer has instantiated", shown(name.text())));
  return static_cast<int>(found - instances_.begin());
}

Question Wording::question_from(const Json& json) const {
  const auto* const kind = std::ranges::find(kind_names, json["kind"].text());
  if (kind == kind_names.end()) json["kind"].fail(fmt::format("must be one of {}", fmt::join(kind_names, ", ")));
  Question question{.kind = static_cast<Kind>(kind - kind_names.begin())};
  if (question.locates()) {
    question.type = index_named(vocabulary_->types, json["type"]);
    question.window = json["window"].integer(0, static_cast<int>(vocabulary_->windows.size()) - 1);
  } else {
    question.object = instance_named(json["object"]);
  }
  if (question.kind == Kind::Relationship) {
    question.relationship = index_named(vocabulary_->relationships, json["relationship"]);
    question.other = instance_named(json["other"]);
    return question;
  }
  const std::vector<Json> names = json["attributes"].items();
  if (question.locates() ? names.size() > 1 : names.empty() || names.size() > 2)
    json["attributes"].fail(question.locates() ? "may list one attribute at most" : "must list one or two attributes");
  const int type = question.locates() ? question.type : instances_[question.object].question.type;
  for (const Json& name : names) {
    const int attribute = index_named(vocabulary_->attributes, name);
    if (!vocabulary_->attributes[attribute].types[type]) name.fail("does not apply to this type");
    (question.attribute < 0 ? question.attribute : question.alternative) = attribute;
  }
  return question;
}

}  // namespace sg::turing
