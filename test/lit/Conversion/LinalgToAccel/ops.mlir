// RUN: accel-opt %s --convert-linalg-to-accel | FileCheck %s --implicit-check-not=linalg.

!map = tensor<1x2x3x4xf32>
!halves = tensor<1x2x3x4xf16>
!bytes = tensor<1x2x3x4xi8>

// CHECK-LABEL: func.func @conv(
// CHECK-NEXT: %[[Y:.+]] = accel.grouped_conv %arg0, %arg1 {dilation = array<i64: 1, 2>, stride = array<i64: 2, 1>}
// CHECK-SAME: : (tensor<1x7x8x4xf32>, tensor<5x3x2x4xf32>) -> tensor<1x3x6x5xf32>
// CHECK-NEXT: return %[[Y]]
func.func @conv(%a: tensor<1x7x8x4xf32>, %b: tensor<5x3x2x4xf32>) -> tensor<1x3x6x5xf32> {
  %init = arith.constant dense<0.0> : tensor<1x3x6x5xf32>
  %y = linalg.conv_2d_nhwc_fhwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%a, %b : tensor<1x7x8x4xf32>, tensor<5x3x2x4xf32>) outs(%init : tensor<1x3x6x5xf32>) -> tensor<1x3x6x5xf32>
  return %y : tensor<1x3x6x5xf32>
}

// CHECK-LABEL: func.func @quantised_conv_with_filters_last(
// CHECK-NEXT: %[[W:.+]] = accel.relayout %arg1 {permutation = array<i64: 1, 0>, split = array<i64: 16, 5>} : {{.*}} -> tensor<5x2x2x4xi8>
// CHECK-NEXT: %[[Y:.+]] = accel.grouped_conv %arg0, %[[W]] {input_zp = -3 : i64, weight_zp = 2 : i64} : {{.*}} -> tensor<1x1x2x5xi32>
// CHECK-NEXT: return %[[Y]]
func.func @quantised_conv_with_filters_last(%a: !bytes, %b: tensor<2x2x4x5xi8>) -> tensor<1x1x2x5xi32> {
  %azp = arith.constant -3 : i32
  %bzp = arith.constant 2 : i32
  %init = arith.constant dense<0> : tensor<1x1x2x5xi32>
  %y = linalg.conv_2d_nhwc_hwcf_q
      ins(%a, %b, %azp, %bzp : !bytes, tensor<2x2x4x5xi8>, i32, i32) outs(%init : tensor<1x1x2x5xi32>) -> tensor<1x1x2x5xi32>
  return %y : tensor<1x1x2x5xi32>
}

// CHECK-LABEL: func.func @constant_start_is_the_bias(
// CHECK-DAG: %[[START:.+]] = arith.constant dense<{{\[+}}1.000000e+00, 2.000000e+00]]]]> : tensor<1x1x1x2xf32>
// CHECK-DAG: %[[B:.+]] = accel.relayout %[[START]] : {{.*}} -> tensor<2xf32>
// CHECK-DAG: %[[Y:.+]] = accel.grouped_conv %arg0, %arg1, %[[B]] : {{.*}} -> tensor<1x1x2x2xf32>
// CHECK: return %[[Y]]
func.func @constant_start_is_the_bias(%a: !map, %b: tensor<2x2x2x4xf32>) -> tensor<1x1x2x2xf32> {
  %init = arith.constant dense<[[[[1.0, 2.0], [1.0, 2.0]]]]> : tensor<1x1x2x2xf32>
  %y = linalg.conv_2d_nhwc_fhwc
      ins(%a, %b : !map, tensor<2x2x2x4xf32>) outs(%init : tensor<1x1x2x2xf32>) -> tensor<1x1x2x2xf32>
  return %y : tensor<1x1x2x2xf32>
}

