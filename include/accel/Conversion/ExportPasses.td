// The passes that turn the `accel` dialect into standard ones.
#ifndef ACCEL_CONVERSION_EXPORTPASSES_TD
#define ACCEL_CONVERSION_EXPORTPASSES_TD

include "mlir/Pass/PassBase.td"

class ExportPass<string name> : Pass<name, "::mlir::func::FuncOp"> {
  let options = [
    Option<"assumeFinite", "assume-finite", "bool", "false",
           "Assume that no float is Inf or NaN, so that inserted zeros need no guard">
  ];
}

def ConvertAccelToLinalg : ExportPass<"convert-accel-to-linalg"> {
  let summary = "Exports every `accel` op as linalg on tensors";
  let description = [{
    A grouped conv becomes one `linalg.conv_2d_nhwgc_gfhwc`, or its `_q` form. Arranged constants
    are evaluated. Ops of other dialects stay as they are.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
                           "::mlir::math::MathDialect", "::mlir::tensor::TensorDialect"];
}

def ConvertAccelToTosa : ExportPass<"convert-accel-to-tosa"> {
  let summary = "Exports every `accel` op as TOSA 1.0";
  let description = [{
    A grouped conv becomes slices, convs, and concats of at most 64 operands. Arranged constants
    are evaluated. Ops of other dialects stay as they are.
  }];
  let dependentDialects = ["::mlir::tosa::TosaDialect"];
}

#endif // ACCEL_CONVERSION_EXPORTPASSES_TD
