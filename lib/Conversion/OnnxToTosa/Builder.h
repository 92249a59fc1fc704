// Builds TOSA for tensors of any rank, with NumPy's broadcasting.
#ifndef ACCEL_LIB_CONVERSION_ONNXTOTOSA_BUILDER_H
#define ACCEL_LIB_CONVERSION_ONNXTOTOSA_BUILDER_H

#include "accel/Conversion/TosaBuilder.h"
#include "accel/Dialect/Accel/Constants.h"

#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace accel::onnx {

using mlir::Type;
using mlir::Value;
using Ints = llvm::ArrayRef<int64_t>;
using Shape = llvm::SmallVector<int64_t>;

inline int64_t rankOf(Value value) { return typeOf(value).getRank(); }
inline int64_t sizeOf(Value value) { return typeOf(value).getNumElements(); }

/// A tensor, or a number that takes the element type of the tensor beside it.
struct Operand {
  Operand(Value value) : value(value) {}
  Operand(double number) : number(number) {}
  Value value;
  double number = 0;
};

class Builder : public TosaBuilder {
public:
  using TosaBuilder::create;
  using TosaBuilder::shape;
  using TosaBuilder::TosaBuilder;
  using TosaBuilder::zeroPoint;

  Type integerType(unsigned bits) { return builder.getIntegerType(bits); }
  Type floatType() { return builder.getF32Type(); }

  // Element by element. A quotient and a square root are exact, which TOSA's are not.

  Value apply(ElementwiseKind kind, llvm::ArrayRef<Operand> operands);
  Value add(Operand a, Operand b) { return apply(ElementwiseKind::Add, {a, b}); }
  Value sub(Operand a, Operand b) { return apply(ElementwiseKind::Sub, {a, b}); }
  Value mul(Operand a, Operand b) { return apply(ElementwiseKind::Mul, {a, b}); }
  Value div(Operand a, Operand b) { return apply(ElementwiseKind::Div, {a, b}); }
  Value greater(Operand a, Operand b) { return apply(ElementwiseKind::Greater, {a, b}); }
  Value select(Value condition, Operand a, Operand b) {
    return apply(ElementwiseKind::Select, {condition, a, b});
  }
  /// Between bounds that may lie beyond the element type.
  Value limit(Value input, double low, double high);
  /// A rescale by 1, at any rank. Each side is unsigned if its type is.
  Value moveZeroPoint(Value input, Type element, int64_t from, int64_t to);

  // Rearrangements.

  /// `input` with axes of size 1 ahead of its own.
  Value withRank(Value input, int64_t rank);
  /// The elements of `values` along `axis` of a tensor of `rank`.
  Value along(Value values, int64_t axis, int64_t rank);
  Value broadcastTo(Value input, Ints sizes);
  Value moveAxis(Value input, int64_t from, int64_t to);
  /// Replaces `axis` with the axes of `indices`, which are i32 and not negative.
  Value gather(Value input, int64_t axis, Value indices);
  Value gather(Value input, int64_t axis, Ints indices);
  Value reverse(Value input, int64_t axis);

  /// Combines the elements along `axes`, which keep size 1.
  Value reduce(PoolKind kind, Value input, Ints axes);

  // What TOSA cannot say.

  using Body = llvm::function_ref<Value(mlir::ImplicitLocOpBuilder &, mlir::ValueRange)>;
  /// A `linalg.generic` with a map for each input. The loops are the result's axes, and then any
  /// that are summed over: `body` gives the terms.
  Value generic(mlir::ValueRange inputs, llvm::ArrayRef<mlir::AffineMap> maps,
                mlir::RankedTensorType type, Body body);
  /// The same for inputs that broadcast to `type`.
  Value map(mlir::ValueRange inputs, mlir::RankedTensorType type, Body body);
  /// The scalar op of that name, on tensors of one element type.
  Value map(llvm::StringRef name, mlir::ValueRange inputs);

private:
  /// The importer turns slices into addressing.
  bool canGather(mlir::Type) const override { return false; }
  Value buildSlice(Value input, int64_t axis, int64_t first, int64_t count, int64_t step) override;
  Value buildPad(Value input, Ints before, Ints after, double value,
                 mlir::RankedTensorType type) override;
};

/// The shape to which all of `shapes` broadcast.
Shape broadcastShape(llvm::ArrayRef<Ints> shapes);

/// `first`, `first + step` and so on.
Shape sequence(int64_t count, int64_t first = 0, int64_t step = 1);

} // namespace accel::onnx

#endif // ACCEL_LIB_CONVERSION_ONNXTOTOSA_BUILDER_H
