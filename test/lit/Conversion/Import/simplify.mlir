// RUN: accel-opt %s --accel-simplify | FileCheck %s

!map = tensor<1x2x3x4xf32>
!lanes = tensor<1x1x1x4xf32>
!ints = tensor<1x2x3x4xi32>
!bytes = tensor<1x2x3x4xi8>

// CHECK-LABEL: func.func @integer_bound(
// CHECK-NEXT: %[[Y:.+]] = accel.clamp %arg0 {high = 5.000000e+00 : f64, low = -1.280000e+02 : f64} : tensor<1x2x3x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @integer_bound(%a: !bytes) -> !bytes {
  %k = arith.constant dense<5> : tensor<1x1x1x4xi8>
  %y = accel.elementwise minimum %a, %k : (!bytes, tensor<1x1x1x4xi8>) -> !bytes
  return %y : !bytes
}

// CHECK-LABEL: func.func @bounds_that_drop_nan(
// CHECK-NEXT: %[[Y:.+]] = accel.clamp %arg0 {high = 6.000000e+00 : f64, ignore_nan, low = 0.000000e+00 : f64}
// CHECK-NEXT: return %[[Y]]
func.func @bounds_that_drop_nan(%a: !map) -> !map {
  %low = arith.constant dense<0.0> : !lanes
  %high = arith.constant dense<6.0> : !lanes
  %0 = accel.elementwise max_num %a, %low : (!map, !lanes) -> !map
  %y = accel.elementwise min_num %0, %high : (!map, !lanes) -> !map
  return %y : !map
}

