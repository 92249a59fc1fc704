// The stages of the simplification, and what their patterns share.
#ifndef ACCEL_LIB_CONVERSION_IMPORT_SIMPLIFY_H
#define ACCEL_LIB_CONVERSION_IMPORT_SIMPLIFY_H

#include "accel/Conversion/ImportBuilder.h"
#include "accel/Dialect/Accel/Fusion.h"

#include <valarray>

namespace accel {

/// Ops between the host and the first conv had no layout to adopt when they were imported. This
/// gives them their users', which moves the relayout to where the host does it for free.
void adoptUsersLayouts(mlir::Block &block);

void populateActivationPatterns(mlir::RewritePatternSet &patterns);
void populateNormalizationPatterns(mlir::RewritePatternSet &patterns);
void populateWindowPatterns(mlir::RewritePatternSet &patterns);
void populateGroupPatterns(mlir::RewritePatternSet &patterns);
void populateAffinePatterns(mlir::RewritePatternSet &patterns);

/// The op that defines `value`, if it is an element-wise op of that kind.
inline ElementwiseOp definedBy(ElementwiseKind kind, mlir::Value value) {
  auto op = value.getDefiningOp<ElementwiseOp>();
  return op && op.getKind() == kind ? op : nullptr;
}

/// The channels of a constant whose pixels are all equal.
std::optional<std::valarray<double>> getPerChannelValues(mlir::Value value);

/// Whether f32 holds `value` to its full precision, and it is not zero.
inline bool isNormal(double value) { return std::isnormal(static_cast<float>(value)); }

/// Whether `factor` is of the size that layers are spelled with. Others could make the source
/// overflow or underflow.
inline bool isModerate(double factor) {
  return std::abs(factor) >= 0x1p-8 && std::abs(factor) <= 0x1p8;
}

/// Whether two constants agree as far as an exporter's rounding to f32 lets them.
inline bool isNear(double value, double expected) {
  return std::abs(value - expected) <= 1e-6 * std::abs(expected);
}

} // namespace accel

#endif // ACCEL_LIB_CONVERSION_IMPORT_SIMPLIFY_H
