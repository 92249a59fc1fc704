// Parses a model's file, and says what to do about one that MLIR 22 cannot read.
#include "Steps.h"

#include "accel/Reader/Diagnostics.h"
#include "accel/Reader/Nesting.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace accel::reader {

namespace {
/// Weights are nearly all of a model's text, and MLIR's parser passes over them five times. This
/// decodes them once, ahead of it, and leaves it a short tag in place of each. Lines keep their
/// numbers.
class WeightCutter {
public:
  /// `text` without its large hex constants. Inline ones become `dense_resource`.
  std::string cut(StringRef text);
  /// Puts the weights in the place of their tags.
  void restore(Operation *root);

private:
  /// Names new resources with `prefix`. Fails if the text has that already, and may so mean others.
  std::optional<std::string> cutWithNames(StringRef text, StringRef prefix);
  std::optional<std::string> store(StringRef hex);

  static constexpr size_t shortestHex = 4096;
  /// A tag is these bytes and then an index, in decimal.
  static constexpr StringLiteral tagPrefix = "accel.weights.";
  std::vector<AsmResourceBlob> blobs;
};
} // namespace

/// Written without branches or tables, so that it vectorises. False if a character is no digit.
static bool decodeHex(const char *__restrict hex, char *__restrict bytes, size_t size) {
  uint8_t invalid = 0;
  auto nibble = [&](uint8_t c) {
    uint8_t digit = c - '0', letter = (c | 32) - 'a';
    invalid |= static_cast<uint8_t>(digit > 9) & static_cast<uint8_t>(letter > 5);
    return std::min<uint8_t>(digit, letter + 10);
  };
  for (size_t i = 0; i < size; ++i)
    bytes[i] = static_cast<char>(nibble(hex[2 * i]) << 4 | nibble(hex[2 * i + 1]));
  return invalid == 0;
}

/// Gives the string of a resource that holds the tag.
std::optional<std::string> WeightCutter::store(StringRef hex) {
  AsmResourceBlob blob = HeapAsmResourceBlob::allocate(hex.size() / 2, alignof(std::max_align_t));
  if (hex.size() % 2 != 0 || !decodeHex(hex.data(), blob.getMutableData().data(), hex.size() / 2))
    return std::nullopt;
  blobs.push_back(std::move(blob));
  return "\"0x01000000" + llvm::toHex((tagPrefix + Twine(blobs.size() - 1)).str()) + '"';
}

/// Whether the constant that ends at `rest` has a type that is laid out alike inline and in a blob.
static bool hasWholeBytes(StringRef rest) {
  static const llvm::Regex type("^> : tensor<([0-9]+x)+(i8|i16|i32|f16|bf16|f32)>");
  return type.match(rest.take_front(128));
}

std::string WeightCutter::cut(StringRef text) {
  for (std::string prefix = "inline_weights_";; prefix += std::string(prefix.size(), '_'))
    if (std::optional<std::string> kept = cutWithNames(text, prefix))
      return std::move(*kept);
}

std::optional<std::string> WeightCutter::cutWithNames(StringRef text, StringRef prefix) {
  blobs.clear();
  std::string kept, resources;
  size_t named = 0;
  bool inResources = false;
  for (size_t start = 0; (start = text.find("\"0x")) != StringRef::npos;) {
    StringRef before = text.take_front(start);
    auto [hex, rest] = text.drop_front(start + 3).split('"');
    inResources |= before.contains("dialect_resources");
    bool isInline = before.ends_with("dense<") && hasWholeBytes(rest);
    // A resource starts with four bytes of alignment.
    bool isResource = inResources && before.ends_with(": ");
    std::optional<std::string> tag;
    if (hex.size() >= shortestHex && (isInline || isResource))
      tag = store(hex.drop_front(isInline ? 0 : 8));
    if (!tag) {
      kept += text.drop_back(rest.size());
    } else if (isInline) {
      std::string name = (prefix + Twine(++named)).str();
      kept += llvm::formatv("{0}_resource<{1}>", before.drop_back(), name).str();
      resources += llvm::formatv(", {0}: {1}", name, *tag).str();
      rest = rest.drop_front();
    } else {
      kept.append(before).append(*tag);
    }
    text = rest;
  }
  kept += text;
  if (named == 0)
    return kept;
  if (StringRef(kept).count(prefix) > named)
    return std::nullopt;
  return kept + "\n{-# dialect_resources: {builtin: {" + resources.substr(1) + "}} #-}";
}

