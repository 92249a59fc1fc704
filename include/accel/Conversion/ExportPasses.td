// The passes that turn the `accel` dialect into standard ones.
#ifndef ACCEL_CONVERSION_EXPORTPASSES_TD
#define ACCEL_CONVERSION_EXPORTPASSES_TD

include "mlir/Pass/PassBase.td"

def AssumeFinite : Option<"assumeFinite", "assume-finite", "bool", "false",
    "Assume that no float is Inf or NaN, so that inserted zeros need no guard">;

def ConvertAccelToLinalg : Pass<"convert-accel-to-linalg"> {
  let summary = "Exports every `accel` op as linalg on tensors";
  let description = [{
    A grouped conv becomes one `linalg.conv_2d_nhwgc_gfhwc`, or its `_q` form. Arranged constants
    are evaluated. Ops of other dialects stay as they are.
  }];
  let options = [
    AssumeFinite,
    Option<"filtersLast", "filters-last", "bool", "false",
           "Write an ungrouped conv as conv_2d_nhwc_hwcf rather than conv_2d_nhwc_fhwc">,
    Option<"loopOverGroups", "loop-over-groups", "bool", "false",
           "Write a grouped conv as an scf.for round an ungrouped one">,
  ];
  let dependentDialects = ["::accel::AccelDialect", "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect", "::mlir::math::MathDialect",
                           "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect"];
}

def ConvertAccelToTosa : Pass<"convert-accel-to-tosa"> {
  let summary = "Exports every `accel` op as TOSA 1.0";
  let description = [{
    A grouped conv becomes a slice, a conv and an epilogue for each group, and concats of at most 64
    operands. Arranged constants are evaluated. Ops of other dialects stay as they are.
  }];
  let options = [AssumeFinite];
  let dependentDialects = ["::accel::AccelDialect", "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect", "::mlir::tosa::TosaDialect"];
}

#endif // ACCEL_CONVERSION_EXPORTPASSES_TD
