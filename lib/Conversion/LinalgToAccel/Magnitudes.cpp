// Bounds on the integers that an imported tensor can hold.
#include "Patterns.h"

#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;

namespace accel::linalg_import {

static double boundWithin(Value tensor, int depth);

template <typename Conv>
static double boundOfSums(Conv conv, int depth) {
  int64_t terms = typeOf(conv.getWeights()).getNumElements() / channelsOf(conv.getResult());
  auto factor = [&](Value operand, int64_t zeroPoint) {
    return boundWithin(operand, 0) + std::abs(static_cast<double>(zeroPoint));
  };
  return static_cast<double>(terms) * factor(conv.getInput(), conv.getInputZp()) *
             factor(conv.getWeights(), conv.getWeightZp()) +
         (conv.getBias() ? boundWithin(conv.getBias(), depth) : 0);
}

/// Looks through at most `depth` ops.
static double boundWithin(Value tensor, int depth) {
  double ofType = std::exp2(typeOf(tensor).getElementTypeBitWidth() - 1);
  Operation *op = tensor.getDefiningOp();
  if (!op || depth == 0)
    return ofType;
  if (std::optional<ConstantData> data = getConstantData(tensor)) {
    double largest = 0;
    for (double value : data->values())
      largest = std::max(largest, std::abs(value));
    return largest;
  }
  return std::min(
      ofType, TypeSwitch<Operation *, double>(op)
                  .Case<GroupedConvOp, DepthwiseConvOp>(
                      [&](auto conv) { return boundOfSums(conv, depth - 1); })
                  .Case([&](RelayoutOp move) { return boundWithin(move.getInput(), depth - 1); })
                  .Default(ofType));
}

double largestMagnitude(Value tensor) { return boundWithin(tensor, /*depth=*/4); }

} // namespace accel::linalg_import