void WeightCutter::restore(Operation *root) {
  if (blobs.empty())
    return;
  AttrTypeWalker walker;
  walker.addWalk([&](DenseResourceElementsAttr attr) {
    StringRef tag(attr.getData().data(), attr.getData().size());
    size_t index = 0;
    if (tag.consume_front(tagPrefix) && llvm::to_integer(tag, index) && index < blobs.size())
      attr.getRawHandle().getResource()->setBlob(std::move(blobs[index]));
  });
  root->walk([&](Operation *op) { walker.walk(op->getAttrDictionary()); });
}

/// TOSA's verifiers crash on a zero point or a shift that is a resource.
static void inlineScalars(ModuleOp module) {
  module.walk([](tosa::ConstOp op) {
    auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(op.getValuesAttr());
    bool isSplat = false;
    if (resource && resource.getNumElements() == 1 && resource.getElementType().isIntOrFloat() &&
        DenseElementsAttr::isValidRawBuffer(resource.getType(), resource.getData(), isSplat))
      op.setValuesAttr(DenseElementsAttr::getFromRawBuffer(resource.getType(), resource.getData()));
  });
}

/// What a file is instead of MLIR, if its first bytes tell.
static StringRef identify(StringRef contents) {
  if (contents.starts_with("\x89"
                           "ACCEL"))
    return "this is a compiled program, not a model: accel-run runs it";
  if (contents.starts_with("\x93NUMPY"))
    return "this is a NumPy array, not a model: it goes to accel-run as an --input";
  if (llvm::is_contained({"TFL3", "TOSA"}, contents.substr(4, 4)) ||
      contents.starts_with("PK\x03\x04") || contents.starts_with("\x08"))
    return "this is not MLIR. The Python package reads .tflite, .onnx, .tosa and PyTorch models";
  return {};
}

static OwningOpRef<ModuleOp> parseAndVerify(std::unique_ptr<llvm::MemoryBuffer> buffer,
                                            MLIRContext &context, WeightCutter &weights,
                                            function_ref<StringRef()> advise) {
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (StringRef advice = advise(); !advice.empty())
      diagnostic << " (" << advice << ")";
    return failure();
  });
  // Exporters leave attributes of their own dialects behind.
  bool allowed = context.allowsUnregisteredDialects();
  context.allowUnregisteredDialects();
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(std::move(buffer), SMLoc());
  FallbackAsmResourceMap foreignResources;
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      sources, ParserConfig(&context, /*verifyAfterParse=*/false, &foreignResources));
  if (module) {
    weights.restore(*module);
    inlineScalars(*module);
  }
  if (module && failed(verify(*module)))
    module = nullptr;
  context.allowUnregisteredDialects(allowed);
  return module;
}

OwningOpRef<ModuleOp> parse(std::unique_ptr<llvm::MemoryBuffer> buffer, MLIRContext &context,
                            const ReadLimits &limits) {
  auto file = StringAttr::get(&context, buffer->getBufferIdentifier());
  StringRef contents = buffer->getBuffer();
  auto refuse = [&](const Twine &reason) {
    emitError(FileLineColLoc::get(file, 1, 1), reason);
    return nullptr;
  };
  if (std::cmp_greater(contents.size(), limits.fileBytes))
    return refuse("the file is larger than " + Twine(limits.fileBytes) + " bytes");
  if (StringRef other = identify(contents); !other.empty())
    return refuse(other);

  WeightCutter weights;
  if (isBytecode(*buffer))
    return parseAndVerify(std::move(buffer), context, weights, [] {
      return StringRef(
          "bytecode from another version of MLIR may not load; text in generic form does");
    });
  contents.consume_front("\xEF\xBB\xBF");
  std::string text = weights.cut(contents);
  if (failed(verifyNesting(text, file, limits.nesting)))
    return nullptr;
  return parseAndVerify(llvm::MemoryBuffer::getMemBufferCopy(text, file.getValue()), context,
                        weights, [&] { return explainSyntax(text); });
}

} // namespace accel::reader
