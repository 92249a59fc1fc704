// RUN: accel-opt %s --convert-accel-to-tosa 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < %t
// RUN: accel-opt %s --convert-accel-to-tosa=assume-finite 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FINITE --implicit-check-not=tosa.select --implicit-check-not=remark

!map = tensor<1x4x4x4xf32>

// CHECK-LABEL: func.func @filler_is_reset
// CHECK: %[[BYTES:.+]] = "tosa.const"() <{values = dense<{{\[+}}1, 1, 1, 0{{]+}}>
// CHECK: %[[LIVE:.+]] = tosa.cast %[[BYTES]] {{.+}}xi1>
// CHECK: %[[X:.+]] = tosa.select %[[LIVE]], %arg0
// CHECK: tosa.conv2d %[[X]]
// FINITE-LABEL: func.func @filler_is_reset
// FINITE: tosa.conv2d %arg0
func.func @filler_is_reset(%x: !map) -> !map {
  %trained = arith.constant dense<1.0> : tensor<4x1x1x3xf32>
  %weights = accel.arrange_weights %trained outputs [0 to 3] inputs [0 to 2, 1 x filler]
      : (tensor<4x1x1x3xf32>) -> tensor<4x1x1x4xf32>
  %y = accel.grouped_conv %x, %weights : (!map, tensor<4x1x1x4xf32>) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @packed_groups_are_parted
// CHECK-COUNT-2: tosa.conv2d {{.+}} -> tensor<1x4x4x2xf32>
// FINITE-LABEL: func.func @packed_groups_are_parted
// FINITE: tosa.conv2d %arg0, {{.+}} -> tensor<1x4x4x4xf32>
func.func @packed_groups_are_parted(%x: !map) -> !map {
  %trained = arith.constant dense<1.0> : tensor<4x1x1x2xf32>
  %weights = accel.arrange_weights %trained outputs [0 to 3] inputs [0 to 3] {groups = 2}
      : (tensor<4x1x1x2xf32>) -> tensor<4x1x1x4xf32>
  // REMARK: floats.mlir:[[@LINE+1]]:8: remark: restored this conv's 2 groups
  %y = accel.grouped_conv %x, %weights : (!map, tensor<4x1x1x4xf32>) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @a_shift_matmul_multiplies_nothing
// CHECK-NOT: tosa.matmul
// CHECK: %[[TAIL:.+]] = tosa.slice %arg0
// CHECK: %[[HEAD:.+]] = tosa.slice %arg1
// CHECK: tosa.concat %[[TAIL]], %[[HEAD]]
func.func @a_shift_matmul_multiplies_nothing(%a: !map, %b: !map) -> !map {
  %y = accel.shift_matmul %a, %b [3 to 6] : (!map, !map) -> !map
  return %y : !map
}
