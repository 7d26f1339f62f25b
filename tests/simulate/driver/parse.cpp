#include <algorithm>
#include <stdexcept>

#include "tests/simulate/driver/kernel.h"

namespace sg::stand_in {
namespace {

using Words = std::vector<std::string>;

Words split(std::string_view text, std::string_view separators) {
  Words words;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    words.emplace_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return words;
}

class Parser {
 public:
  explicit Parser(const std::string& name) : kernel_{.name = name, .registers = std::vector<std::uint64_t>(Specials)} {}

  Kernel parse(std::string_view heading, std::string_view body) && {
    for (const std::string& declaration : split(heading, ",")) add_parameter(split(declaration, " \t\n[]"));
    for (const std::string& line : split(body, "\n"))
      for (const std::string& statement : split(line.substr(0, line.find("//")), ";")) add_statement(statement);
    labels_[""] = std::ssize(kernel_.body);
    for (const auto& [index, label] : branches_) kernel_.body[index].offset = labels_.at(label);
    return std::move(kernel_);
  }

 private:
  /// `.param .u64 NAME`, or `.param .align 8 .b8 NAME SIZE`. The name stands for its offset.
  void add_parameter(const Words& words) {
    const bool array = words.at(1) == ".align";
    kernel_.registers.at(operand(words.at(array ? 4 : 2))) = parameter_bytes_;
    parameter_bytes_ += kernel_.parameter_sizes.emplace_back(array ? std::stoul(words.at(5)) : sizeof(Address));
    if (parameter_bytes_ > 4096) throw std::runtime_error("too many bytes of parameters");
  }

  int operand(const std::string& text) {
    const auto [entry, fresh] = names_.try_emplace(text, static_cast<int>(kernel_.registers.size()));
    if (!fresh) return entry->second;
    std::uint64_t value = ~std::uint64_t{0};
    if (text.starts_with("0f") || text.starts_with("0d"))
      value = std::stoull(text.substr(2), nullptr, 16);
    else if (text[0] == '-' || (text[0] >= '0' && text[0] <= '9'))
      value = std::stoull(text, nullptr, 0);
    else if (text.find('.') != std::string::npos)
      throw std::runtime_error("unknown register " + text);
    kernel_.registers.push_back(value);
    return entry->second;
  }

  void add(const std::string& name, const Words& operands, std::int64_t offset = 0) {
    Instruction& instruction = kernel_.body.emplace_back(Instruction{.run = operation_named(name), .offset = offset});
    for (std::size_t i = 0; i < operands.size(); i++) instruction.operands.at(i) = operand(operands[i]);
  }

  void add_statement(const std::string& statement) {
    Words words = split(statement, " \t,{}[]");
    if (words.empty() || words[0][0] == '.') return;
    if (words[0].ends_with(':')) {
      labels_[words[0].substr(0, words[0].size() - 1)] = std::ssize(kernel_.body);
      return;
    }
    Instruction branch;
    if (words[0][0] == '@') {
      branch.negated = words[0][1] == '!';
      branch.guard = operand(words[0].substr(branch.negated ? 2 : 1));
      words.erase(words.begin());
    }
    const std::string name = words[0];
    words.erase(words.begin());
    if (name.starts_with("bra") || name == "ret") {
      branches_.emplace_back(kernel_.body.size(), words.empty() ? "" : words[0]);
      kernel_.body.push_back(branch);
    } else if (branch.guard >= 0) {
      throw std::runtime_error("a guard on " + name);
    } else if (statement.find('[') != std::string::npos) {
      add_access(name, words);
    } else if (name == "mov.b64" && words.size() == 3 && statement.find("},") != std::string::npos) {
      add("cvt.u32.u64", {words[0], words[2]});
      add("shr.u64", {words[1], words[2], "32"});
    } else {
      add(name, words);
    }
  }

  /// The address becomes the second operand, and a vector one access for each element.
  void add_access(const std::string& name, Words values) {
    const auto where = name.starts_with("st") ? values.begin() : values.end() - (name.starts_with("atom") ? 2 : 1);
    const Words address = split(*where, "+");
    values.erase(where);
    std::int64_t offset = address.size() > 1 ? std::stoll(address[1]) : 0;
    if (name.starts_with("atom")) return add(name, {values[0], address[0], values[1]}, offset);
    for (const std::string& value : values) {
      add(name, {value, address[0]}, offset);
      offset += std::stoi(name.substr(name.rfind('.') + 2)) / 8;
    }
  }

  Kernel kernel_;
  std::size_t parameter_bytes_ = 0;
  std::map<std::string, int> names_{{"%tid.x", ThreadX}, {"%ctaid.x", BlockX}, {"%ctaid.y", BlockY}};
  std::map<std::string, std::int64_t> labels_;
  std::vector<std::pair<std::size_t, std::string>> branches_;
};

}  // namespace

Kernel parse_kernel(std::string_view module, const std::string& name) {
  const std::size_t entry = module.find(".entry " + name + "(");
  if (entry == std::string_view::npos) throw std::runtime_error("there is no kernel " + name);
  const std::size_t heading = module.find('(', entry) + 1;
  const std::size_t body = module.find("\n{", entry) + 2;
  return Parser(name).parse(module.substr(heading, module.find(')', heading) - heading),
                            module.substr(body, module.find("\n}", body) - body));
}

}  // namespace sg::stand_in
