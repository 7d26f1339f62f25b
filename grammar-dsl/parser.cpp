#include "grammar-dsl/parser.h"

#include <fmt/core.h>

#include <memory>
#include <string>
#include <vector>

#include "grammar-dsl/limits.h"
#include "grammar-dsl/syntax_errors.h"
#include "grammar-dsl/text.h"

// ANTLR's headers undefine EOF, so they come last.
#include <SceneLexer.h>

#include "grammar-dsl/tree_builder.h"

namespace sgc {
namespace {

using Scene = generated::SceneParser;

Token::Kind kind_of(std::size_t type) {
  using enum Token::Kind;
  switch (type) {
    case Scene::NAME:
      return Name;
    case Scene::NUMBER:
    case Scene::DEGREES:
      return Number;
    case Scene::STRING:
      return String;
    case Scene::ARROW:
      return Arrow;
    case Scene::LESS:
      return Less;
    case Scene::GREATER:
      return Greater;
    case Scene::OPEN_COMMENT:
      return OpenComment;
    case Scene::OPEN_STRING:
      return OpenString;
    case Scene::FOREIGN:
      return Foreign;
    case antlr4::Token::EOF:
      return End;
    default:
      // Scene.g4 lists the keywords, the comparisons and the other operators in runs.
      if (type >= Scene::GRAMMAR && type <= Scene::OR) return Name;
      if (type >= Scene::LESS_EQUAL && type <= Scene::NOT_EQUAL) return Comparison;
      return type >= Scene::AND_SIGN && type <= Scene::POWER ? Operator : Punctuation;
  }
}

/// Leaves the statement at its first mistake, saying in the modeller's words what was wanted there.
class StopAtMistake : public antlr4::DefaultErrorStrategy {
 public:
  struct Stopped {
    std::size_t stream_index;
    std::string wanted;
  };

  void sync(antlr4::Parser* /*parser*/) override {}
  void reportError(antlr4::Parser* /*parser*/, const antlr4::RecognitionException& /*error*/) override {}
  antlr4::Token* recoverInline(antlr4::Parser* parser) override { throw stop_here(*parser); }
  void recover(antlr4::Parser* parser, std::exception_ptr /*error*/) override { throw stop_here(*parser); }

 private:
  static Stopped stop_here(antlr4::Parser& parser) {
    return {parser.getCurrentToken()->getTokenIndex(), wanted(parser)};
  }

  static std::string wanted(antlr4::Parser& parser) {
    const antlr4::misc::IntervalSet expected = parser.getExpectedTokens();
    const auto has = [&](std::size_t type) { return expected.contains(type); };
    if (parser.getContext()->getRuleIndex() == Scene::RuleDeclaration) return "";
    if (has(Scene::NUMBER)) return "a value";
    if (has(Scene::STRING)) return "a file name in quotes";
    if (has(Scene::NAME)) return parser.getContext()->getRuleIndex() == Scene::RuleSymbols ? "a pose" : "a name";
    if (has(Scene::ARROW)) return "`->`";
    if (has(Scene::TILDE)) return "`~`";
    if (has(Scene::LESS)) return "`<`";
    if (has(Scene::GREATER)) return "`,` or `>`";
    const std::string literal = parser.getVocabulary().getLiteralName(expected.getMinElement());
    const std::string sign = quote(literal.substr(1, literal.size() - 2));
    const bool ends_list = sign == "`)`" || sign == "`}`" || sign == "`:`";
    return ends_list ? "`,` or " + sign : sign;
  }
};

/// ANTLR's tokens with their places in bytes; it counts in characters.
struct Lexed {
  std::vector<sg::SourceSpan> spans;      ///< For each of ANTLR's tokens, comments included.
  std::vector<Token> tokens;              ///< Those that are not comments.
  std::vector<std::size_t> stream_index;  ///< For each of `tokens`, ANTLR's index.
  std::vector<sg::SourceSpan> comments;

