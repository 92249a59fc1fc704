// Computes on the integers behind a quantised graph's floats.
#ifndef ACCEL_LIB_CONVERSION_ONNXTOTOSA_INTEGERLAYERS_H
#define ACCEL_LIB_CONVERSION_ONNXTOTOSA_INTEGERLAYERS_H

#include "Node.h"

#include <cmath>

namespace accel::onnx {

/// A float tensor that is `scale * (integers - zeroPoint)`, limited to `low` and `high`.
struct Scaled {
  /// i8, or wider without a zero point.
  Value integers;
  /// One, or one for each position of `axis`.
  llvm::SmallVector<double> scales;
  int64_t axis = 0;
  int64_t zeroPoint = 0;
  double low = -HUGE_VAL, high = HUGE_VAL;
  /// No integer is further than this from the zero point.
  double reach = 255;

  bool isLimited() const { return low > -HUGE_VAL || high < HUGE_VAL; }
  bool isNarrow() const { return elementOf(integers).isInteger(8) && !isLimited(); }
  bool isPlain() const { return isNarrow() && scales.size() == 1; }
};

/// A tensor whose every element is a function of that element of an i8 tensor.
struct Curve {
  Value argument;
  /// The function's values from -128 to 127, which the importer folds to a constant.
  Value table;
};

/// The scale and the zero point that a QuantizeLinear gives an i8 tensor.
struct Grid {
  double scale = 1;
  int64_t zeroPoint = 0;
};

/// A tensor of the model. Each node is lowered in floats, and beside that on integers if it can be.
/// What no result needs is erased afterwards.
struct Tensor {
  /// An unsigned tensor is held as a signed one that is lower by half its range.
  Value value;
  std::optional<Scaled> scaled;
  std::optional<Curve> curve;
  /// If set, it gives the tensor on a grid without a float.
  std::function<Value(Builder &, Grid)> quantize;
};

/// Runs the node's pattern on other inputs.
using Relower = std::function<Results(llvm::SmallVector<Value>)>;

/// Adds to `results`, which have the values that `pattern` gave, what else is known of them. It may
/// replace a value with one that comes from integers.
void lowerOnIntegers(OnnxNode &n, const Pattern &pattern, const Relower &relower,
                     llvm::ArrayRef<Tensor> inputs, llvm::MutableArrayRef<Tensor> results);

} // namespace accel::onnx

#endif // ACCEL_LIB_CONVERSION_ONNXTOTOSA_INTEGERLAYERS_H
