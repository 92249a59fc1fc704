// The bodies of `linalg.generic` ops: TOSA's arithmetic on scalars.
#ifndef ACCEL_LIB_CONVERSION_ACCELTOLINALG_SCALARS_H
#define ACCEL_LIB_CONVERSION_ACCELTOLINALG_SCALARS_H

#include "accel/Conversion/ExportBuilder.h"

namespace accel {

class ScalarBuilder {
public:
  using Value = mlir::Value;

  ScalarBuilder(mlir::OpBuilder &builder, mlir::Location loc) : builder(builder), loc(loc) {}

  Value constant(mlir::Type type, double value);
  /// The same bits as an integer of any signedness.
  Value bitcast(Value value, mlir::Type type);
  /// As `tosa.cast`.
  Value convert(Value value, mlir::Type type);
  /// The operands, a condition aside, have one signless type.
  Value apply(ElementwiseKind kind, mlir::ValueRange operands, int64_t shift = 0);
  Value clamp(Value value, double low, double high, bool ignoreNan = false);
  /// Takes the zero points, the signs and the rounding from `options`.
  Value rescale(Value value, Value multiplier, Value shift, const ExportBuilder::Rescale &options);
  /// `entries` is a tensor.
  Value lookUp(Value value, Value entries);
  Value sigmoid(Value value);

  template <typename Op, typename... Arguments>
  Value create(Arguments &&...arguments) {
    return Op::create(builder, loc, std::forward<Arguments>(arguments)...);
  }

private:
  Value multiplyAndShift(Value x, Value y, int64_t shift);
  Value resize(Value integer, mlir::Type type, bool isUnsigned = false);
  Value roundToInteger(Value value, mlir::Type type);
  Value shiftAndRound(Value value, Value shift);

  mlir::OpBuilder &builder;
  mlir::Location loc;
};

} // namespace accel

#endif // ACCEL_LIB_CONVERSION_ACCELTOLINALG_SCALARS_H