  Lexed(const std::vector<antlr4::Token*>& stream, std::string_view text, std::size_t first_byte, int file) {
    std::size_t byte = first_byte;
    std::size_t character = 0;
    const auto advance_to = [&](std::size_t target) {
      for (; character < target; ++character) {
        for (++byte; byte < text.size() && is_continuation(text[byte]);) ++byte;
      }
      return static_cast<int>(byte);
    };
    int previous_end = 0;
    for (const antlr4::Token* token : stream) {
      const int begin = advance_to(token->getStartIndex());
      const int end = advance_to(token->getStopIndex() + 1);
      spans.push_back({file, begin, end - begin});
      if (token->getType() == Scene::COMMENT) {
        comments.push_back(spans.back());
        continue;
      }
      const bool starts_line =
          tokens.empty() || text.substr(previous_end, begin - previous_end).find_first_of("\r\n") != std::string::npos;
      tokens.push_back({kind_of(token->getType()), text.substr(begin, end - begin), spans.back(), starts_line});
      stream_index.push_back(token->getTokenIndex());
      previous_end = end;
    }
  }

  [[nodiscard]] std::size_t position_of(std::size_t index) const {
    return std::ranges::lower_bound(stream_index, index) - stream_index.begin();
  }
};

/// ANTLR frees parse trees only when a parser is reset, which for a large file is too late.
class StatementParser : public Scene {
 public:
  explicit StatementParser(antlr4::TokenStream* stream) : Scene(stream) {
    removeErrorListeners();
    setErrorHandler(std::make_shared<StopAtMistake>());
    getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
  }

  DeclarationContext* declaration_at(std::size_t stream_index) {
    reset();
    getTokenStream()->seek(stream_index);
    return declaration();
  }
};

/// ANTLR would drop a byte order mark without saying so, which would shift every place.
std::size_t after_byte_order_marks(std::string_view text) {
  std::size_t first_byte = 0;
  while (text.substr(first_byte).starts_with(byte_order_mark)) first_byte += byte_order_mark.size();
  return first_byte;
}

struct Scanner {
  Scanner(std::string_view text, int file)
      : first_byte(after_byte_order_marks(text)),
        input(std::string(text.substr(first_byte))),
        lexed((stream.fill(), stream.getTokens()), text, first_byte, file) {}

  std::size_t first_byte;
  antlr4::ANTLRInputStream input;
  generated::SceneLexer lexer{&input};
  antlr4::CommonTokenStream stream{&lexer};
  Lexed lexed;
};

}  // namespace

Lexemes lex(std::string_view text) {
  Report report;
  check_text(report, report.add_file({"<input>", std::string(text)}));
  report.throw_if_errors();
  Scanner scanner(text, 0);
  return {std::move(scanner.lexed.tokens), std::move(scanner.lexed.comments)};
}

syntax::File parse_file(Report& report, int file) {
  if (!check_text(report, file)) return {.incomplete = true};
  Scanner scanner(report.file(file).text, file);
  const Lexed& lexed = scanner.lexed;
  const Tokens tokens = lexed.tokens;
  if (!check_tokens(report, tokens)) return {.incomplete = true};

  syntax::File tree{.comments = lexed.comments};
  StatementParser parser(&scanner.stream);
  TreeBuilder builder(report, lexed.spans);
  for (std::size_t start = 0; tokens[start].kind != Token::Kind::End;) {
    if (tokens[start].text == ";") {
      ++start;
      continue;
    }
    try {
      auto* declaration = parser.declaration_at(lexed.stream_index[start]);
      const std::size_t end = lexed.position_of(parser.getCurrentToken()->getTokenIndex());
      if (accept_end(report, tokens, end)) {
        builder.add(declaration, tree);
        start = end;
      } else {
        start = recover(report, tokens, {start, end, "`;`"}, tree);
      }
    } catch (const StopAtMistake::Stopped& stopped) {
      start = recover(report, tokens, {start, lexed.position_of(stopped.stream_index), stopped.wanted}, tree);
    }
  }
  return tree;
}

}  // namespace sgc
