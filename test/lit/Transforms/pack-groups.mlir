// RUN: accel-opt %s --accel-pack-groups=16 | FileCheck %s --check-prefixes=CHECK,WIDE
// Packing takes back the filler that aligning gave to narrow groups.
// RUN: accel-opt %s --accel-align-groups=16 --accel-pack-groups=16 | FileCheck %s

// CHECK-LABEL: @four_to_a_tile
// CHECK-NEXT: outputs [0 to 31] inputs [0 to 31] {groups = 8 : i64} : (tensor<32x1x1x4xf32>) -> tensor<32x1x1x16xf32>
// CHECK-NEXT: accel.grouped_conv %arg0, %{{.+}} {groups = 2 : i64}
// CHECK-NEXT: return
func.func @four_to_a_tile(%x: tensor<1x4x4x32xf32>, %w: tensor<32x1x1x4xf32>) -> tensor<1x4x4x32xf32> {
  %y = accel.grouped_conv %x, %w {groups = 8} : (tensor<1x4x4x32xf32>, tensor<32x1x1x4xf32>) -> tensor<1x4x4x32xf32>
  return %y : tensor<1x4x4x32xf32>
}

// The wider side decides: three groups of 5 outputs fit a row, and the last row has one.
// CHECK-LABEL: @filler_goes_into_the_neighbours
// CHECK-NOT: accel.channel_map
// CHECK: outputs [0 to 8, 7 x filler, 9 to 11, 13 x filler] inputs [0 to 7]
// CHECK: outputs [0 to 14, 1 x filler, 15 to 19, 11 x filler] inputs [0 to 8, 7 x filler, 9 to 11, 13 x filler]
// CHECK-NEXT: accel.grouped_conv {{.*}} {groups = 2 : i64}
// CHECK-NEXT: outputs [0 to 7] inputs [0 to 14, 1 x filler, 15 to 19, 11 x filler]
func.func @filler_goes_into_the_neighbours(%x: tensor<1x4x4x8xf32>, %u: tensor<12x1x1x8xf32>, %v: tensor<20x1x1x3xf32>,
                                           %w: tensor<8x1x1x20xf32>) -> tensor<1x4x4x8xf32> {
  %a = accel.grouped_conv %x, %u : (tensor<1x4x4x8xf32>, tensor<12x1x1x8xf32>) -> tensor<1x4x4x12xf32>
  %b = accel.grouped_conv %a, %v {groups = 4} : (tensor<1x4x4x12xf32>, tensor<20x1x1x3xf32>) -> tensor<1x4x4x20xf32>
  %c = accel.grouped_conv %b, %w : (tensor<1x4x4x20xf32>, tensor<8x1x1x20xf32>) -> tensor<1x4x4x8xf32>
  return %c : tensor<1x4x4x8xf32>
}

// CHECK-LABEL: @too_wide_to_share
// WIDE-NEXT: accel.grouped_conv %arg0, %arg1 {groups = 4 : i64}
// WIDE-NEXT: return
func.func @too_wide_to_share(%x: tensor<1x4x4x36xf32>, %w: tensor<36x1x1x9xf32>) -> tensor<1x4x4x36xf32> {
  %y = accel.grouped_conv %x, %w {groups = 4} : (tensor<1x4x4x36xf32>, tensor<36x1x1x9xf32>) -> tensor<1x4x4x36xf32>
  return %y : tensor<1x4x4x36xf32>
}
