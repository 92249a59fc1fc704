// Lowers the nodes of an ONNX graph, as the Python package's reader writes them.
#ifndef ACCEL_CONVERSION_ONNXTOTOSA_H
#define ACCEL_CONVERSION_ONNXTOTOSA_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel {

/// Replaces each op named `onnx.*` with TOSA, or with linalg where TOSA has no exact counterpart.
/// Between a DequantizeLinear and a QuantizeLinear, it computes on the integers.
///
/// The ops are unregistered, and have been checked against ONNX's schemas. Their shapes are static.
/// An absent operand or result has the type `none`. Inputs that hold settings, such as `axes`, are
/// attributes of that name, defaults are filled in, and `opset` is the version. A Conv or a
/// Gemm that stands for a QOperator op has that op's i32 bias as a fourth operand.
mlir::LogicalResult lowerOnnx(mlir::func::FuncOp function);

/// The names of the ONNX ops that `lowerOnnx` knows.
std::vector<std::string> listOnnxOps();

} // namespace accel

#endif // ACCEL_CONVERSION_ONNXTOTOSA_H
