// The passes that bring models into the `accel` dialect.
#ifndef ACCEL_CONVERSION_IMPORTPASSES_TD
#define ACCEL_CONVERSION_IMPORTPASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertTosaToAccel : Pass<"convert-tosa-to-accel"> {
  let summary = "Imports the TOSA ops that the machine can run";
  let description = [{
    Other ops, and ops on dynamic shapes, stay as they are and keep the source's layout. The pass
    ends with `--accel-simplify`, so an exporter's slices, convs and concat come back as one
    `accel.grouped_conv`.
  }];
  let dependentDialects = ["::accel::AccelDialect"];
}

def ConvertLinalgToAccel : Pass<"convert-linalg-to-accel"> {
  let summary = "Imports the linalg and tensor ops that the machine can run";
  let description = [{
    Named ops and generics are read alike, from their indexing maps and bodies, so every layout of
    a conv, matmul or pool imports. So does the arithmetic that stock MLIR lowers TOSA's rescale,
    table and average pool to. Other ops stay as they are. The pass ends with `--accel-simplify`.
  }];
  let dependentDialects = ["::accel::AccelDialect", "::mlir::linalg::LinalgDialect"];
}

def Import : Pass<"accel-import"> {
  let summary = "Imports TOSA and linalg together, and dissolves any `accel.layer` into its ops";
  let dependentDialects = ["::accel::AccelDialect", "::mlir::linalg::LinalgDialect"];
}

def Simplify : Pass<"accel-simplify"> {
  let summary = "Recovers the layers that an exporter took apart";
  let description = [{
    Joins the convs of a grouped conv, recognises rotations, batch norms, averages and activations,
    and folds pads, trimming slices, biases and float scales into the convs beside them. Integer
    results do not change.
  }];
  let dependentDialects = ["::accel::AccelDialect"];
}

#endif // ACCEL_CONVERSION_IMPORTPASSES_TD
