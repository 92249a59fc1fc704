// Registers the dialect, and holds the ops' generated code with its custom syntax.
#include "accel/Dialect/Accel/Ops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace accel;

#include "accel/Dialect/Accel/Dialect.cpp.inc"

Operation *AccelDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                             Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

template <typename Enum>
static ParseResult parseEnumerator(AsmParser &parser, Enum &value) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword;
  if (parser.parseKeyword(&keyword))
    return failure();
  std::optional<Enum> parsed = parseEnum<Enum>(keyword);
  if (!parsed)
    return parser.emitError(loc, "expected one of ") << ArrayRef<const char *>(enumNames<Enum>);
  value = *parsed;
  return success();
}

static void printEnumerator(AsmPrinter &printer, auto value) { printer << nameOf(value); }

/// In an op, the keyword stands alone.
template <typename Attr>
static ParseResult parseKeyword(OpAsmParser &parser, Attr &attr) {
  decltype(attr.getValue()) value{};
  ParseResult result = parseEnumerator(parser, value);
  attr = Attr::get(parser.getContext(), value);
  return result;
}

static void printKeyword(OpAsmPrinter &printer, Operation *, auto attr) {
  printEnumerator(printer, attr.getValue());
}

/// Indices in runs: `[3, 5 to 9, 4 x gap]`, where `gap` is the keyword for -1.
static ParseResult parseRuns(OpAsmParser &parser, DenseI32ArrayAttr &attr, StringRef gap) {
  constexpr int64_t mostEntries = 1 << 24;
  SmallVector<int32_t> entries;
  auto parseRun = [&]() -> ParseResult {
    SMLoc loc = parser.getCurrentLocation();
    int32_t first = 0;
    if (parser.parseInteger(first))
      return failure();
    bool isGap = succeeded(parser.parseOptionalKeyword("x"));
    int32_t last = first;
    if (isGap ? parser.parseKeyword(gap).failed()
              : succeeded(parser.parseOptionalKeyword("to")) && parser.parseInteger(last).failed())
      return failure();
    int64_t count = isGap ? first : int64_t{last} - first + 1;
    if (first < 0 || count < 1 || count + std::ssize(entries) > mostEntries)
      return parser.emitError(loc, "expected a rising run of indices, and at most 2^24 in all");
    for (int32_t i = 0; i < count; ++i)
      entries.push_back(isGap ? -1 : first + i);
    return success();
  };
  if (parser.parseCommaSeparatedList(OpAsmParser::Delimiter::Square, parseRun))
    return failure();
  attr = parser.getBuilder().getDenseI32ArrayAttr(entries);
  return success();
}

static void printRuns(OpAsmPrinter &printer, Operation *, ArrayRef<int32_t> entries,
                      StringRef gap) {
  printer << '[';
  for (llvm::ListSeparator comma; !entries.empty();) {
    int32_t first = entries.front(), count = 1;
    while (count < std::ssize(entries) && entries[count] == (first < 0 ? first : first + count))
      ++count;
    printer << StringRef(comma);
    if (first < 0)
      printer << count << " x " << gap;
    else if (count > 1)
      printer << first << " to " << first + count - 1;
    else
      printer << first;
    entries = entries.drop_front(count);
  }
  printer << ']';
}

#define GET_OP_CLASSES
#include "accel/Dialect/Accel/Ops.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "accel/Dialect/Accel/Attributes.cpp.inc"

void AccelDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "accel/Dialect/Accel/Ops.cpp.inc"
      >();
  addAttributes<ActivationAttr, ElementwiseKindAttr, PoolKindAttr>();
}
