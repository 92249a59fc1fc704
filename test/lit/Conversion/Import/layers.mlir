// RUN: accel-opt %s --accel-simplify | FileCheck %s

!map = tensor<1x2x2x2xf32>
!lanes = tensor<1x1x1x2xf32>
!filters = tensor<2x1x1x2xf32>

// CHECK-LABEL: func.func @nested_groups
// CHECK-NEXT: accel.pixel_concat %arg1, %arg2 along 0
// CHECK-NEXT: %[[W:.+]] = accel.pixel_concat %{{.+}}, %arg3 along 0
// CHECK-NEXT: %[[Y:.+]] = accel.grouped_conv %arg0, %[[W]] {groups = 3 : i64}
// CHECK-NEXT: return %[[Y]]
func.func @nested_groups(%x: tensor<1x2x2x6xf32>, %u: !filters, %v: !filters, %w: !filters) -> tensor<1x2x2x6xf32> {
  %half = accel.channel_map %x [0 to 3] : (tensor<1x2x2x6xf32>) -> tensor<1x2x2x4xf32>
  %0 = accel.channel_map %half [0, 1] : (tensor<1x2x2x4xf32>) -> !map
  %1 = accel.channel_map %half [2, 3] : (tensor<1x2x2x4xf32>) -> !map
  %2 = accel.channel_map %x [4, 5] : (tensor<1x2x2x6xf32>) -> !map
  %a = accel.grouped_conv %0, %u : (!map, !filters) -> !map
  %b = accel.grouped_conv %1, %v : (!map, !filters) -> !map
  %c = accel.grouped_conv %2, %w : (!map, !filters) -> !map
  %ab = accel.channel_map %a, %b [0 to 3] : (!map, !map) -> tensor<1x2x2x4xf32>
  %y = accel.channel_map %ab, %c [0 to 5] : (tensor<1x2x2x4xf32>, !map) -> tensor<1x2x2x6xf32>
  return %y : tensor<1x2x2x6xf32>
}

// CHECK-LABEL: func.func @batch_norm_folds_into_weights
// CHECK-DAG: %[[B:.+]] = arith.constant dense<[-2.000000e+00, -6.000000e+00]>
// CHECK-DAG: %[[W:.+]] = arith.constant dense<{{.*}}2.000000e+00, 2.000000e+00{{.*}}3.000000e+00, 3.000000e+00
// CHECK: accel.grouped_conv %arg0, %[[W]], %[[B]]
// CHECK-NEXT: return
func.func @batch_norm_folds_into_weights(%x: !map) -> !map {
  %w = arith.constant dense<1.0> : !filters
  %mean = arith.constant dense<[[[[1.0, 2.0]]]]> : !lanes
  %gain = arith.constant dense<[[[[2.0, 3.0]]]]> : !lanes
  %0 = accel.grouped_conv %x, %w : (!map, !filters) -> !map
  %1 = accel.elementwise sub %0, %mean : (!map, !lanes) -> !map
  %2 = accel.elementwise mul %1, %gain : (!map, !lanes) -> !map
  return %2 : !map
}

// CHECK-LABEL: func.func @batch_norm_alone
// CHECK: accel.depthwise_conv %arg0, {{.*}} tensor<1x1x2xf32>, tensor<2xf32>
// CHECK-NEXT: return
func.func @batch_norm_alone(%x: !map) -> !map {
  %values = arith.constant dense<[[[[1.0, 2.0]]]]> : !lanes
  %0 = accel.elementwise div %x, %values : (!map, !lanes) -> !map
  %1 = accel.elementwise add %0, %values : (!map, !lanes) -> !map
  return %1 : !map
}

// CHECK-LABEL: func.func @offset_that_varies_by_pixel
// CHECK: accel.elementwise add
func.func @offset_that_varies_by_pixel(%x: !map, %w: !filters) -> !map {
  %offset = arith.constant dense<[[[[1.0, 1.0], [2.0, 2.0]]]]> : tensor<1x1x2x2xf32>
  %0 = accel.grouped_conv %x, %w : (!map, !filters) -> !map
  %1 = accel.elementwise add %0, %offset : (!map, tensor<1x1x2x2xf32>) -> !map
  return %1 : !map
}

// CHECK-LABEL: func.func @mean
// CHECK-NEXT: accel.pool average %arg0 {kernel = array<i64: 2, 2>}
// CHECK-NEXT: return
func.func @mean(%x: !map) -> !lanes {
  %quarter = arith.constant dense<0.25> : !lanes
  %0 = accel.pool sum %x {kernel = array<i64: 2, 1>} : (!map) -> tensor<1x1x2x2xf32>
  %1 = accel.pool sum %0 {kernel = array<i64: 1, 2>} : (tensor<1x1x2x2xf32>) -> !lanes
  %2 = accel.elementwise mul %1, %quarter : (!lanes, !lanes) -> !lanes
  return %2 : !lanes
}

// CHECK-LABEL: func.func @divisor_that_counts_the_padding
// CHECK: accel.pool sum %arg0 {kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>}
// CHECK-NEXT: accel.elementwise div
func.func @divisor_that_counts_the_padding(%x: !map) -> !map {
  %nine = arith.constant dense<9.0> : !lanes
  %0 = accel.pixel_map %x images [0] lines [1 x pad, 0, 1, 1 x pad] columns [1 x pad, 0, 1, 1 x pad]
      : (!map) -> tensor<1x4x4x2xf32>
  %1 = accel.pool sum %0 {kernel = array<i64: 3, 3>} : (tensor<1x4x4x2xf32>) -> !map
  %2 = accel.elementwise div %1, %nine : (!map, !lanes) -> !map
  return %2 : !map
}

// CHECK-LABEL: func.func @sums_narrow_before_they_move
// CHECK: %[[SUMS:.+]] = accel.grouped_conv
// CHECK-NEXT: %[[NARROW:.+]] = accel.rescale %[[SUMS]]
// CHECK-NEXT: accel.pixel_map %[[NARROW]]
func.func @sums_narrow_before_they_move(%x: tensor<1x1x2x1xi8>, %w: tensor<1x1x1x1xi8>, %m: tensor<1xi32>, %s: tensor<1xi8>) -> tensor<1x1x2x1xi8> {
  %0 = accel.grouped_conv %x, %w : (tensor<1x1x2x1xi8>, tensor<1x1x1x1xi8>) -> tensor<1x1x2x1xi32>
  %1 = accel.pixel_map %0 images [0] lines [0] columns [1, 0] : (tensor<1x1x2x1xi32>) -> tensor<1x1x2x1xi32>
  %2 = accel.rescale %1, %m, %s : (tensor<1x1x2x1xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x2x1xi8>
  return %2 : tensor<1x1x2x1xi8>
}
