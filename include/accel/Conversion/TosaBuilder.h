// The export builder for TOSA 1.0.
#ifndef ACCEL_CONVERSION_TOSABUILDER_H
#define ACCEL_CONVERSION_TOSABUILDER_H

#include "accel/Conversion/ExportBuilder.h"

namespace accel {

class TosaBuilder : public ExportBuilder {
public:
  using ExportBuilder::constant;
  using ExportBuilder::ExportBuilder;

  Value constant(mlir::DenseElementsAttr values) override;
  Value transpose(Value input, Ints permutation) override;
  Value bitcast(Value input, mlir::Type element) override;
  Value clamp(Value input, double low, double high, bool ignoreNan) override;
  Value rescale(const Rescale &rescale) override;
  Value table(Value input, Value entries, mlir::Type element) override;
  Value sigmoid(Value input) override;
  Value tanh(Value input) override;
  Value groupedConv(const Conv &conv, int64_t groups) override;
  Value depthwiseConv(const Conv &conv) override;
  Value pool(const Pool &pool) override;
  Value matmul(const Conv &product) override;

protected:
  Value buildSlice(Value input, int64_t axis, int64_t first, int64_t count, int64_t step) override;
  Value buildReshape(Value input, mlir::RankedTensorType type) override;
  Value buildPad(Value input, Ints before, Ints after, double value,
                 mlir::RankedTensorType type) override;
  Value buildConcat(mlir::ValueRange inputs, int64_t axis) override;
  Value buildGather(Value input, int64_t axis, llvm::ArrayRef<int32_t> indices) override;
  bool canGather(mlir::Type element) const override;
  Value broadcast(Value input, int64_t axis, int64_t size) override;
  Value buildElementwise(ElementwiseKind kind, mlir::ValueRange inputs, mlir::Type within,
                         mlir::RankedTensorType type, int64_t shift) override;
  Value combine(PoolKind kind, Value input, const Window &window) override;
  Value combineChannels(PoolKind kind, Value input) override;
  Value termsOf(const Pool &pool) override;

  Value reduceAxis(PoolKind kind, Value input, int64_t axis);
  Value combineAlong(PoolKind kind, Value input, int64_t axis, const WindowAxis &window);
  Value shape(Ints sizes);
  Value zeroPoint(mlir::Type element, int64_t value);
  /// `rescale`, with a multiplier and a shift that make a factor of 1.
  Rescale byOne(Rescale rescale);

private:
  Value convert(Value input, mlir::Type element);
  Value divide(Value x, Value y);
  Value applyKind(ElementwiseKind kind, mlir::ValueRange inputs, mlir::RankedTensorType type,
                  int64_t shift);
  Value buildRescale(const Rescale &rescale);
  Value narrowMultiplier(Value multiplier);
  Value trim(Value input, Window &window, double padValue);
  template <typename Op>
  Value buildConv(const Conv &conv);
};

} // namespace accel

#endif // ACCEL_CONVERSION_TOSABUILDER_H
