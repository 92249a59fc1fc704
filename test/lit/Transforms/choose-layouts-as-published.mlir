// RUN: accel-opt %s --accel-choose-layouts=as-published \
// RUN:   | FileCheck %s --implicit-check-not=accel.channel_map --implicit-check-not=accel.shift_matmul

// The host adds and strips the filler.
// CHECK-LABEL: @every_group_is_padded
// CHECK: accel.channel_map %arg0
// CHECK: accel.grouped_conv {{.*}} {groups = 8 : i64} {{.*}} -> tensor<1x4x4x128xf32>
// CHECK: accel.channel_map
func.func @every_group_is_padded(%x: tensor<1x4x4x32xf32>, %w: tensor<32x1x1x4xf32>) -> tensor<1x4x4x32xf32> {
  %y = accel.grouped_conv %x, %w {groups = 8} : (tensor<1x4x4x32xf32>, tensor<32x1x1x4xf32>) -> tensor<1x4x4x32xf32>
  return %y : tensor<1x4x4x32xf32>
}

// CHECK-LABEL: @depthwise_is_not_padded
// CHECK-NEXT: accel.depthwise_conv %arg0, %arg1
func.func @depthwise_is_not_padded(%x: tensor<1x4x4x5xf32>, %w: tensor<1x1x5xf32>) -> tensor<1x4x4x5xf32> {
  %y = accel.depthwise_conv %x, %w : (tensor<1x4x4x5xf32>, tensor<1x1x5xf32>) -> tensor<1x4x4x5xf32>
  return %y : tensor<1x4x4x5xf32>
}

// The first row is the operand's own; only the second is made, even at the boundary.
// CHECK-LABEL: @unaligned_concat
// CHECK-NEXT: %[[ROW:.+]] = accel.shift_matmul %arg0, %arg1 [16 to 19]
// CHECK-NEXT: accel.channel_map %arg0, %[[ROW]] [0 to 15, 17 to 20]
func.func @unaligned_concat(%a: tensor<1x4x4x17xi8>, %b: tensor<1x4x4x3xi8>) -> tensor<1x4x4x20xi8> {
  %y = accel.channel_map %a, %b [0 to 19] : (tensor<1x4x4x17xi8>, tensor<1x4x4x3xi8>) -> tensor<1x4x4x20xi8>
  return %y : tensor<1x4x4x20xi8>
}

// CHECK-LABEL: @equal_rows_are_made_once
// CHECK-NEXT: %[[ROW:.+]] = accel.shift_matmul %arg0 [1 to 16]
// CHECK-NEXT: accel.channel_map %[[ROW]] [0 to 15, 0 to 15]
func.func @equal_rows_are_made_once(%x: tensor<1x4x4x17xi8>) -> tensor<1x4x4x32xi8> {
  %y = accel.channel_map %x [1 to 16, 1 to 16] : (tensor<1x4x4x17xi8>) -> tensor<1x4x4x32xi8>
  return %y : tensor<1x4x4x32xi8>
}

// CHECK-LABEL: @rotation_by_whole_rows
// CHECK-NEXT: accel.channel_map %arg0 [32 to 47, 0 to 31]
func.func @rotation_by_whole_rows(%x: tensor<1x4x4x48xi8>) -> tensor<1x4x4x48xi8> {
  %y = accel.cyclic_shuffle %x by 16 : tensor<1x4x4x48xi8>
  return %y : tensor<1x4x4x48xi8>
}
