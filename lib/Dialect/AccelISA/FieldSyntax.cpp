#include "FieldSyntax.h"

#include "accel/Dialect/AccelISA/FieldAttributes.h"

#include <cmath>

namespace accel::isa_ops {
namespace {

using mlir::Attribute;
using mlir::ParseResult;

constexpr int maxDepth = 8;
constexpr uint64_t maxRunItems = 1 << 22;
/// Shorter runs, such as those in a shape, read better in full.
constexpr int64_t shortestPrintedRun = 6;

class FieldParser {
public:
  explicit FieldParser(mlir::OpAsmParser &parser) : parser(parser), builder(parser.getBuilder()) {}

  /// Entries with commas between them, after their opening bracket.
  ParseResult entries(mlir::DictionaryAttr &result, int depth) {
    mlir::NamedAttrList list;
    auto entry = [&]() -> ParseResult {
      llvm::SMLoc loc = parser.getCurrentLocation();
      llvm::StringRef name;
      Attribute item;
      if (parser.parseKeyword(&name) || parser.parseEqual() ||
          (name == "contents" ? parser.parseAttribute(item) : value(item, depth + 1)))
        return mlir::failure();
      if (list.set(name, item))
        return parser.emitError(loc, "'") << name << "' is given twice";
      return mlir::success();
    };
    auto close = [&] {
      return depth == 0 ? parser.parseOptionalRParen() : parser.parseOptionalRBrace();
    };
    if (failed(close()) && (parser.parseCommaSeparatedList(entry) ||
                            (depth == 0 ? parser.parseRParen() : parser.parseRBrace())))
      return mlir::failure();
    result = list.getDictionary(builder.getContext());
    return mlir::success();
  }

private:
  ParseResult value(Attribute &result, int depth) {
    if (depth > maxDepth)
      return parser.emitError(parser.getCurrentLocation(), "no field is nested this deeply");
    if (succeeded(parser.parseOptionalLBrace())) {
      mlir::DictionaryAttr dictionary;
      ParseResult parsed = entries(dictionary, depth);
      result = dictionary;
      return parsed;
    }
    if (succeeded(parser.parseOptionalLSquare()))
      return list(result, depth);
    llvm::StringRef word;
    if (failed(parser.parseOptionalKeyword(&word)))
      return parser.parseAttribute(result);
    if (word == "true" || word == "false")
      result = builder.getBoolAttr(word == "true");
    else
      result = builder.getStringAttr(word);
    return mlir::success();
  }

  /// Items and runs, after their opening bracket.
  ParseResult list(Attribute &result, int depth) {
    llvm::SmallVector<Attribute> items;
    auto item = [&]() -> ParseResult {
      llvm::StringRef kind;
      if (value(items.emplace_back(), depth + 1))
        return mlir::failure();
      std::optional<int64_t> first = integerOf(items.back());
      if (!first || failed(parser.parseOptionalKeyword(&kind, {"to", "x"})))
        return mlir::success();
      items.pop_back();
      return run(*first, kind == "to", items);
    };
    if (failed(parser.parseOptionalRSquare()) &&
        (parser.parseCommaSeparatedList(item) || parser.parseRSquare()))
      return mlir::failure();
    result = builder.getArrayAttr(items);
    return mlir::success();
  }

  /// The rest of `first to last` or of `count x value`.
  ParseResult run(int64_t first, bool rises, llvm::SmallVectorImpl<Attribute> &items) {
    llvm::SMLoc loc = parser.getCurrentLocation();
    int64_t second = 0;
    if (parser.parseInteger(second))
      return mlir::failure();
    uint64_t count = rises ? static_cast<uint64_t>(second) - first + 1 : first;
    if (count == 0 || count > runItemsLeft || (rises && second < first))
      return parser.emitError(loc, "a run must rise, and an op's runs have at most 2^22 items");
    runItemsLeft -= count;
    for (int64_t i = 0; i < static_cast<int64_t>(count); ++i)
      items.push_back(builder.getI64IntegerAttr(rises ? first + i : second));
    return mlir::success();
  }

  mlir::OpAsmParser &parser;
  mlir::Builder &builder;
  uint64_t runItemsLeft = maxRunItems;
};

/// How many integers at the front of `items` go up by `step` each.
int64_t runLength(llvm::ArrayRef<Attribute> items, int64_t step) {
  std::optional<int64_t> first = integerOf(items.front());
  if (!first || *first > INT32_MAX)
    return 0;
  int64_t length = 1;
  while (length < std::ssize(items) && integerOf(items[length]) == *first + length * step)
    ++length;
  return length;
}

} // namespace

ParseResult parseFields(mlir::OpAsmParser &parser, mlir::DictionaryAttr &fields) {
  return mlir::failure(parser.parseLParen() || FieldParser(parser).entries(fields, /*depth=*/0));
}

void printList(mlir::OpAsmPrinter &printer, mlir::ArrayAttr list, ItemPrinter printItem) {
  llvm::ArrayRef<Attribute> items = list.getValue();
  bool usesRuns = items.size() <= maxRunItems / 2; // An op has two long lists at most.
  printer << '[';
  for (llvm::ListSeparator comma; !items.empty();) {
    printer << llvm::StringRef(comma);
    int64_t equal = usesRuns ? runLength(items, 0) : 0, rising = usesRuns ? runLength(items, 1) : 0;
    int64_t count = std::max(equal, rising) >= shortestPrintedRun ? std::max(equal, rising) : 1;
    if (count > 1 && count == equal)
      printer << count << " x ";
    else if (count > 1)
      printer << *integerOf(items.front()) << " to ";
    printItem(printer, items[count - 1]);
    items = items.drop_front(count);
  }
  printer << ']';
}

void printScalar(mlir::OpAsmPrinter &printer, Attribute value) {
  if (std::optional<int64_t> integer = integerOf(value)) {
    printer << *integer;
    return;
  }
  // MLIR's own form is kept for the floats that its lexer would not read back: inf, nan and 1e+30.
  if (auto real = llvm::dyn_cast<mlir::FloatAttr>(value)) {
    std::string text = printNumber(real.getValueAsDouble());
    if (text.find_first_of("en") == std::string::npos && std::abs(real.getValueAsDouble()) < 1e15) {
      printer << text << (text == "-0" ? ".0" : "");
      return;
    }
  }
  printer.printAttribute(value);
}

} // namespace accel::isa_ops
