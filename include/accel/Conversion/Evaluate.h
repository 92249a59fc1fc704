// Arithmetic on constants, with the meaning of the `accel` ops that it stands in for.
#ifndef ACCEL_CONVERSION_EVALUATE_H
#define ACCEL_CONVERSION_EVALUATE_H

#include "accel/Conversion/ImportBuilder.h"

namespace accel {

/// The operands have the rank of `type`, and broadcast to its shape.
ConstantData evaluateElementwise(ElementwiseKind kind, llvm::ArrayRef<ConstantData> inputs,
                                 mlir::RankedTensorType type, int64_t shift);
/// Combines the elements along the axes on which `type` has size 1.
ConstantData evaluateReduction(PoolKind kind, const ConstantData &input,
                               mlir::RankedTensorType type);
ConstantData evaluateTable(const ConstantData &input, const ConstantData &entries,
                           mlir::RankedTensorType type);
/// `multiplier` and `shift` broadcast to the shape of `type`.
ConstantData evaluateRescale(const ConstantData &input, const ConstantData &multiplier,
                             const ConstantData &shift, mlir::RankedTensorType type,
                             const RescaleOptions &options);
ConstantData evaluateClamp(const ConstantData &input, double low, double high, bool ignoreNan);
/// For floats.
ConstantData evaluateEach(const ConstantData &input, llvm::function_ref<double(double)> function);

} // namespace accel

#endif // ACCEL_CONVERSION_EVALUATE_H
