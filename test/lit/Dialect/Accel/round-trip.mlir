// RUN: accel-opt %s | accel-opt | FileCheck %s
// RUN: accel-opt %s --mlir-print-op-generic | accel-opt | FileCheck %s
// RUN: accel-opt %s --emit-bytecode | accel-opt | FileCheck %s

!map = tensor<1x4x4x8xi8>
!sums = tensor<1x4x4x8xi32>

// CHECK-LABEL: func.func @compute
func.func @compute(%x: !map, %w: tensor<8x3x3x4xi8>, %d: tensor<1x1x8xi8>, %b: tensor<8xi32>,
                   %s: tensor<8xi8>, %t: tensor<256xi8>, %f: tensor<1x1x1x8xf32>) {
  // CHECK: accel.grouped_conv %arg0, %arg1, %arg3 {groups = 2 : i64, input_zp = -5 : i64, pad = array<i64: 1, 1, 1, 1>} : (tensor<1x4x4x8xi8>, tensor<8x3x3x4xi8>, tensor<8xi32>) -> tensor<1x4x4x8xi32>
  %0 = accel.grouped_conv %x, %w, %b {groups = 2, input_zp = -5, pad = array<i64: 1, 1, 1, 1>}
      : (!map, tensor<8x3x3x4xi8>, tensor<8xi32>) -> !sums
  // CHECK: accel.depthwise_conv %arg0, %arg2 :
  %1 = accel.depthwise_conv %x, %d : (!map, tensor<1x1x8xi8>) -> !sums
  // CHECK: accel.pool max %arg0 {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>} :
  %2 = accel.pool max %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>}
      : (!map) -> tensor<1x2x2x8xi8>
  // CHECK: accel.elementwise mul %0, %1 {shift = 3 : i64} :
  %3 = accel.elementwise mul %0, %1 {shift = 3} : (!sums, !sums) -> !sums
  // CHECK: accel.rescale %3, %arg3, %arg4 {double_round, output_zp = 4 : i64} :
  %4 = accel.rescale %3, %b, %s {double_round, output_zp = 4}
      : (!sums, tensor<8xi32>, tensor<8xi8>) -> !map
  // CHECK: accel.clamp %4 {high = 6.000000e+00 : f64, low = 0.000000e+00 : f64} : tensor<1x4x4x8xi8>
  %5 = accel.clamp %4 {low = 0.0, high = 6.0} : !map
  // CHECK: accel.table %5, %arg5 :
  %6 = accel.table %5, %t : (!map, tensor<256xi8>) -> !map
  // CHECK: accel.activation leaky_relu %arg6 {alpha = 2.500000e-01 : f64} : tensor<1x1x1x8xf32>
  %7 = accel.activation leaky_relu %f {alpha = 0.25} : tensor<1x1x1x8xf32>
  return
}

// CHECK-LABEL: func.func @channels
func.func @channels(%x: !map, %w: tensor<4x1x1x2xi8>) {
  // CHECK: accel.channel_map %arg0, %arg0 [0 to 2, 2 x filler, 15, 8 to 9] :
  %0 = accel.channel_map %x, %x [0, 1, 2, 1 x filler, 1 x filler, 15, 8 to 9] : (!map, !map) -> !map
  // CHECK: accel.shift_matmul %arg0 [3 to 7, 3 x filler] :
  %1 = accel.shift_matmul %x [3 to 7, 3 x filler] : (!map) -> !map
  // CHECK: accel.cyclic_shuffle %arg0 by 3 : tensor<1x4x4x8xi8>
  %2 = accel.cyclic_shuffle %x by 3 : !map
  // CHECK: accel.arrange_weights %arg1 outputs [0 to 3] inputs [0 to 1, 1 x filler, 2 to 3, 1 x filler] {groups = 2 : i64, inserted = 3 : i64} :
  %3 = accel.arrange_weights %w outputs [0 to 3] inputs [0, 1, 1 x filler, 2, 3, 1 x filler]
      {groups = 2, inserted = 3} : (tensor<4x1x1x2xi8>) -> tensor<4x1x1x3xi8>
  return
}

// CHECK-LABEL: func.func @pixels
func.func @pixels(%x: !map) {
  // CHECK: accel.pixel_map %arg0 images [0] lines [1 x pad, 0 to 2] columns [0, 0 to 1, 1] {pad_value = -5.000000e+00 : f64} :
  %0 = accel.pixel_map %x images [0] lines [1 x pad, 0 to 2] columns [0, 0, 1, 1] {pad_value = -5.0}
      : (!map) -> !map
  // CHECK: accel.pixel_concat %arg0, %0 along 1 :
  %1 = accel.pixel_concat %x, %0 along 1 : (!map, !map) -> tensor<1x8x4x8xi8>
  // CHECK: accel.relayout %arg0 {permutation = array<i64: 1, 0>, split = array<i64: 16, 8>} :
  %2 = accel.relayout %x {split = array<i64: 16, 8>, permutation = array<i64: 1, 0>}
      : (!map) -> tensor<8x16xui8>
  // CHECK: accel.unroll_patches %arg0 {kernel = array<i64: 2, 2>} :
  %3 = accel.unroll_patches %x {kernel = array<i64: 2, 2>} : (!map) -> tensor<1x3x3x32xi8>
  // CHECK: accel.transfer %arg0 from 0 to 1 : tensor<1x4x4x8xi8>
  %4 = accel.transfer %x from 0 to 1 : !map
  // CHECK: accel.host %arg0 : (tensor<1x4x4x8xi8>) -> tensor<1x4x4xi32> {
  // CHECK: tosa.argmax
  // CHECK: accel.yield %{{.+}} : tensor<1x4x4xi32>
  %5 = accel.host %x : (!map) -> tensor<1x4x4xi32> {
  ^bb0(%y: !map):
    %best = tosa.argmax %y {axis = 3 : i32} : (!map) -> tensor<1x4x4xi32>
    accel.yield %best : tensor<1x4x4xi32>
  }
  return
}
