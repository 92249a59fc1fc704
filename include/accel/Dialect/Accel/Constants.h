// The values of constants, seen through the ops that only rearrange them.
#ifndef ACCEL_DIALECT_ACCEL_CONSTANTS_H
#define ACCEL_DIALECT_ACCEL_CONSTANTS_H

#include "accel/Support/ElementType.h"
#include "accel/Support/FixedPoint.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/Sequence.h"

#include <memory>

namespace accel {

/// A dense, row-major tensor whose elements are stored as `ElementType` describes.
struct ConstantData {
  mlir::RankedTensorType type;
  ElementType element = ElementType::I8;
  llvm::ArrayRef<uint8_t> bytes;
  /// Keeps `bytes` alive, unless the MLIR context does.
  std::shared_ptr<const void> owner;

  static ConstantData own(mlir::RankedTensorType type, std::vector<uint8_t> bytes);
  /// `values`, each converted to the element type. One value fills the tensor.
  static ConstantData of(mlir::RankedTensorType type, llvm::ArrayRef<double> values);

  int64_t size() const { return type.getNumElements(); }
  double operator[](int64_t index) const;
  /// Each element as by `operator[]`. The range refers to this object.
  auto values() const {
    return llvm::map_range(llvm::seq(size()), [this](int64_t i) { return (*this)[i]; });
  }
  /// Unlike `operator[]`, this keeps all the bits of an i64.
  int64_t integerAt(int64_t index) const;
  /// The value, if all elements have the same bits and a double holds it.
  std::optional<double> getSplat() const;
};

/// Whether `value` is an integer that a double holds, together with its neighbours.
inline bool fitsDouble(int64_t value) { return llvm::isInt<53>(value); }

/// Writes `value` as one element of `type`.
void storeElement(ElementType type, double value, uint8_t *to);

/// Whether `value` is a constant of any dialect, or `accel` ops rearrange it from such constants.
bool isConstant(mlir::Value value);
/// Whether `value` is such a constant, and the file has its contents.
bool isConstantWithData(mlir::Value value);

/// The contents of a value that `isConstant`. Filler is zero. Reports a missing or short blob.
mlir::FailureOr<ConstantData> evaluateConstant(mlir::Value value);

/// The contents that `attr` gives to `value`, or an error at `value`.
mlir::FailureOr<ConstantData> readConstant(mlir::Value value, mlir::Attribute attr);

/// The contents of a constant, if the file has them. Unlike `evaluateConstant`, it reports nothing.
std::optional<ConstantData> getConstantData(mlir::Value value);
/// The value of a constant whose elements are all equal, if a double holds it. It does not expand
/// a splat.
std::optional<double> getSplatValue(mlir::Value value);

/// Likewise, whatever the filler holds that channel maps have put in.
std::optional<double> getLiveSplatValue(mlir::Value value);

mlir::DenseElementsAttr toAttribute(const ConstantData &data);
/// An `arith.constant`.
mlir::Value createConstant(mlir::OpBuilder &builder, mlir::Location loc, const ConstantData &data);
/// An `arith.constant` with `value` in every element.
mlir::Value createSplat(mlir::OpBuilder &builder, mlir::Location loc, mlir::RankedTensorType type,
                        double value);
/// The multiplier and the shift of a rescale that gives all its `channels` one `scale`.
std::array<mlir::Value, 2> createFactors(mlir::OpBuilder &builder, mlir::Location loc,
                                         int64_t channels, FixedPointScale scale);

} // namespace accel

#endif // ACCEL_DIALECT_ACCEL_CONSTANTS_H