// CHECK-LABEL: func.func @other_start_is_added(
// CHECK-NEXT: %[[SUMS:.+]] = accel.grouped_conv %arg0, %arg1 : {{.*}} -> tensor<1x2x3x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise add %[[SUMS]], %arg2 :
// CHECK-NEXT: return %[[Y]]
func.func @other_start_is_added(%a: !map, %b: tensor<4x1x1x4xf32>, %c: !map) -> !map {
  %y = linalg.conv_2d_nhwc_fhwc ins(%a, %b : !map, tensor<4x1x1x4xf32>) outs(%c : !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @floats_widen_first(
// CHECK-NEXT: %[[X:.+]] = accel.elementwise cast %arg0 : (tensor<1x2x3x4xf16>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: %[[W:.+]] = accel.elementwise cast %arg1 : {{.*}} -> tensor<5x2x2x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.grouped_conv %[[X]], %[[W]] : {{.*}} -> tensor<1x1x2x5xf32>
// CHECK-NEXT: return %[[Y]]
func.func @floats_widen_first(%a: !halves, %b: tensor<5x2x2x4xf16>) -> tensor<1x1x2x5xf32> {
  %init = arith.constant dense<0.0> : tensor<1x1x2x5xf32>
  %y = linalg.conv_2d_nhwc_fhwc
      ins(%a, %b : !halves, tensor<5x2x2x4xf16>) outs(%init : tensor<1x1x2x5xf32>) -> tensor<1x1x2x5xf32>
  return %y : tensor<1x1x2x5xf32>
}

// CHECK-LABEL: func.func @depthwise(
// CHECK-NEXT: %[[Y:.+]] = accel.depthwise_conv %arg0, %arg1 : (tensor<1x2x3x4xf32>, tensor<2x2x4xf32>) -> tensor<1x1x2x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @depthwise(%a: !map, %b: tensor<2x2x4xf32>) -> tensor<1x1x2x4xf32> {
  %init = arith.constant dense<0.0> : tensor<1x1x2x4xf32>
  %y = linalg.depthwise_conv_2d_nhwc_hwc
      ins(%a, %b : !map, tensor<2x2x4xf32>) outs(%init : tensor<1x1x2x4xf32>) -> tensor<1x1x2x4xf32>
  return %y : tensor<1x1x2x4xf32>
}

// CHECK-LABEL: func.func @conv_in_one_dimension(
// CHECK-NEXT: %[[X:.+]] = accel.relayout %arg0 : (tensor<1x6x4xf32>) -> tensor<1x1x6x4xf32>
// CHECK-NEXT: %[[W:.+]] = accel.relayout %arg1 {permutation = array<i64: 1, 0>, split = array<i64: 12, 5>} : {{.*}} -> tensor<5x1x3x4xf32>
// CHECK-NEXT: %[[SUMS:.+]] = accel.grouped_conv %[[X]], %[[W]] : {{.*}} -> tensor<1x1x4x5xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[SUMS]] : (tensor<1x1x4x5xf32>) -> tensor<1x4x5xf32>
// CHECK-NEXT: return %[[Y]]
func.func @conv_in_one_dimension(%a: tensor<1x6x4xf32>, %b: tensor<3x4x5xf32>) -> tensor<1x4x5xf32> {
  %init = arith.constant dense<0.0> : tensor<1x4x5xf32>
  %y = linalg.conv_1d_nwc_wcf
      ins(%a, %b : tensor<1x6x4xf32>, tensor<3x4x5xf32>) outs(%init : tensor<1x4x5xf32>) -> tensor<1x4x5xf32>
  return %y : tensor<1x4x5xf32>
}

// CHECK-LABEL: func.func @matmul(
// CHECK-NEXT: %[[X:.+]] = accel.relayout %arg0 : (tensor<3x4xf32>) -> tensor<1x1x3x4xf32>
// CHECK-NEXT: %[[W:.+]] = accel.relayout %arg1 {permutation = array<i64: 1, 0>, split = array<i64: 4, 5>} : {{.*}} -> tensor<5x1x1x4xf32>
// CHECK-NEXT: %[[SUMS:.+]] = accel.grouped_conv %[[X]], %[[W]] : {{.*}} -> tensor<1x1x3x5xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[SUMS]] : (tensor<1x1x3x5xf32>) -> tensor<3x5xf32>
// CHECK-NEXT: return %[[Y]]
func.func @matmul(%a: tensor<3x4xf32>, %b: tensor<4x5xf32>) -> tensor<3x5xf32> {
  %init = arith.constant dense<0.0> : tensor<3x5xf32>
  %y = linalg.matmul
      ins(%a, %b : tensor<3x4xf32>, tensor<4x5xf32>) outs(%init : tensor<3x5xf32>) -> tensor<3x5xf32>
  return %y : tensor<3x5xf32>
}

// CHECK-LABEL: func.func @batches_that_share_weights(
// CHECK-DAG: %[[X:.+]] = accel.relayout %arg0 : (tensor<2x3x2xi8>) -> tensor<1x2x3x2xi8>
// CHECK-DAG: %[[ONE:.+]] = arith.constant dense<{{\[+}}5, 7]]]> : tensor<1x1x2xi8>
// CHECK-DAG: %[[W:.+]] = accel.relayout %[[ONE]] : {{.*}} -> tensor<1x1x1x2xi8>
// CHECK-DAG: %[[SUMS:.+]] = accel.grouped_conv %[[X]], %[[W]] : {{.*}} -> tensor<1x2x3x1xi32>
// CHECK-DAG: %[[Y:.+]] = accel.relayout %[[SUMS]] : (tensor<1x2x3x1xi32>) -> tensor<2x3x1xi32>
// CHECK: return %[[Y]]
func.func @batches_that_share_weights(%a: tensor<2x3x2xi8>) -> tensor<2x3x1xi32> {
  %w = arith.constant dense<[[[5], [7]], [[5], [7]]]> : tensor<2x2x1xi8>
  %init = arith.constant dense<0> : tensor<2x3x1xi32>
  %y = linalg.batch_matmul
      ins(%a, %w : tensor<2x3x2xi8>, tensor<2x2x1xi8>) outs(%init : tensor<2x3x1xi32>) -> tensor<2x3x1xi32>
  return %y : tensor<2x3x1xi32>
}

// CHECK-LABEL: func.func @sum_pool(
// CHECK-NEXT: %[[Y:.+]] = accel.pool sum %arg0 {dilation = array<i64: 1, 2>, kernel = array<i64: 2, 2>, stride = array<i64: 2, 1>}
// CHECK-SAME: : (tensor<1x4x5x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @sum_pool(%a: tensor<1x4x5x4xf32>) -> !map {
  %window = tensor.empty() : tensor<2x2xf32>
  %init = arith.constant dense<0.0> : !map
  %y = linalg.pooling_nhwc_sum {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%a, %window : tensor<1x4x5x4xf32>, tensor<2x2xf32>) outs(%init : !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @max_pool(
// CHECK-NEXT: %[[Y:.+]] = accel.pool max %arg0 {dilation = array<i64: 1, 2>, kernel = array<i64: 2, 2>, stride = array<i64: 2, 1>}
// CHECK-SAME: : (tensor<1x4x5x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @max_pool(%a: tensor<1x4x5x4xf32>) -> !map {
  %window = tensor.empty() : tensor<2x2xf32>
  %init = arith.constant dense<0xFF800000> : !map
  %y = linalg.pooling_nhwc_max {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%a, %window : tensor<1x4x5x4xf32>, tensor<2x2xf32>) outs(%init : !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @min_pool(
// CHECK-NEXT: %[[Y:.+]] = accel.pool min %arg0 {dilation = array<i64: 1, 2>, kernel = array<i64: 2, 2>, stride = array<i64: 2, 1>}
// CHECK-SAME: : (tensor<1x4x5x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @min_pool(%a: tensor<1x4x5x4xf32>) -> !map {
  %window = tensor.empty() : tensor<2x2xf32>
  %init = arith.constant dense<0x7F800000> : !map
  %y = linalg.pooling_nhwc_min {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%a, %window : tensor<1x4x5x4xf32>, tensor<2x2xf32>) outs(%init : !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @sum_pool_widens(
// CHECK-NEXT: %[[Y:.+]] = accel.pool sum %arg0 {kernel = array<i64: 2, 2>} : (tensor<1x2x3x4xi8>) -> tensor<1x1x2x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @sum_pool_widens(%a: !bytes) -> tensor<1x1x2x4xi32> {
  %window = tensor.empty() : tensor<2x2xf32>
  %init = arith.constant dense<0> : tensor<1x1x2x4xi32>
  %y = linalg.pooling_nhwc_sum
      ins(%a, %window : !bytes, tensor<2x2xf32>) outs(%init : tensor<1x1x2x4xi32>) -> tensor<1x1x2x4xi32>
  return %y : tensor<1x1x2x4xi32>
}

// The start is a lower bound, so padding that is no greater takes no part.
// CHECK-LABEL: func.func @max_pool_from_zero_with_zero_padding(
// CHECK-NEXT: %[[P:.+]] = accel.pool max %arg0 {kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 0, 1>}
// CHECK-SAME: : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.clamp %[[P]] {high = 0x7FF0000000000000 : f64, low = 0.000000e+00 : f64}
// CHECK-NEXT: return %[[Y]]
func.func @max_pool_from_zero_with_zero_padding(%a: !map) -> !map {
  %window = tensor.empty() : tensor<2x2xf32>
  %zero = arith.constant 0.0 : f32
  %init = arith.constant dense<0.0> : !map
  %padded = tensor.pad %a low[0, 1, 0, 0] high[0, 0, 1, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %zero : f32
  } : !map to tensor<1x3x4x4xf32>
  %y = linalg.pooling_nhwc_max ins(%padded, %window : tensor<1x3x4x4xf32>, tensor<2x2xf32>) outs(%init : !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @sum_of_pixels(
// CHECK-NEXT: %[[P:.+]] = accel.pool sum %arg0 {kernel = array<i64: 2, 3>} : (tensor<1x2x3x4xf32>) -> tensor<1x1x1x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[P]] : (tensor<1x1x1x4xf32>) -> tensor<1x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @sum_of_pixels(%a: !map) -> tensor<1x4xf32> {
  %init = arith.constant dense<0.0> : tensor<1x4xf32>
  %y = linalg.reduce {arith.addf} ins(%a : !map) outs(%init : tensor<1x4xf32>) dimensions = [1, 2]
  return %y : tensor<1x4xf32>
}

// CHECK-LABEL: func.func @max_of_lines(
// CHECK-NEXT: %[[P:.+]] = accel.pool max %arg0 {kernel = array<i64: 2, 1>} : (tensor<1x2x3x4xi8>) -> tensor<1x1x3x4xi8>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[P]] : (tensor<1x1x3x4xi8>) -> tensor<1x3x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @max_of_lines(%a: !bytes) -> tensor<1x3x4xi8> {
  %init = arith.constant dense<-128> : tensor<1x3x4xi8>
  %y = linalg.reduce {arith.maxsi} ins(%a : !bytes) outs(%init : tensor<1x3x4xi8>) dimensions = [1]
  return %y : tensor<1x3x4xi8>
}

// CHECK-LABEL: func.func @min_of_columns(
// CHECK-NEXT: %[[P:.+]] = accel.pool min %arg0 {kernel = array<i64: 1, 3>} : (tensor<1x2x3x4xi8>) -> tensor<1x2x1x4xi8>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[P]] : (tensor<1x2x1x4xi8>) -> tensor<1x2x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @min_of_columns(%a: !bytes) -> tensor<1x2x4xi8> {
  %init = arith.constant dense<127> : tensor<1x2x4xi8>
  %y = linalg.reduce {arith.minsi} ins(%a : !bytes) outs(%init : tensor<1x2x4xi8>) dimensions = [2]
  return %y : tensor<1x2x4xi8>
}

// CHECK-LABEL: func.func @maximum_with_an_unused_index(
// CHECK-NEXT: %[[P:.+]] = accel.pool max %arg0 {kernel = array<i64: 1, 3>} : (tensor<1x2x3x4xf32>) -> tensor<1x2x1x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[P]] : (tensor<1x2x1x4xf32>) -> tensor<1x2x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @maximum_with_an_unused_index(%a: !map, %b: tensor<1x2x4xi32>) -> tensor<1x2x4xf32> {
  %init = arith.constant dense<0xFF800000> : tensor<1x2x4xf32>
  %y, %unused = linalg.generic {indexing_maps = [affine_map<(n, h, w, c) -> (n, h, w, c)>,
      affine_map<(n, h, w, c) -> (n, h, c)>, affine_map<(n, h, w, c) -> (n, h, c)>],
      iterator_types = ["parallel", "parallel", "reduction", "parallel"]}
      ins(%a : !map) outs(%init, %b : tensor<1x2x4xf32>, tensor<1x2x4xi32>) {
  ^bb0(%p: f32, %peak: f32, %at: i32):
    %w = linalg.index 2 : index
    %here = arith.index_cast %w : index to i32
    %wins = arith.cmpf ogt, %p, %peak : f32
    %0 = arith.maximumf %p, %peak : f32
    %1 = arith.select %wins, %here, %at : i32
    linalg.yield %0, %1 : f32, i32
  } -> (tensor<1x2x4xf32>, tensor<1x2x4xi32>)
  return %y : tensor<1x2x4xf32>
}

// CHECK-LABEL: func.func @sum_of_channels(
// CHECK-DAG: %[[SUMS:.+]] = accel.reduce sum %arg0 : {{.*}} -> tensor<1x2x3x1xf32>
// CHECK-DAG: %[[Y:.+]] = accel.relayout %[[SUMS]] : (tensor<1x2x3x1xf32>) -> tensor<1x2x3xf32>
// CHECK: return %[[Y]]
func.func @sum_of_channels(%a: !map) -> tensor<1x2x3xf32> {
  %init = arith.constant dense<0.0> : tensor<1x2x3xf32>
  %y = linalg.reduce {arith.addf} ins(%a : !map) outs(%init : tensor<1x2x3xf32>) dimensions = [3]
  return %y : tensor<1x2x3xf32>
}
