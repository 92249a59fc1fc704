// Registers the dialect, and holds the ops' generated code.
#include "accel/Dialect/AccelISA/Ops.h"

#include "FieldSyntax.h"
#include "accel/Dialect/AccelISA/FieldAttributes.h"

#include "accel/Dialect/AccelISA/Dialect.cpp.inc"

namespace accel::isa_ops {

namespace traits = mlir::OpTrait;

/// The op that stands for a `T` within a `Parent`. An instruction may name its `layer`.
template <typename T, typename Parent>
struct StructOp : mlir::Op<StructOp<T, Parent>, traits::ZeroOperands, traits::ZeroResults,
                           traits::ZeroRegions, traits::HasParent<Parent>::template Impl> {
  using Struct = T;
  using StructOp::Op::Op;

  static llvm::StringRef getOperationName() {
    static const std::string name = std::string("accel_isa.") + schema<T>.name;
    return name;
  }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() {
    static constexpr std::array<llvm::StringRef, 2> names = {"fields", "layer"};
    return names;
  }

  static mlir::ParseResult parse(mlir::OpAsmParser &parser, mlir::OperationState &state) {
    mlir::DictionaryAttr fields;
    mlir::IntegerAttr layer;
    if (parseFields(parser, fields) ||
        (std::is_same_v<Parent, CoreOp> && succeeded(parser.parseOptionalKeyword("layer")) &&
         parser.parseAttribute(layer, parser.getBuilder().getI32Type(), "layer", state.attributes)))
      return mlir::failure();
    state.addAttribute("fields", fields);
    return parser.parseOptionalAttrDict(state.attributes);
  }

  void print(mlir::OpAsmPrinter &printer) {
    mlir::Operation *op = this->getOperation();
    printFields(printer, *this, op->getAttrOfType<mlir::DictionaryAttr>("fields"));
    if (auto layer = op->getAttrOfType<mlir::IntegerAttr>("layer"))
      printer << " layer " << layer.getInt();
    printer.printOptionalAttrDict(op->getAttrs(), getAttributeNames());
  }

  mlir::LogicalResult verify() {
    mlir::Operation *op = this->getOperation();
    auto layer = op->getAttrOfType<mlir::IntegerAttr>("layer");
    if (!op->hasAttr("fields") ||
        (op->hasAttr("layer") && !(layer && layer.getType().isSignlessInteger(32))))
      return op->emitOpError("needs its fields, and any layer as an i32");
    T value;
    return readFields(op, value);
  }
};

void AccelISADialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "accel/Dialect/AccelISA/Ops.cpp.inc"
      >();
  auto add = [&]<typename Parent, typename... Ts>(Parent, const std::variant<Ts...> &) {
    addOperations<StructOp<Ts, Parent>...>();
  };
  using namespace isa;
  add(ProgramOp(), std::variant<HostTensor, Constant, Layer, Note, MemorySample>());
  add(PhaseOp(), HostStep());
  add(CoreOp(), Operation());
}

} // namespace accel::isa_ops

#define GET_OP_CLASSES
#include "accel/Dialect/AccelISA/Ops.cpp.inc"