// A clamp turns NaN into its lower bound only.
// CHECK-LABEL: func.func @upper_bound_that_drops_nan_stays(
// CHECK-DAG: %[[K:.+]] = arith.constant dense<6.000000e+00>
// CHECK-DAG: %[[Y:.+]] = accel.elementwise min_num %arg0, %[[K]] :
// CHECK: return %[[Y]]
func.func @upper_bound_that_drops_nan_stays(%a: !map) -> !map {
  %k = arith.constant dense<6.0> : !lanes
  %y = accel.elementwise min_num %a, %k : (!map, !lanes) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @leaky_relu_as_a_maximum(
// CHECK-NEXT: %[[Y:.+]] = accel.activation leaky_relu %arg0 {alpha = 1.250000e-01 : f64}
// CHECK-NEXT: return %[[Y]]
func.func @leaky_relu_as_a_maximum(%a: !map) -> !map {
  %k = arith.constant dense<0.125> : !lanes
  %0 = accel.elementwise mul %a, %k : (!map, !lanes) -> !map
  %y = accel.elementwise maximum %0, %a : (!map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @sigmoid_by_exp(
// CHECK-NEXT: %[[Y:.+]] = accel.activation sigmoid %arg0 :
// CHECK-NEXT: return %[[Y]]
func.func @sigmoid_by_exp(%a: !map) -> !map {
  %one = arith.constant dense<1.0> : !lanes
  %0 = accel.elementwise negate %a : (!map) -> !map
  %1 = accel.elementwise exp %0 : (!map) -> !map
  %2 = accel.elementwise add %1, %one : (!map, !lanes) -> !map
  %y = accel.elementwise reciprocal %2 : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @silu_by_sigmoid(
// CHECK-NEXT: %[[Y:.+]] = accel.activation silu %arg0 :
// CHECK-NEXT: return %[[Y]]
func.func @silu_by_sigmoid(%a: !map) -> !map {
  %0 = accel.activation sigmoid %a : !map
  %y = accel.elementwise mul %0, %a : (!map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @hard_sigmoid_ending_in_a_division(
// CHECK-NEXT: %[[Y:.+]] = accel.activation hard_sigmoid %arg0 :
// CHECK-NEXT: return %[[Y]]
func.func @hard_sigmoid_ending_in_a_division(%a: !map) -> !map {
  %three = arith.constant dense<3.0> : !lanes
  %six = arith.constant dense<6.0> : !lanes
  %0 = accel.elementwise add %a, %three : (!map, !lanes) -> !map
  %1 = accel.clamp %0 {low = 0.0, high = 6.0} : !map
  %y = accel.elementwise div %1, %six : (!map, !lanes) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @hard_sigmoid_ending_in_a_clamp(
// CHECK-NEXT: %[[Y:.+]] = accel.activation hard_sigmoid %arg0 :
// CHECK-NEXT: return %[[Y]]
func.func @hard_sigmoid_ending_in_a_clamp(%a: !map) -> !map {
  %six = arith.constant dense<6.0> : !lanes
  %half = arith.constant dense<0.5> : !lanes
  %0 = accel.elementwise div %a, %six : (!map, !lanes) -> !map
  %1 = accel.elementwise add %0, %half : (!map, !lanes) -> !map
  %y = accel.clamp %1 {low = 0.0, high = 1.0} : !map
  return %y : !map
}

// CHECK-LABEL: func.func @pad_of_the_zero_point_joins_a_conv(
// CHECK-NEXT: %[[Y:.+]] = accel.grouped_conv %arg0, %arg1 {input_zp = -3 : i64, pad = array<i64: 1, 0, 0, 1>} : {{.*}} -> tensor<1x2x3x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @pad_of_the_zero_point_joins_a_conv(%a: !bytes, %b: tensor<4x2x2x4xi8>) -> !ints {
  %0 = accel.pixel_map %a images [0] lines [1 x pad, 0, 1] columns [0 to 2, 1 x pad] {pad_value = -3.0}
      : (!bytes) -> tensor<1x3x4x4xi8>
  %y = accel.grouped_conv %0, %b {input_zp = -3} : (tensor<1x3x4x4xi8>, tensor<4x2x2x4xi8>) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @pad_of_another_value_stays(
// CHECK-NEXT: %[[P:.+]] = accel.pixel_map %arg0
// CHECK-NEXT: %[[Y:.+]] = accel.grouped_conv %[[P]], %arg1 {input_zp = -3 : i64} :
// CHECK-NEXT: return %[[Y]]
func.func @pad_of_another_value_stays(%a: !bytes, %b: tensor<4x2x2x4xi8>) -> !ints {
  %0 = accel.pixel_map %a images [0] lines [1 x pad, 0, 1] columns [0 to 2, 1 x pad] : (!bytes) -> tensor<1x3x4x4xi8>
  %y = accel.grouped_conv %0, %b {input_zp = -3} : (tensor<1x3x4x4xi8>, tensor<4x2x2x4xi8>) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @pad_adds_to_that_of_a_depthwise_conv(
// CHECK-NEXT: %[[Y:.+]] = accel.depthwise_conv %arg0, %arg1 {pad = array<i64: 2, 0, 0, 1>} : {{.*}} -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @pad_adds_to_that_of_a_depthwise_conv(%a: !map, %b: tensor<3x2x4xf32>) -> !map {
  %0 = accel.pixel_map %a images [0] lines [1 x pad, 0, 1] columns [0 to 2, 1 x pad] : (!map) -> tensor<1x3x4x4xf32>
  %y = accel.depthwise_conv %0, %b {pad = array<i64: 1, 0, 0, 0>} : (tensor<1x3x4x4xf32>, tensor<3x2x4xf32>) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @pad_joins_a_conv_through_a_slice(
// CHECK-NEXT: %[[X:.+]] = accel.channel_map %arg0 [2 to 3] : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x2xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.grouped_conv %[[X]], %arg1 {pad = array<i64: 1, 0, 0, 1>} :
// CHECK-NEXT: return %[[Y]]
func.func @pad_joins_a_conv_through_a_slice(%a: !map, %b: tensor<4x2x2x2xf32>) -> !map {
  %0 = accel.pixel_map %a images [0] lines [1 x pad, 0, 1] columns [0 to 2, 1 x pad] : (!map) -> tensor<1x3x4x4xf32>
  %1 = accel.channel_map %0 [2, 3] : (tensor<1x3x4x4xf32>) -> tensor<1x3x4x2xf32>
  %y = accel.grouped_conv %1, %b : (tensor<1x3x4x2xf32>, tensor<4x2x2x2xf32>) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @pad_of_the_least_value_joins_a_max_pool(
// CHECK-NEXT: %[[Y:.+]] = accel.pool max %arg0 {kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 0, 1>}
// CHECK-SAME: : (tensor<1x2x3x4xi8>) -> tensor<1x2x3x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @pad_of_the_least_value_joins_a_max_pool(%a: !bytes) -> !bytes {
  %0 = accel.pixel_map %a images [0] lines [1 x pad, 0, 1] columns [0 to 2, 1 x pad] {pad_value = -128.0}
      : (!bytes) -> tensor<1x3x4x4xi8>
  %y = accel.pool max %0 {kernel = array<i64: 2, 2>} : (tensor<1x3x4x4xi8>) -> !bytes
  return %y : !bytes
}

// An average does not count its own padding, but it counts these zeros.
// CHECK-LABEL: func.func @pad_of_an_average_stays(
// CHECK-NEXT: %[[P:.+]] = accel.pixel_map %arg0
// CHECK-NEXT: %[[Y:.+]] = accel.pool average %[[P]] {kernel = array<i64: 2, 2>} :
// CHECK-NEXT: return %[[Y]]
func.func @pad_of_an_average_stays(%a: !map) -> !map {
  %0 = accel.pixel_map %a images [0] lines [1 x pad, 0, 1] columns [0 to 2, 1 x pad] : (!map) -> tensor<1x3x4x4xf32>
  %y = accel.pool average %0 {kernel = array<i64: 2, 2>} : (tensor<1x3x4x4xf32>) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @trim_that_no_window_reaches(
// CHECK-NEXT: %[[Y:.+]] = accel.pool max %arg0 {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>}
// CHECK-SAME: : (tensor<1x2x3x4xf32>) -> tensor<1x1x1x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @trim_that_no_window_reaches(%a: !map) -> !lanes {
  %0 = accel.pixel_map %a images [0] lines [0, 1] columns [0, 1] : (!map) -> tensor<1x2x2x4xf32>
  %y = accel.pool max %0 {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>} : (tensor<1x2x2x4xf32>) -> !lanes
  return %y : !lanes
}

// CHECK-LABEL: func.func @pools_along_two_axes(
// CHECK-NEXT: %[[Y:.+]] = accel.pool max %arg0 {kernel = array<i64: 2, 3>} : (tensor<1x2x3x4xf32>) -> tensor<1x1x1x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @pools_along_two_axes(%a: !map) -> !lanes {
  %0 = accel.pool max %a {kernel = array<i64: 2, 1>} : (!map) -> tensor<1x1x3x4xf32>
  %y = accel.pool max %0 {kernel = array<i64: 1, 3>} : (tensor<1x1x3x4xf32>) -> !lanes
  return %y : !lanes
}

// CHECK-LABEL: func.func @sum_of_widened_pixels(
// CHECK-NEXT: %[[Y:.+]] = accel.pool sum %arg0 {input_zp = -3 : i64, kernel = array<i64: 2, 2>}
// CHECK-SAME: : (tensor<1x2x3x4xi8>) -> tensor<1x1x2x4xi32>
// CHECK-NEXT: return %[[Y]]
func.func @sum_of_widened_pixels(%a: !bytes) -> tensor<1x1x2x4xi32> {
  %m = arith.constant dense<1073741824> : tensor<4xi32>
  %s = arith.constant dense<30> : tensor<4xi8>
  %0 = accel.rescale %a, %m, %s {input_zp = -3} : (!bytes, tensor<4xi32>, tensor<4xi8>) -> !ints
  %y = accel.pool sum %0 {kernel = array<i64: 2, 2>} : (!ints) -> tensor<1x1x2x4xi32>
  return %y : tensor<1x1x2x4xi32>
}

// CHECK-LABEL: func.func @divisor_that_leaves_out_the_padding(
// CHECK-NEXT: %[[Y:.+]] = accel.pool average %arg0 {kernel = array<i64: 1, 3>, pad = array<i64: 0, 0, 1, 1>} :
// CHECK-NEXT: return %[[Y]]
func.func @divisor_that_leaves_out_the_padding(%a: tensor<1x1x3x1xf32>) -> tensor<1x1x3x1xf32> {
  %counts = arith.constant dense<[[[[2.0], [3.0], [2.0]]]]> : tensor<1x1x3x1xf32>
  %0 = accel.pool sum %a {kernel = array<i64: 1, 3>, pad = array<i64: 0, 0, 1, 1>}
      : (tensor<1x1x3x1xf32>) -> tensor<1x1x3x1xf32>
  %y = accel.elementwise div %0, %counts : (tensor<1x1x3x1xf32>, tensor<1x1x3x1xf32>) -> tensor<1x1x3x1xf32>
  return %y : tensor<1x1x3x1xf32>
}

// CHECK-LABEL: func.func @sums_narrow_before_a_concat(
// CHECK-NEXT: %[[A:.+]] = accel.grouped_conv %arg0, %arg1 :
// CHECK-NEXT: %[[B:.+]] = accel.grouped_conv %arg0, %arg2 :
// CHECK-NEXT: %[[C:.+]] = accel.rescale %[[A]], %arg3, %arg4 : {{.*}} -> tensor<1x2x3x4xi8>
// CHECK-NEXT: %[[D:.+]] = accel.rescale %[[B]], %arg3, %arg4 : {{.*}} -> tensor<1x2x3x4xi8>
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_concat %[[C]], %[[D]] along 1
// CHECK-NEXT: return %[[Y]]
func.func @sums_narrow_before_a_concat(%a: !bytes, %b: tensor<4x1x1x4xi8>, %c: tensor<4x1x1x4xi8>, %m: tensor<4xi32>, %s: tensor<4xi8>) -> tensor<1x4x3x4xi8> {
  %0 = accel.grouped_conv %a, %b : (!bytes, tensor<4x1x1x4xi8>) -> !ints
  %1 = accel.grouped_conv %a, %c : (!bytes, tensor<4x1x1x4xi8>) -> !ints
  %2 = accel.pixel_concat %0, %1 along 1 : (!ints, !ints) -> tensor<1x4x3x4xi32>
  %y = accel.rescale %2, %m, %s : (tensor<1x4x3x4xi32>, tensor<4xi32>, tensor<4xi8>) -> tensor<1x4x3x4xi8>
  return %y : tensor<1x4x3x4xi8>
}

// CHECK-LABEL: func.func @scale_and_offset_join_a_depthwise_conv(
// CHECK-DAG: %[[W:.+]] = arith.constant dense<{{\[+}}2.000000e+00, 2.000000e+01]], {{\[+}}6.000000e+00, 4.000000e+01]]]> : tensor<2x1x2xf32>
// CHECK-DAG: %[[B:.+]] = arith.constant dense<[2.500000e+00, -9.500000e+00]> : tensor<2xf32>
// CHECK-DAG: %[[Y:.+]] = accel.depthwise_conv %arg0, %[[W]], %[[B]] {pad = array<i64: 1, 0, 0, 0>} :
// CHECK: return %[[Y]]
func.func @scale_and_offset_join_a_depthwise_conv(%a: tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32> {
  %w = arith.constant dense<[[[1.0, 2.0]], [[3.0, 4.0]]]> : tensor<2x1x2xf32>
  %bias = arith.constant dense<[1.0, -1.0]> : tensor<2xf32>
  %gain = arith.constant dense<[[[[2.0, 10.0]]]]> : tensor<1x1x1x2xf32>
  %offset = arith.constant dense<0.5> : tensor<1x1x1x2xf32>
  %0 = accel.depthwise_conv %a, %w, %bias {pad = array<i64: 1, 0, 0, 0>}
      : (tensor<1x2x3x2xf32>, tensor<2x1x2xf32>, tensor<2xf32>) -> tensor<1x2x3x2xf32>
  %1 = accel.elementwise mul %0, %gain : (tensor<1x2x3x2xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x3x2xf32>
  %y = accel.elementwise add %1, %offset : (tensor<1x2x3x2xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x3x2xf32>
  return %y : tensor<1x2x3x2xf32>
}

// CHECK-LABEL: func.func @constant_less_a_product(
// CHECK-DAG: %[[W:.+]] = arith.constant dense<{{\[+}}-2.000000e+00, -3.000000e+00]]]> : tensor<1x1x2xf32>
// CHECK-DAG: %[[B:.+]] = arith.constant dense<[5.000000e+00, 7.000000e+00]> : tensor<2xf32>
// CHECK-DAG: %[[Y:.+]] = accel.depthwise_conv %arg0, %[[W]], %[[B]] : {{.*}} -> tensor<1x2x3x2xf32>
// CHECK: return %[[Y]]
func.func @constant_less_a_product(%a: tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32> {
  %gain = arith.constant dense<[[[[2.0, 3.0]]]]> : tensor<1x1x1x2xf32>
  %from = arith.constant dense<[[[[5.0, 7.0]]]]> : tensor<1x1x1x2xf32>
  %0 = accel.elementwise mul %a, %gain : (tensor<1x2x3x2xf32>, tensor<1x1x1x2xf32>) -> tensor<1x2x3x2xf32>
  %y = accel.elementwise sub %from, %0 : (tensor<1x1x1x2xf32>, tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32>
  return %y : tensor<1x2x3x2xf32>
}

// 3 a - 15 cancels where a - 5 is exact.
// CHECK-LABEL: func.func @scale_after_an_offset_stays(
// CHECK-DAG: %[[MEAN:.+]] = arith.constant dense<5.000000e+00>
// CHECK-DAG: %[[GAIN:.+]] = arith.constant dense<3.000000e+00>
// CHECK-DAG: %[[D:.+]] = accel.elementwise sub %arg0, %[[MEAN]] :
// CHECK-DAG: %[[Y:.+]] = accel.elementwise mul %[[D]], %[[GAIN]] :
// CHECK: return %[[Y]]
func.func @scale_after_an_offset_stays(%a: !map) -> !map {
  %mean = arith.constant dense<5.0> : !lanes
  %gain = arith.constant dense<3.0> : !lanes
  %0 = accel.elementwise sub %a, %mean : (!map, !lanes) -> !map
  %y = accel.elementwise mul %0, %gain : (!map, !lanes) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @integer_scale_and_offset(
// CHECK-DAG: %[[GAIN:.+]] = arith.constant dense<{{\[+}}1], [-128], [3], [127]]]]> : tensor<1x1x4x1xi8>
// CHECK-DAG: %[[W:.+]] = accel.relayout %[[GAIN]] : {{.*}} -> tensor<1x1x4xi8>
// CHECK-DAG: %[[B:.+]] = arith.constant dense<[5, 6, 7, 8]> : tensor<4xi32>
// CHECK-DAG: %[[Y:.+]] = accel.depthwise_conv %arg0, %[[W]], %[[B]] {input_zp = -3 : i64} : {{.*}} -> tensor<1x2x3x4xi32>
// CHECK: return %[[Y]]
func.func @integer_scale_and_offset(%a: !bytes) -> !ints {
  %gain = arith.constant dense<[[[[1, -128, 3, 127]]]]> : tensor<1x1x1x4xi32>
  %offset = arith.constant dense<[[[[5, 6, 7, 8]]]]> : tensor<1x1x1x4xi32>
  %m = arith.constant dense<1073741824> : tensor<4xi32>
  %s = arith.constant dense<30> : tensor<4xi8>
  %0 = accel.rescale %a, %m, %s {input_zp = -3} : (!bytes, tensor<4xi32>, tensor<4xi8>) -> !ints
  %1 = accel.elementwise mul %0, %gain : (!ints, tensor<1x1x1x4xi32>) -> !ints
  %y = accel.elementwise add %1, %offset : (!ints, tensor<1x1x1x4xi32>) -> !ints
  return %y : !ints
}

// CHECK-LABEL: func.func @groups_with_equal_tails(
// CHECK-NEXT: %[[W:.+]] = accel.pixel_concat %arg1, %arg2 along 0 : {{.*}} -> tensor<4x1x1x2xf32>
// CHECK-NEXT: %[[SUMS:.+]] = accel.grouped_conv %arg0, %[[W]] {groups = 2 : i64} : {{.*}} -> tensor<1x2x3x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.activation tanh %[[SUMS]] : tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @groups_with_equal_tails(%a: !map, %b: tensor<2x1x1x2xf32>, %c: tensor<2x1x1x2xf32>) -> !map {
  %0 = accel.channel_map %a [0, 1] : (!map) -> tensor<1x2x3x2xf32>
  %1 = accel.channel_map %a [2, 3] : (!map) -> tensor<1x2x3x2xf32>
  %2 = accel.grouped_conv %0, %b : (tensor<1x2x3x2xf32>, tensor<2x1x1x2xf32>) -> tensor<1x2x3x2xf32>
  %3 = accel.grouped_conv %1, %c : (tensor<1x2x3x2xf32>, tensor<2x1x1x2xf32>) -> tensor<1x2x3x2xf32>
  %4 = accel.activation tanh %2 : tensor<1x2x3x2xf32>
  %5 = accel.activation tanh %3 : tensor<1x2x3x2xf32>
  %y = accel.channel_map %4, %5 [0 to 3] : (tensor<1x2x3x2xf32>, tensor<1x2x3x2xf32>) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @rotation(
// CHECK-NEXT: %[[Y:.+]] = accel.cyclic_shuffle %arg0 by 1 : tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @rotation(%a: !map) -> !map {
  %head = accel.channel_map %a [0 to 2] : (!map) -> tensor<1x2x3x3xf32>
  %tail = accel.channel_map %a [3] : (!map) -> tensor<1x2x3x1xf32>
  %y = accel.channel_map %tail, %head [0 to 3] : (tensor<1x2x3x1xf32>, tensor<1x2x3x3xf32>) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @slice_of_a_slice(
// CHECK-NEXT: %[[Y:.+]] = accel.channel_map %arg0 [2 to 3] : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x2xf32>
// CHECK-NEXT: return %[[Y]]
func.func @slice_of_a_slice(%a: !map) -> tensor<1x2x3x2xf32> {
  %0 = accel.channel_map %a [1 to 3] : (!map) -> tensor<1x2x3x3xf32>
  %y = accel.channel_map %0 [1, 2] : (tensor<1x2x3x3xf32>) -> tensor<1x2x3x2xf32>
  return %y : tensor<1x2x3x2xf32>
}

// As one map, the slice takes two runs of channels.
// CHECK-LABEL: func.func @slice_of_a_shuffle_stays(
// CHECK-NEXT: %[[S:.+]] = accel.channel_map %arg0 [0, 2, 1, 3] :
// CHECK-NEXT: %[[Y:.+]] = accel.channel_map %[[S]] [0 to 1] :
// CHECK-NEXT: return %[[Y]]
func.func @slice_of_a_shuffle_stays(%a: !map) -> tensor<1x2x3x2xf32> {
  %0 = accel.channel_map %a [0, 2, 1, 3] : (!map) -> !map
  %y = accel.channel_map %0 [0, 1] : (!map) -> tensor<1x2x3x2xf32>
  return %y : tensor<1x2x3x2xf32>
}

// CHECK-LABEL: func.func @identity_channel_map(
// CHECK-NEXT: return %arg0
func.func @identity_channel_map(%a: !map) -> !map {
  %y = accel.channel_map %a [0 to 3] : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @rotation_by_zero(
// CHECK-NEXT: return %arg0
func.func @rotation_by_zero(%a: !map) -> !map {
  %y = accel.cyclic_shuffle %a by 0 : !map
  return %y : !map
}

// CHECK-LABEL: func.func @reshapes_cancel(
// CHECK-NEXT: return %arg0
func.func @reshapes_cancel(%a: !map) -> !map {
  %0 = accel.relayout %a : (!map) -> tensor<24xf32>
  %y = accel.relayout %0 : (tensor<24xf32>) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @pixel_maps_compose(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %arg0 images [0] lines [1] columns [2, 1] :
// CHECK-NEXT: return %[[Y]]
func.func @pixel_maps_compose(%a: !map) -> tensor<1x1x2x4xf32> {
  %0 = accel.pixel_map %a images [0] lines [1, 0] columns [2, 1, 0] : (!map) -> !map
  %y = accel.pixel_map %0 images [0] lines [0] columns [0, 1] : (!map) -> tensor<1x1x2x4xf32>
  return %y : tensor<1x1x2x4xf32>
}

// CHECK-LABEL: func.func @clamps_compose(
// CHECK-NEXT: %[[Y:.+]] = accel.clamp %arg0 {high = 4.000000e+00 : f64, low = 0.000000e+00 : f64}
// CHECK-NEXT: return %[[Y]]
func.func @clamps_compose(%a: !map) -> !map {
  %0 = accel.clamp %a {low = -1.0, high = 4.0} : !map
  %y = accel.clamp %0 {low = 0.0, high = 6.0} : !map
  return %y : !map
}

// CHECK-LABEL: func.func @equal_relayouts_are_shared(
// CHECK-NEXT: %[[X:.+]] = accel.relayout %arg0 : (tensor<24xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.elementwise add %[[X]], %[[X]] :
// CHECK-NEXT: return %[[Y]]
func.func @equal_relayouts_are_shared(%a: tensor<24xf32>) -> !map {
  %0 = accel.relayout %a : (tensor<24xf32>) -> !map
  %1 = accel.relayout %a : (tensor<24xf32>) -> !map
  %y = accel.elementwise add %0, %1 : (!map, !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @foreign_constant(
// CHECK-DAG: %[[K:.+]] = arith.constant dense<2.000000e+00> : tensor<1x1x1x4xf32>
// CHECK-DAG: %[[Y:.+]] = accel.elementwise pow %arg0, %[[K]] :
// CHECK: return %[[Y]]
func.func @foreign_constant(%a: !map) -> !map {
  %k = "tosa.const"() <{values = dense<2.0> : !lanes}> : () -> !lanes
  %y = accel.elementwise pow %a, %k : (!map, !lanes) -> !map
  return %y : !map
}
