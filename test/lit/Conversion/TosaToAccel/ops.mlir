// RUN: accel-opt %s --convert-tosa-to-accel | FileCheck %s --implicit-check-not=tosa.

!map = tensor<1x2x3x4xf32>
!ints = tensor<1x2x3x4xi32>
!bytes = tensor<1x2x3x4xi8>
!flags = tensor<1x2x3x4xi1>

// CHECK-LABEL: func.func @conv2d(
// CHECK-NEXT: %[[Y:.+]] = accel.grouped_conv %arg0, %arg1, %arg2 {dilation = array<i64: 1, 2>, input_zp = -3 : i64, pad = array<i64: 1, 0, 1, 2>, stride = array<i64: 2, 1>, weight_zp = 2 : i64}
// CHECK-SAME: : (tensor<1x8x8x4xi8>, tensor<5x3x2x4xi8>, tensor<5xi32>) -> tensor<1x4x9x5xi32>
// CHECK-NEXT: return %[[Y]]
func.func @conv2d(%a: tensor<1x8x8x4xi8>, %b: tensor<5x3x2x4xi8>, %c: tensor<5xi32>) -> tensor<1x4x9x5xi32> {
  %azp = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %bzp = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.conv2d %a, %b, %c, %azp, %bzp {acc_type = i32, pad = array<i64: 1, 0, 1, 2>,
        stride = array<i64: 2, 1>, dilation = array<i64: 1, 2>}
      : (tensor<1x8x8x4xi8>, tensor<5x3x2x4xi8>, tensor<5xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x9x5xi32>
  return %y : tensor<1x4x9x5xi32>
}

// CHECK-LABEL: func.func @conv2d_with_one_bias(
// CHECK-DAG: %[[B:.+]] = arith.constant dense<5.000000e-01> : tensor<2xf32>
// CHECK-DAG: %[[Y:.+]] = accel.grouped_conv %arg0, %arg1, %[[B]] : {{.*}} -> tensor<1x2x3x2xf32>
// CHECK: return %[[Y]]
func.func @conv2d_with_one_bias(%a: !map, %b: tensor<2x1x1x4xf32>) -> tensor<1x2x3x2xf32> {
  %zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %bias = "tosa.const"() <{values = dense<0.5> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.conv2d %a, %b, %bias, %zp, %zp {acc_type = f32, pad = array<i64: 0, 0, 0, 0>,
        stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!map, tensor<2x1x1x4xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x3x2xf32>
  return %y : tensor<1x2x3x2xf32>
}

// CHECK-LABEL: func.func @conv2d_with_i4_weights(
// CHECK-DAG: %[[W:.+]] = arith.constant dense<{{\[+}}-7, -1, 0, 7]]]]> : tensor<1x1x1x4xi8>
// CHECK-DAG: %[[B:.+]] = arith.constant dense<9> : tensor<1xi32>
// CHECK-DAG: %[[Y:.+]] = accel.grouped_conv %arg0, %[[W]], %[[B]] : {{.*}} -> tensor<1x2x3x1xi32>
// CHECK: return %[[Y]]
func.func @conv2d_with_i4_weights(%a: !bytes) -> tensor<1x2x3x1xi32> {
  %w = "tosa.const"() <{values = dense<[[[[-7, -1, 0, 7]]]]> : tensor<1x1x1x4xi4>}> : () -> tensor<1x1x1x4xi4>
  %bias = "tosa.const"() <{values = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %azp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %wzp = "tosa.const"() <{values = dense<0> : tensor<1xi4>}> : () -> tensor<1xi4>
  %y = tosa.conv2d %a, %w, %bias, %azp, %wzp {acc_type = i32, pad = array<i64: 0, 0, 0, 0>,
        stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!bytes, tensor<1x1x1x4xi4>, tensor<1xi32>, tensor<1xi8>, tensor<1xi4>) -> tensor<1x2x3x1xi32>
  return %y : tensor<1x2x3x1xi32>
}

// CHECK-LABEL: func.func @depthwise(
// CHECK-NEXT: %[[W:.+]] = accel.relayout %arg1 : (tensor<2x2x4x1xi8>) -> tensor<2x2x4xi8>
// CHECK-NEXT: %[[Y:.+]] = accel.depthwise_conv %arg0, %[[W]], %arg2 {input_zp = -3 : i64, pad = array<i64: 0, 1, 0, 0>, weight_zp = 2 : i64}
// CHECK-SAME: : (tensor<1x2x3x4xi8>, tensor<2x2x4xi8>, tensor<4xi32>) -> tensor<1x2x2x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @depthwise(%a: !bytes, %b: tensor<2x2x4x1xi8>, %c: tensor<4xi32>) -> tensor<1x2x2x4xi32> {
  %azp = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %bzp = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.depthwise_conv2d %a, %b, %c, %azp, %bzp {acc_type = i32, pad = array<i64: 0, 1, 0, 0>,
        stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!bytes, tensor<2x2x4x1xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x4xi32>
  return %y : tensor<1x2x2x4xi32>
}

// CHECK-LABEL: func.func @depthwise_with_a_multiplier(
// CHECK-NEXT: %[[X:.+]] = accel.channel_map %arg0 [0, 0 to 1, 1 to 2, 2 to 3, 3]
// CHECK-NEXT: %[[W:.+]] = accel.relayout %arg1 : (tensor<2x2x4x2xf32>) -> tensor<2x2x8xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.depthwise_conv %[[X]], %[[W]], %arg2 : {{.*}} -> tensor<1x1x2x8xf32>
// CHECK-NEXT: return %[[Y]]
func.func @depthwise_with_a_multiplier(%a: !map, %b: tensor<2x2x4x2xf32>, %c: tensor<8xf32>) -> tensor<1x1x2x8xf32> {
  %zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.depthwise_conv2d %a, %b, %c, %zp, %zp {acc_type = f32, pad = array<i64: 0, 0, 0, 0>,
        stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!map, tensor<2x2x4x2xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x2x8xf32>
  return %y : tensor<1x1x2x8xf32>
}

// The columns are a0, 2 a0, 3 a0 + a1, 2 a1 and 3 a1: one conv gives the even ones, and one the odd.
// CHECK-LABEL: func.func @transpose_conv2d(
// CHECK-DAG: %[[B:.+]] = arith.constant dense<9> : tensor<1xi32>
// CHECK-DAG: %[[W:.+]] = arith.constant dense<{{\[+}}1], [2], [3]]]]> : tensor<1x1x3x1xi8>
// CHECK-DAG: %[[W0:.+]] = accel.pixel_map %[[W]] images [0] lines [0] columns [2, 0] :
// CHECK-DAG: %[[EVEN:.+]] = accel.grouped_conv %arg0, %[[W0]], %[[B]] {pad = array<i64: 0, 0, 1, 1>} : {{.*}} -> tensor<1x1x3x1xi32>
// CHECK-DAG: %[[W1:.+]] = accel.pixel_map %[[W]] images [0] lines [0] columns [1] :
// CHECK-DAG: %[[ODD:.+]] = accel.grouped_conv %arg0, %[[W1]], %[[B]] : {{.*}} -> tensor<1x1x2x1xi32>
// CHECK-DAG: %[[BOTH:.+]] = accel.pixel_concat %[[EVEN]], %[[ODD]] along 2
// CHECK-DAG: %[[Y:.+]] = accel.pixel_map %[[BOTH]] images [0] lines [0] columns [0, 3, 1, 4, 2] : {{.*}} -> tensor<1x1x5x1xi32>
// CHECK: return %[[Y]]
func.func @transpose_conv2d(%a: tensor<1x1x2x1xi8>) -> tensor<1x1x5x1xi32> {
  %w = "tosa.const"() <{values = dense<[[[[1], [2], [3]]]]> : tensor<1x1x3x1xi8>}> : () -> tensor<1x1x3x1xi8>
  %bias = "tosa.const"() <{values = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.transpose_conv2d %a, %w, %bias, %zp, %zp {acc_type = i32, out_pad = array<i64: 0, 0, 0, 0>,
        stride = array<i64: 1, 2>}
      : (tensor<1x1x2x1xi8>, tensor<1x1x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x5x1xi32>
  return %y : tensor<1x1x5x1xi32>
}

// Planes become images, and the two taps along the depth lie side by side in the channels.
// CHECK-LABEL: func.func @conv3d(
// CHECK-NEXT: %[[X0:.+]] = accel.relayout %arg0 : (tensor<1x3x2x2x4xf32>) -> tensor<3x2x2x4xf32>
// CHECK-NEXT: %[[NEAR:.+]] = accel.pixel_map %[[X0]] images [0 to 1] lines [0 to 1] columns [0 to 1] :
// CHECK-NEXT: %[[FAR:.+]] = accel.pixel_map %[[X0]] images [1 to 2] lines [0 to 1] columns [0 to 1] :
// CHECK-NEXT: %[[X:.+]] = accel.channel_map %[[NEAR]], %[[FAR]] [0 to 7] : {{.*}} -> tensor<2x2x2x8xf32>
// CHECK-NEXT: %[[W:.+]] = accel.relayout %arg1 : (tensor<5x2x1x1x4xf32>) -> tensor<5x1x1x8xf32>
// CHECK-NEXT: %[[SUMS:.+]] = accel.grouped_conv %[[X]], %[[W]], %arg2 : {{.*}} -> tensor<2x2x2x5xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[SUMS]] : (tensor<2x2x2x5xf32>) -> tensor<1x2x2x2x5xf32>
// CHECK-NEXT: return %[[Y]]
func.func @conv3d(%a: tensor<1x3x2x2x4xf32>, %b: tensor<5x2x1x1x4xf32>, %c: tensor<5xf32>) -> tensor<1x2x2x2x5xf32> {
  %zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.conv3d %a, %b, %c, %zp, %zp {acc_type = f32, pad = array<i64: 0, 0, 0, 0, 0, 0>,
        stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>}
      : (tensor<1x3x2x2x4xf32>, tensor<5x2x1x1x4xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x2x5xf32>
  return %y : tensor<1x2x2x2x5xf32>
}

// CHECK-LABEL: func.func @matmul(
// CHECK-NEXT: %[[X:.+]] = accel.relayout %arg0 : (tensor<1x3x4xi8>) -> tensor<1x1x3x4xi8>
// CHECK-NEXT: %[[W:.+]] = accel.relayout %arg1 {permutation = array<i64: 1, 0>, split = array<i64: 4, 5>}
// CHECK-SAME: : (tensor<1x4x5xi8>) -> tensor<5x1x1x4xi8>
// CHECK-NEXT: %[[SUMS:.+]] = accel.grouped_conv %[[X]], %[[W]] {input_zp = -3 : i64, weight_zp = 2 : i64} : {{.*}} -> tensor<1x1x3x5xi32>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[SUMS]] : (tensor<1x1x3x5xi32>) -> tensor<1x3x5xi32>
// CHECK-NEXT: return %[[Y]]
func.func @matmul(%a: tensor<1x3x4xi8>, %b: tensor<1x4x5xi8>) -> tensor<1x3x5xi32> {
  %azp = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %bzp = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.matmul %a, %b, %azp, %bzp
      : (tensor<1x3x4xi8>, tensor<1x4x5xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x5xi32>
  return %y : tensor<1x3x5xi32>
}

// CHECK-LABEL: func.func @matmul_per_batch(
// CHECK-NEXT: %[[X:.+]] = accel.relayout %arg0 : (tensor<2x3x4xf32>) -> tensor<2x3x1x4xf32>
// CHECK-NEXT: %[[W:.+]] = accel.relayout %arg1 : (tensor<2x4x5xf32>) -> tensor<2x4x1x5xf32>
// CHECK-NEXT: %[[BOTH:.+]] = accel.matmul %[[X]], %[[W]] picks [0 to 1] :
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[BOTH]] : (tensor<2x3x1x5xf32>) -> tensor<2x3x5xf32>
// CHECK-NEXT: return %[[Y]]
func.func @matmul_per_batch(%a: tensor<2x3x4xf32>, %b: tensor<2x4x5xf32>) -> tensor<2x3x5xf32> {
  %zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.matmul %a, %b, %zp, %zp
      : (tensor<2x3x4xf32>, tensor<2x4x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x3x5xf32>
  return %y : tensor<2x3x5xf32>
}

// CHECK-LABEL: func.func @depthwise_conv2d_with_i4_weights(
// CHECK-DAG: %[[W:.+]] = arith.constant dense<-7> : tensor<1x1x4xi8>
// CHECK-DAG: %[[Y:.+]] = accel.depthwise_conv %arg0, %[[W]], %arg1 : {{.*}} -> tensor<1x2x3x4xi32>
// CHECK: return %[[Y]]
func.func @depthwise_conv2d_with_i4_weights(%a: !bytes, %b: tensor<4xi32>) -> !ints {
  %w = "tosa.const"() <{values = dense<-7> : tensor<1x1x4x1xi4>}> : () -> tensor<1x1x4x1xi4>
  %azp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %wzp = "tosa.const"() <{values = dense<0> : tensor<1xi4>}> : () -> tensor<1xi4>
  %y = tosa.depthwise_conv2d %a, %w, %b, %azp, %wzp {acc_type = i32, pad = array<i64: 0, 0, 0, 0>,
        stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!bytes, tensor<1x1x4x1xi4>, tensor<4xi32>, tensor<1xi8>, tensor<1xi4>) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @transpose_conv2d_with_i4_weights(
// CHECK-DAG: %[[W:.+]] = arith.constant dense<-7> : tensor<4x1x1x4xi8>
// CHECK-DAG: %[[Y:.+]] = accel.grouped_conv %arg0, %[[W]], %arg1 : {{.*}} -> tensor<1x2x3x4xi32>
// CHECK: return %[[Y]]
func.func @transpose_conv2d_with_i4_weights(%a: !bytes, %b: tensor<4xi32>) -> !ints {
  %w = "tosa.const"() <{values = dense<-7> : tensor<4x1x1x4xi4>}> : () -> tensor<4x1x1x4xi4>
  %azp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %wzp = "tosa.const"() <{values = dense<0> : tensor<1xi4>}> : () -> tensor<1xi4>
  %y = tosa.transpose_conv2d %a, %w, %b, %azp, %wzp {acc_type = i32, out_pad = array<i64: 0, 0, 0, 0>,
        stride = array<i64: 1, 1>} : (!bytes, tensor<4x1x1x4xi4>, tensor<4xi32>, tensor<1xi8>, tensor<1xi4>) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @conv3d_with_i4_weights(
// CHECK-DAG: %[[X:.+]] = accel.relayout %arg0 : {{.*}} -> tensor<1x2x3x4xi8>
// CHECK-DAG: %[[W:.+]] = arith.constant dense<-7> : tensor<4x1x1x4xi8>
// CHECK-DAG: %[[SUMS:.+]] = accel.grouped_conv %[[X]], %[[W]], %arg1 : {{.*}} -> tensor<1x2x3x4xi32>
// CHECK-DAG: %[[Y:.+]] = accel.relayout %[[SUMS]] : {{.*}} -> tensor<1x1x2x3x4xi32>
// CHECK: return %[[Y]]
func.func @conv3d_with_i4_weights(%a: tensor<1x1x2x3x4xi8>, %b: tensor<4xi32>) -> tensor<1x1x2x3x4xi32> {
  %w = "tosa.const"() <{values = dense<-7> : tensor<4x1x1x1x4xi4>}> : () -> tensor<4x1x1x1x4xi4>
  %azp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %wzp = "tosa.const"() <{values = dense<0> : tensor<1xi4>}> : () -> tensor<1xi4>
  %y = tosa.conv3d %a, %w, %b, %azp, %wzp {acc_type = i32, pad = array<i64: 0, 0, 0, 0, 0, 0>,
        stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>}
      : (tensor<1x1x2x3x4xi8>, tensor<4x1x1x1x4xi4>, tensor<4xi32>, tensor<1xi8>, tensor<1xi4>) -> tensor<1x1x2x3x4xi32>
  return %y : tensor<1x1x2x3x4xi32>
}

// CHECK-LABEL: func.func @avg_pool2d(
// CHECK-NEXT: %[[Y:.+]] = accel.pool average %arg0 {input_zp = -3 : i64, kernel = array<i64: 2, 3>, output_zp = 2 : i64, pad = array<i64: 1, 0, 0, 2>, stride = array<i64: 1, 2>}
// CHECK-SAME: : (tensor<1x2x3x4xi8>) -> tensor<1x2x2x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @avg_pool2d(%a: !bytes) -> tensor<1x2x2x4xi8> {
  %azp = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %bzp = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.avg_pool2d %a, %azp, %bzp {acc_type = i32, kernel = array<i64: 2, 3>, stride = array<i64: 1, 2>,
        pad = array<i64: 1, 0, 0, 2>} : (!bytes, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x4xi8>
  return %y : tensor<1x2x2x4xi8>
}

// CHECK-LABEL: func.func @max_pool2d(
// CHECK-NEXT: %[[Y:.+]] = accel.pool max %arg0 {kernel = array<i64: 2, 3>, pad = array<i64: 1, 0, 0, 2>, stride = array<i64: 1, 2>}
// CHECK-SAME: : (tensor<1x2x3x4xf32>) -> tensor<1x2x2x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @max_pool2d(%a: !map) -> tensor<1x2x2x4xf32> {
  %y = tosa.max_pool2d %a {kernel = array<i64: 2, 3>, stride = array<i64: 1, 2>,
        pad = array<i64: 1, 0, 0, 2>} : (!map) -> tensor<1x2x2x4xf32>
  return %y : tensor<1x2x2x4xf32>
}

// CHECK-LABEL: func.func @reduce_sum(
// CHECK-NEXT: %[[Y:.+]] = accel.pool sum %arg0 {kernel = array<i64: 2, 1>} : (tensor<1x2x3x4xf32>) -> tensor<1x1x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @reduce_sum(%a: !map) -> tensor<1x1x3x4xf32> {
  %y = tosa.reduce_sum %a {axis = 1 : i32} : (!map) -> tensor<1x1x3x4xf32>
  return %y : tensor<1x1x3x4xf32>
}

// CHECK-LABEL: func.func @reduce_max(
// CHECK-NEXT: %[[Y:.+]] = accel.pool max %arg0 {kernel = array<i64: 1, 3>} : (tensor<1x2x3x4xf32>) -> tensor<1x2x1x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @reduce_max(%a: !map) -> tensor<1x2x1x4xf32> {
  %y = tosa.reduce_max %a {axis = 2 : i32} : (!map) -> tensor<1x2x1x4xf32>
  return %y : tensor<1x2x1x4xf32>
}

// CHECK-LABEL: func.func @reduce_min(
// CHECK-NEXT: %[[Y:.+]] = accel.pool min %arg0 {kernel = array<i64: 2, 1>} : (tensor<1x2x3x4xi8>) -> tensor<1x1x3x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @reduce_min(%a: !bytes) -> tensor<1x1x3x4xi8> {
  %y = tosa.reduce_min %a {axis = 1 : i32} : (!bytes) -> tensor<1x1x3x4xi8>
  return %y : tensor<1x1x3x4xi8>
}

// CHECK-LABEL: func.func @reduce_all(
// CHECK-NEXT: %[[Y:.+]] = accel.pool min %arg0 {kernel = array<i64: 1, 3>} : (tensor<1x2x3x4xi1>) -> tensor<1x2x1x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @reduce_all(%a: !flags) -> tensor<1x2x1x4xi1> {
  %y = tosa.reduce_all %a {axis = 2 : i32} : (!flags) -> tensor<1x2x1x4xi1>
  return %y : tensor<1x2x1x4xi1>
}

// CHECK-LABEL: func.func @reduce_any(
// CHECK-NEXT: %[[Y:.+]] = accel.pool max %arg0 {kernel = array<i64: 2, 1>} : (tensor<1x2x3x4xi1>) -> tensor<1x1x3x4xi1>
// CHECK-NEXT: return %[[Y]]
func.func @reduce_any(%a: !flags) -> tensor<1x1x3x4xi1> {
  %y = tosa.reduce_any %a {axis = 1 : i32} : (!flags) -> tensor<1x1x3x4xi1>
  return %y : tensor<1x1x3x4xi1>
}

// CHECK-LABEL: func.func @reduce_sum_of_channels(
// CHECK-DAG: %[[Y:.+]] = accel.reduce sum %arg0 : {{.*}} -> tensor<1x2x3x1xf32>
// CHECK: return %[[Y]]
func.func @reduce_sum_of_channels(%a: !map) -> tensor<1x2x3x1xf32> {
  %y = tosa.reduce_sum %a {axis = 3 : i32} : (!map) -> tensor<1x2x3x1xf32>
  return %y : tensor<1x2x3x1xf32>
}
