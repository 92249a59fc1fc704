// What a host segment may hold, and how much. Nothing here can call a function or name an address.
#include "Lowering.h"

#include "accel/Host/Crossing.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace accel::host {

static constexpr int64_t maxTensorBytes = int64_t{4} << 30;
static constexpr int64_t maxSegmentBytes = int64_t{8} << 30;
static constexpr int64_t maxSegmentOps = 100'000;
/// Each axis or loop becomes a loop within another, and the lowering recurses on those.
static constexpr int64_t maxTensorRank = 32;
static constexpr unsigned maxLinalgLoops = 2 * maxTensorRank;

static bool isListed(Operation *op) {
  static constexpr StringLiteral names[] = {
      // clang-format off
      "affine.apply", "affine.max", "affine.min", "cf.assert", "func.return",
      "index.casts", "index.castu", "index.constant", "index.mul", "index.remu",
      "linalg.index", "linalg.softmax", "linalg.yield",
      "scf.condition", "scf.for", "scf.if", "scf.while", "scf.yield",
      "tensor.cast", "tensor.collapse_shape", "tensor.concat", "tensor.dim", "tensor.empty",
      "tensor.expand_shape", "tensor.extract", "tensor.extract_slice", "tensor.from_elements",
      "tensor.generate", "tensor.insert", "tensor.insert_slice", "tensor.pad", "tensor.reshape",
      "tensor.splat", "tensor.yield",
      // clang-format on
  };
  if (!op->isRegistered())
    return false;
  // Lowered TOSA changes an integer's signedness with this op.
  if (isa<UnrealizedConversionCastOp>(op))
    return op->getNumOperands() == 1 && op->getNumResults() == 1 &&
           op->getOperand(0).getType().isInteger() &&
           op->getResult(0).getType().isInteger(
               op->getOperand(0).getType().getIntOrFloatBitWidth());
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "tosa")
    return !isa<tosa::CustomOp, tosa::VariableOp, tosa::VariableReadOp, tosa::VariableWriteOp>(op);
  return dialect == "arith" || dialect == "math" || isa<linalg::LinalgOp>(op) ||
         llvm::is_contained(names, op->getName().getStringRef());
}

static bool isNumber(Type type) {
  if (type.isInteger())
    return type.getIntOrFloatBitWidth() >= 1 && type.getIntOrFloatBitWidth() <= 64;
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(type);
}

/// The bytes of a dense array of `type`, unless that overflows.
static std::optional<int64_t> bytesOf(ShapedType type) {
  std::optional<int64_t> bytes =
      type.getElementType().isIndex()
          ? 8
          : llvm::PowerOf2Ceil(llvm::divideCeil(type.getElementTypeBitWidth(), 8));
  for (int64_t size : type.getShape())
    bytes = bytes ? llvm::checkedMul(*bytes, size) : std::nullopt;
  return bytes;
}

static LogicalResult verifyType(Operation *op, Type type) {
  if (isNumber(type) || isa<tosa::shapeType>(type))
    return success();
  auto fail = [&] { return emitError(op->getLoc()) << op->getName() << " uses " << type; };
  auto tensor = dyn_cast<TensorType>(type);
  if (tensor && !tensor.hasStaticShape())
    return fail() << ", whose shape is dynamic";
  if (!tensor || !isNumber(tensor.getElementType()) || cast<RankedTensorType>(type).getEncoding())
    return fail() << ", which neither the machine nor the host supports";
  if (tensor.getRank() > maxTensorRank)
    return fail() << ", which is over the host's limit of " << maxTensorRank << " axes";
  std::optional<int64_t> bytes = bytesOf(tensor);
  if (bytes == 0 && !isa<tosa::ConstOp>(op))
    return fail() << ", which has no elements";
  if (!bytes || *bytes > maxTensorBytes)
    return fail() << ", which is over the host's limit of 4 GiB";
  return success();
}

static LogicalResult verifyConstant(Operation *op) {
  Attribute value;
  if (!matchPattern(op, m_Constant(&value)) ||
      isa<IntegerAttr, FloatAttr, DenseElementsAttr>(value))
    return success();
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  if (!resource)
    return emitError(op->getLoc(), "expected a dense or dense_resource constant");
  if (!resource.getRawHandle().getBlob() || resource.getType() != op->getResult(0).getType() ||
      bytesOf(resource.getType()) != std::ssize(resource.getData()))
    return emitError(op->getLoc())
           << "the data of the constant '" << resource.getRawHandle().getKey()
           << "' is missing, or is not that of " << resource.getType();
  return success();
}

static LogicalResult verifyOne(Operation *op) {
  if (auto custom = dyn_cast<tosa::CustomOp>(op))
    return emitError(op->getLoc())
           << "cannot compile the custom operator '" << custom.getOperatorName()
           << "': TOSA does not say what it does";
  if (!isListed(op))
    return emitError(op->getLoc()) << "neither the machine nor the host can run " << op->getName();
  if (auto structured = dyn_cast<linalg::LinalgOp>(op);
      structured && structured.getNumLoops() > maxLinalgLoops)
    return emitError(op->getLoc())
           << op->getName() << " is over the host's limit of " << maxLinalgLoops << " loops";
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  for (Region &region : op->getRegions()) {
    if (!region.empty() && !region.hasOneBlock())
      return emitError(op->getLoc()) << op->getName() << " has a region of several blocks";
    llvm::append_range(types, region.getArgumentTypes());
  }
  if (llvm::any_of(types, [&](Type type) { return failed(verifyType(op, type)); }))
    return failure();
  return op->getNumResults() == 1 ? verifyConstant(op) : success();
}

LogicalResult verifyAllowed(Operation *op) {
  return failure(op->walk<WalkOrder::PreOrder>([](Operation *inner) {
                     return WalkResult(verifyOne(inner));
                   }).wasInterrupted());
}

LogicalResult verifySource(func::FuncOp main) {
  for (Type type : llvm::concat<const Type>(main.getArgumentTypes(), main.getResultTypes())) {
    if (!canCross(type))
      return emitError(main.getLoc(), "cannot pass ") << type << " to or from the host";
    if (failed(verifyType(main, type)))
      return failure();
  }
  int64_t ops = 0;
  main.getBody().walk([&](Operation *) { ++ops; });
  if (ops > maxSegmentOps)
    return emitError(main.getLoc(), "the segment is over the host's limit of ")
           << maxSegmentOps << " ops";
  if (llvm::any_of(main.front(), [](Operation &op) { return failed(verifyAllowed(&op)); }))
    return failure();
  return verifyMemory(main);
}

LogicalResult verifyMemory(func::FuncOp function) {
  int64_t left = maxSegmentBytes;
  auto take = [&](Value value) -> LogicalResult {
    auto type = cast<ShapedType>(value.getType());
    std::optional<int64_t> bytes = type.hasStaticShape() ? bytesOf(type) : std::nullopt;
    if (!bytes || *bytes > left)
      return emitError(value.getLoc(),
                       "the segment's tensors are over the host's limit of 8 GiB in all");
    left -= *bytes;
    return success();
  };
  SmallVector<Value> values(function.getArguments());
  function.walk([&](Operation *op) {
    for (Value result : op->getResults())
      if (isa<TensorType>(result.getType()) || isa<memref::AllocOp>(op))
        values.push_back(result);
  });
  return success(llvm::all_of(values, [&](Value value) { return succeeded(take(value)); }));
}

} // namespace accel::host
