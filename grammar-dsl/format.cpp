#include "grammar-dsl/format.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "grammar-dsl/parser.h"
#include "grammar-dsl/text.h"

namespace sgc {
namespace {

constexpr int line_width = 120;
constexpr int hanging_indent = 4;

/// A token or a comment.
struct Item {
  enum class Role { Other, Opens, Closes, ChildComma, Head, At, Probability };
  std::string text;
  std::optional<Token::Kind> kind;  ///< None for a comment.
  int breaks_written = 0;           ///< Line breaks before it in the source.
  bool touches = false;             ///< In the source, nothing parts it from the item before.
  Role role = Role::Other;          ///< Head is the sign after a statement's subject: `=`, `~` or `->`.
  bool continues = false;           ///< It lies after the first token of a statement.
  int breaks = 0;
  int spaces = 1;
  int column = 0;
};
using Role = Item::Role;
using Statement = std::span<Item>;  ///< From its first token to its semicolon.

int width_of(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(text, std::not_fn(is_continuation)));
}

bool is_line_comment(const Item& item) { return !item.kind && item.text.starts_with("//"); }

/// With every line break as LF, and no blanks before one.
std::string tidied(std::string_view text) {
  std::string tidy;
  const auto trim = [&] { tidy.erase(tidy.find_last_not_of(" \t") + 1); };
  for (std::size_t i = 0; i < text.size(); i++) {
    if (text.substr(i, 2) == "\r\n") continue;
    if (text[i] == '\r' || text[i] == '\n') trim();
    tidy += text[i] == '\r' ? '\n' : text[i];
  }
  trim();
  return tidy;
}

std::vector<Item> items_of(std::string_view text) {
  const Lexemes lexemes = lex(text);
  std::vector<Item> items;
  int end = 0;
  const auto add = [&](const sg::SourceSpan& span, std::optional<Token::Kind> kind) {
    const auto breaks = static_cast<int>(std::ranges::count(tidied(text.substr(end, span.offset - end)), '\n'));
    items.push_back({tidied(text.substr(span.offset, span.length)), kind, breaks, span.offset == end});
    end = span.offset + span.length;
  };
  auto comment = lexemes.comments.begin();
  for (const Token& token : lexemes.tokens) {
    const bool last = token.kind == Token::Kind::End;
    for (; comment != lexemes.comments.end() && (last || comment->offset < token.span.offset); ++comment)
      add(*comment, std::nullopt);
    if (!last) add(token.span, token.kind);
  }
  return items;
}

std::vector<Statement> statements_of(std::vector<Item>& items) {
  std::vector<Statement> statements;
  for (auto first = items.begin(); (first = std::ranges::find_if(first, items.end(), [](const Item& item) {
                                      return item.kind.has_value();
                                    })) != items.end();) {
    const auto end = std::ranges::find(first, items.end(), ";", &Item::text);
    statements.emplace_back(first, end == items.end() ? end : end + 1);
    first += std::ssize(statements.back());
  }
  return statements;
}

bool is_rule(Statement statement) { return std::ranges::count(statement, Token::Kind::Arrow, &Item::kind) > 0; }

/// `w/2` and `a * b` both stay as they are written.
bool is_tight_product(Statement statement, std::size_t i) {
  const std::string& sign = statement[i].text;
  return (sign == "*" || sign == "/" || sign == "^") && statement[i].touches && statement[i + 1].touches &&
         statement[i - 1].kind && statement[i + 1].kind;
}

/// Gives each token its role and the spaces before it. Any keyword may also be a name: it is a keyword where it
/// follows a complete operand.
void space_tokens(Statement statement) {
  using enum Token::Kind;
  bool after_operand = !is_rule(statement);  // So that the first word of a declaration is a keyword.
  bool binds_next = false;
  bool among_children = false;
  int depth = 0;
  const Item* previous = nullptr;
  for (std::size_t i = 0; i < statement.size(); i++) {
    Item& item = statement[i];
    item.continues = i > 0;
    if (!item.kind) continue;
    const std::string& text = item.text;
    if (text == "(" || text == "{" || (previous != nullptr && previous->kind == Arrow)) {
      item.role = Role::Opens;
      among_children |= item.kind == Less;
      depth++;
    } else if (text == ")" || text == "}" || (among_children && depth == 1 && item.kind == Greater)) {
      item.role = Role::Closes;
      depth--;
    } else if (depth == 0 && (text == "=" || text == "~" || item.kind == Arrow)) {
      item.role = Role::Head;
    } else if (among_children && depth == 0 && text == ":") {
      item.role = Role::Probability;
      among_children = false;
    } else if (among_children && depth == 1 && after_operand) {
      item.role = text == "," ? Role::ChildComma : (text == "at" ? Role::At : Role::Other);
    }
    const bool infix = text == "." || text == ".." || is_tight_product(statement, i);
    const bool binds_back = infix || text == "," || text == ";" || item.role == Role::Closes ||
                            (text == ":" && item.role != Role::Probability) || (text == "(" && after_operand);
    const bool would_fuse = previous != nullptr && previous->text == ".." && text.starts_with('.');
    item.spaces = (binds_back || binds_next) && !would_fuse ? 0 : 1;
    binds_next = infix || item.role == Role::Opens || (item.kind == Operator && !after_operand && text != "not");
    after_operand =
        item.kind == Name ? !after_operand : item.kind == Number || item.kind == String || item.role == Role::Closes;
    previous = &item;
  }
}

/// A line break stays after a comma. A rule has all its children on one line, or each on its own.
void break_lines(Statement statement) {
  int width = 0;
  bool spread = false;
  for (std::size_t i = 0; i < statement.size(); i++) {
    if (statement[i].kind) width += statement[i].spaces + width_of(statement[i].text);
    if (statement[i].role != Role::ChildComma) continue;
    for (std::size_t next = i; next == i + 1 || next == i || !statement[next - 1].kind; next++)
      spread |= statement[next].breaks_written > 0;
  }
  spread |= width > line_width + 1;
  const Item* previous = statement.data();
  for (Item& item : statement.subspan(1)) {
    if (!item.kind) continue;
    const bool breaks = previous->role == Role::ChildComma ? spread : previous->text == "," && item.breaks_written > 0;
    item.breaks = breaks ? 1 : 0;
    previous = &item;
  }
  statement[0].breaks = statement[0].text == ";" ? 0 : std::clamp(statement[0].breaks_written, 1, 2);
}

/// A comment stays on its own line, or on the line of what it follows.
void place_comments(std::vector<Item>& items) {
  for (std::size_t i = 0; i < items.size(); i++) {
    Item& item = items[i];
    const bool after_comment = i > 0 && !items[i - 1].kind;
    if (item.kind && !after_comment) continue;
    item.breaks = std::max(item.breaks, std::min(item.breaks_written, item.continues ? 1 : 2));
    item.spaces = is_line_comment(item) ? 2 : 1;
  }
}

/// Also notes each item's column. A continued line starts under what follows the innermost open bracket.
std::string lay_out(std::vector<Item>& items) {
  std::string text;
  std::vector<int> indents;
  int column = 0;
  for (Item& item : items) {
    if (!text.empty() && item.breaks > 0) {
      column = !item.continues ? 0 : (indents.empty() ? hanging_indent : std::min(indents.back(), line_width));
      text.append(item.breaks, '\n').append(column, ' ');
    } else if (!text.empty()) {
      column += item.spaces;
      text.append(item.spaces, ' ');
    }
    item.column = column;
    text += item.text;
    const std::size_t last_break = item.text.rfind('\n');
    column = (last_break == std::string::npos ? column : 0) + width_of(item.text.substr(last_break + 1));
    if (item.role == Role::Opens) indents.push_back(column);
    if (item.role == Role::Closes) indents.pop_back();
  }
  return text.empty() ? text : text + '\n';
}

/// Signs that lie far apart are easier to read where they are.
void align(const std::vector<Item*>& signs) {
  constexpr int most_padding = 40;
  if (signs.empty()) return;
  const auto [least, most] = std::ranges::minmax(signs, {}, &Item::column);
  if (most->column - least->column > most_padding) return;
  for (Item* sign : signs) sign->spaces += most->column - sign->column;
}

bool is_one_line(Statement statement) {
  return std::ranges::none_of(statement.subspan(1), [](const Item& item) { return item.breaks > 0; });
}

/// Aligns a sign over each run of one-line statements of one kind that no blank line or comment line parts.
void align_runs(const std::vector<Statement>& statements, Role role) {
  const auto kind_of = [](Statement statement) { return is_rule(statement) ? "" : statement[0].text; };
  std::vector<Item*> signs;
  for (std::size_t i = 0; i < statements.size(); i++) {
    const Statement statement = statements[i];
    const auto starts_line = [](const Item& item) { return item.breaks > 0; };
    const bool joins = i > 0 && statement[0].breaks == 1 && kind_of(statement) == kind_of(statements[i - 1]) &&
                       is_one_line(statements[i - 1]) &&
                       std::none_of(std::to_address(statements[i - 1].end()), statement.data(), starts_line);
    if (!joins) align(std::exchange(signs, {}));
    const auto sign = std::ranges::find(statement, role, &Item::role);
    if (sign != statement.end() && is_one_line(statement)) signs.push_back(&*sign);
  }
  align(signs);
}

void align_places(Statement statement) {
  std::vector<Item*> signs;
  bool spread = false;
  const Item* previous = statement.data();
  for (Item& item : statement) {
    if (!item.kind) continue;
    spread |= previous->role == Role::ChildComma && item.breaks > 0;
    if (item.role == Role::At && item.breaks == 0) signs.push_back(&item);
    previous = &item;
  }
  if (spread) align(signs);
}

}  // namespace

std::string format_source(const sg::SourceFile& source) {
  Report report;
  parse_file(report, report.add_file(source));
  report.throw_if_errors();

  std::vector<Item> items = items_of(source.text);
  const std::vector<Statement> statements = statements_of(items);
  for (const Statement statement : statements) {
    space_tokens(statement);
    break_lines(statement);
  }
  place_comments(items);
  lay_out(items);
  align_runs(statements, Role::Head);
  for (const Statement statement : statements) align_places(statement);
  lay_out(items);
  align_runs(statements, Role::Probability);
  std::string text = lay_out(items);
  if (!std::ranges::equal(items, items_of(text), {}, &Item::text, &Item::text))
    throw sg::Error("formatting " + source.name + " would change its meaning, so it stays as it is");
  return text;
}

}  // namespace sgc
