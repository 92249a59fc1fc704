// RUN: accel-opt %s --accel-align-groups="alignment=16 sides=input" | FileCheck %s --check-prefix=INPUT
// RUN: accel-opt %s --accel-align-groups="16 sides=output" | FileCheck %s --check-prefix=OUTPUT
// RUN: accel-opt %s --accel-align-groups=10 --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --check-prefix=TEN
// RUN: not accel-opt %s --accel-align-groups=0 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not accel-opt %s --accel-pack-groups=-4 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: not accel-opt %s --accel-align-groups=sides=top 2>&1 | FileCheck %s --check-prefix=SIDES
// RUN: not accel-opt %s --accel-choose-layouts=target=nowhere 2>&1 | FileCheck %s --check-prefix=TARGET

// INPUT: accel.grouped_conv {{.*}} {groups = 4 : i64} : (tensor<1x4x4x128xf32>, tensor<96x1x1x32xf32>) -> tensor<1x4x4x96xf32>
// OUTPUT: accel.grouped_conv {{.*}} {groups = 4 : i64} : (tensor<1x4x4x96xf32>, tensor<128x1x1x24xf32>) -> tensor<1x4x4x128xf32>
// TEN: accel.grouped_conv {{.*}} : (tensor<1x4x4x120xf32>, tensor<120x1x1x30xf32>) -> tensor<1x4x4x120xf32> loc("layer")
// TEN-NEXT: accel.channel_map {{.*}} loc("layer")
// ZERO: error: the option 'alignment' is 0, not from 1 to 4096
// NEGATIVE: error: the option 'lanes' is -4, not from 1 to 4096
// SIDES: Cannot find option named 'top'
// TARGET: error: {{.*}}nowhere
func.func @main(%x: tensor<1x4x4x96xf32>, %w: tensor<96x1x1x24xf32>) -> tensor<1x4x4x96xf32> {
  %y = accel.grouped_conv %x, %w {groups = 4}
      : (tensor<1x4x4x96xf32>, tensor<96x1x1x24xf32>) -> tensor<1x4x4x96xf32> loc("layer")
  return %y : tensor<1x4x4x96xf32>
}
