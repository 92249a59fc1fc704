#include "accel/Reader/Nesting.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace accel {
namespace {

/// Follows the depth of a text, token by token. It need not be right past a syntax error, because
/// the parser stops there.
class DepthScanner {
public:
  /// Takes the first token of `text`, which must not be empty.
  StringRef scan(StringRef text);

  int64_t depth = 0;
  /// The same, with that of an alias just used.
  int64_t reach = 0;

  /// The end of `#dialect.name<...>` is looked for without regard to comments.
  bool isInDialectSymbol() const {
    return llvm::any_of(open, [](Bracket bracket) { return bracket.followsAlias; });
  }

private:
  struct Bracket {
    char opener;
    bool followsAlias;
    int64_t depthInside;
  };

  void take(StringRef token);
  void close();
  void startDefinition();
  char innermost() const { return open.empty() ? '\0' : open.back().opener; }

  SmallVector<Bracket> open;
  StringRef previous;
  llvm::StringMap<int64_t> aliasDepths;
  /// The alias defined last. All the text up to the next definition counts as its own.
  StringRef defined;
  int64_t definedDepth = 0;
};

} // namespace

/// A location may be a long chain of call sites, each an alias.
static constexpr int64_t aliasAllowance = 10;

static bool isAlias(StringRef token) { return token.starts_with('#') || token.starts_with('!'); }

/// A word may start with the last digits of a hex number.
static bool isOperator(StringRef token) {
  return token == "+" || token == "-" || token == "*" || token.ends_with("mod") ||
         token.ends_with("floordiv") || token.ends_with("ceildiv");
}

static size_t stringLength(StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

static StringRef firstToken(StringRef text) {
  auto isLetter = [](char c) { return llvm::isAlpha(c) || c == '_'; };
  auto continuesAlias = [](char c) { return llvm::isAlnum(c) || StringRef("$._-").contains(c); };
  if (text.front() == '"')
    return text.take_front(stringLength(text));
  if (text.starts_with("//"))
    return text.take_until([](char c) { return c == '\n' || c == '\r'; });
  if (isAlias(text))
    return text.take_front(text.find_if_not(continuesAlias, 1));
  if (isLetter(text.front()))
    return text.take_while(isLetter);
  return text.take_front(text.starts_with("->") ? 2 : 1);
}

StringRef DepthScanner::scan(StringRef text) {
  StringRef token = firstToken(text);
  if (!llvm::isSpace(token.front()) && token.front() != '\0' && !token.starts_with("//")) {
    take(token);
    reach = depth + (isAlias(token) ? aliasDepths.lookup(token) : 0);
    definedDepth = std::max(definedDepth, reach);
    previous = token;
  }
  return token;
}

void DepthScanner::take(StringRef token) {
  char c = token.front();
  if (c == '(' || c == '[' || c == '{' || c == '<') {
    open.push_back({c, c == '<' && isAlias(previous), ++depth});
  } else if (c == ')' || c == ']' || c == '}') {
    // What is still open then was the `<` of a comparison.
    while (innermost() == '<')
      close();
    close();
  } else if (c == '>' && innermost() == '<') {
    close();
  } else if (c == '=' && open.empty() && isAlias(previous)) {
    startDefinition();
  } else if (c == ',' && !open.empty()) {
    depth = open.back().depthInside;
  } else if (innermost() != '{' && !open.empty() && isOperator(token)) {
    ++depth;
  }
}

void DepthScanner::close() {
  if (!open.empty())
    depth = open.pop_back_val().depthInside - 1;
}

void DepthScanner::startDefinition() {
  aliasDepths[std::exchange(defined, previous)] = std::exchange(definedDepth, 0);
}

LogicalResult verifyNesting(StringRef text, StringAttr file, int64_t limit) {
  DepthScanner scanner;
  for (size_t start = 0; start < text.size();) {
    auto fail = [&] {
      StringRef before = text.take_front(start);
      return emitError(
          FileLineColLoc::get(file, before.count('\n') + 1, start - before.rfind('\n')));
    };
    StringRef token = scanner.scan(text.drop_front(start));
    if (scanner.depth > limit)
      return fail() << "the text nests more than " << limit << " deep";
    if (llvm::divideCeilSigned(scanner.reach, aliasAllowance) > limit)
      return fail() << "with its aliases, the text nests more than " << limit * aliasAllowance
                    << " deep";
    if (token.starts_with("//") && token.find_first_of("<>()[]{}\"") != StringRef::npos &&
        scanner.isInDialectSymbol())
      return fail()
             << "a comment within a dialect's attribute or type cannot hold brackets or quotes";
    start += token.size();
  }
  return success();
}

} // namespace accel
