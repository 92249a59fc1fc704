// RUN: accel-opt %s --accel-set-target=target=ref16 --accel-expand | FileCheck %s

!tokens = tensor<1x3x1x8xf32>
!bytes = tensor<1x3x1x8xi8>

// CHECK-LABEL: func.func @softmax(
// CHECK: %[[MAX:.+]] = accel.reduce max %arg0
// CHECK: %[[MAXES:.+]] = accel.channel_map %[[MAX]] [0, 0, 0, 0, 0, 0, 0, 0]
// CHECK: %[[BELOW:.+]] = accel.elementwise sub %arg0, %[[MAXES]]
// CHECK: %[[POWERS:.+]] = accel.elementwise exp %[[BELOW]]
// CHECK: %[[SUM:.+]] = accel.reduce sum %[[POWERS]]
// CHECK: %[[SUMS:.+]] = accel.channel_map %[[SUM]]
// CHECK: accel.elementwise div %[[POWERS]], %[[SUMS]]
func.func @softmax(%x: !tokens) -> !tokens {
  %y = accel.softmax %x : !tokens
  return %y : !tokens
}

// CHECK-LABEL: func.func @layer_norm(
// CHECK: accel.reduce sum %arg0
// CHECK: %[[CENTRED:.+]] = accel.elementwise sub %arg0,
// CHECK: %[[SQUARES:.+]] = accel.elementwise mul %[[CENTRED]], %[[CENTRED]]
// CHECK: accel.reduce sum %[[SQUARES]]
// CHECK: accel.elementwise rsqrt
// CHECK: accel.elementwise mul %[[CENTRED]],
func.func @layer_norm(%x: !tokens) -> !tokens {
  %y = accel.layer_norm %x {epsilon = 0.25} : !tokens
  return %y : !tokens
}

// CHECK-LABEL: func.func @rms_norm(
// CHECK: %[[SQUARES:.+]] = accel.elementwise mul %arg0, %arg0
// CHECK: accel.reduce sum %[[SQUARES]]
// CHECK: arith.constant dense<2.500000e-01>
// CHECK: accel.elementwise rsqrt
// CHECK: accel.elementwise mul %arg0,
func.func @rms_norm(%x: !tokens) -> !tokens {
  %y = accel.rms_norm %x {epsilon = 0.25} : !tokens
  return %y : !tokens
}

// CHECK-LABEL: func.func @sums_of_runs(
// CHECK: %[[ONES:.+]] = arith.constant dense<1> : tensor<2x1x1x4xi8>
// CHECK: accel.grouped_conv %arg0, %[[ONES]] {groups = 2 : i64, input_zp = 3 : i64}
func.func @sums_of_runs(%x: !bytes) -> tensor<1x3x1x2xi32> {
  %y = accel.reduce sum %x {input_zp = 3} : (!bytes) -> tensor<1x3x1x2xi32>
  return %y : tensor<1x3x1x2xi32>
}

// CHECK-LABEL: func.func @maxima_of_runs(
// CHECK: %[[EVEN:.+]] = accel.channel_map %arg0 [0, 2, 4, 6]
// CHECK: %[[ODD:.+]] = accel.channel_map %arg0 [1, 3, 5, 7]
// CHECK: accel.elementwise maximum %[[EVEN]], %[[ODD]]
func.func @maxima_of_runs(%x: !tokens) -> tensor<1x3x1x4xf32> {
  %y = accel.reduce max %x : (!tokens) -> tensor<1x3x1x4xf32>
  return %y : tensor<1x3x1x4xf32>
}

// CHECK-LABEL: func.func @chain_on_bytes(
// CHECK: %[[SQUARES:.+]] = arith.constant dense<"0x000104091019{{.*}}"> : tensor<256xi8>
// CHECK: %[[Y:.+]] = accel.table %arg0, %[[SQUARES]]
// CHECK: return %[[Y]]
func.func @chain_on_bytes(%x: !bytes) -> !bytes {
  %wide = accel.elementwise cast %x : (!bytes) -> tensor<1x3x1x8xi32>
  %square = accel.elementwise mul %wide, %wide : (tensor<1x3x1x8xi32>, tensor<1x3x1x8xi32>) -> tensor<1x3x1x8xi32>
  %y = accel.elementwise cast %square : (tensor<1x3x1x8xi32>) -> !bytes
  return %y : !bytes
}

// CHECK-LABEL: func.func @lane_move(
// CHECK: %[[A:.+]] = accel.activation tanh %arg0
// CHECK: %[[B:.+]] = accel.transpose %[[A]]
// CHECK: accel.activation tanh %[[B]]
func.func @lane_move(%x: tensor<1x32x1x48xf32>) -> tensor<1x48x1x32xf32> {
  %a = accel.activation tanh %x : tensor<1x32x1x48xf32>
  %b = accel.relayout %a {split = array<i64: 32, 48>, permutation = array<i64: 1, 0>}
      : (tensor<1x32x1x48xf32>) -> tensor<1x48x1x32xf32>
  %y = accel.activation tanh %b : tensor<1x48x1x32xf32>
  return %y : tensor<1x48x1x32xf32>
}

// The host rearranges an output for free.
// CHECK-LABEL: func.func @lane_move_of_a_result(
// CHECK: %[[Y:.+]] = accel.relayout
// CHECK: return %[[Y]]
func.func @lane_move_of_a_result(%x: tensor<1x32x1x48xf32>) -> tensor<1x48x1x32xf32> {
  %a = accel.activation tanh %x : tensor<1x32x1x48xf32>
  %y = accel.relayout %a {split = array<i64: 32, 48>, permutation = array<i64: 1, 0>}
      : (tensor<1x32x1x48xf32>) -> tensor<1x48x1x32xf32>
  return %y : tensor<1x48x1x32xf32>
}
