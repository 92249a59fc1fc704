// RUN: accel-opt %s --accel-choose-layouts=target=ref16 \
// RUN:   | FileCheck %s --implicit-check-not=accel.channel_map --implicit-check-not=accel.shift_matmul

!input = tensor<1x8x8x16xf32>

// 14 tiles beside one another beat 16 padded ones.
// CHECK-LABEL: @groups_of_24_stay_unpadded
// CHECK-NEXT: outputs [0 to 95] inputs [0 to 95]
func.func @groups_of_24_stay_unpadded(%x: tensor<1x8x8x96xf32>, %w: tensor<96x1x1x24xf32>) -> tensor<1x8x8x96xf32> {
  %y = accel.grouped_conv %x, %w {groups = 4} : (tensor<1x8x8x96xf32>, tensor<96x1x1x24xf32>) -> tensor<1x8x8x96xf32>
  return %y : tensor<1x8x8x96xf32>
}

// 3 padded tiles beat 7, and take no more rows.
// CHECK-LABEL: @groups_of_14_are_padded
// CHECK: accel.channel_map %arg0 [0 to 13, 2 x filler, 14 to 27, 2 x filler, 28 to 41, 2 x filler]
// CHECK: accel.grouped_conv {{.*}} {groups = 3 : i64} {{.*}} -> tensor<1x8x8x48xf32>
// CHECK: accel.channel_map
func.func @groups_of_14_are_padded(%x: tensor<1x8x8x42xf32>, %w: tensor<42x1x1x14xf32>) -> tensor<1x8x8x42xf32> {
  %y = accel.grouped_conv %x, %w {groups = 3} : (tensor<1x8x8x42xf32>, tensor<42x1x1x14xf32>) -> tensor<1x8x8x42xf32>
  return %y : tensor<1x8x8x42xf32>
}

// The conv reads each operand's row where it is, and the same row twice: weights are never added.
// CHECK-LABEL: @concat_with_itself
// CHECK: %[[A:.+]] = accel.grouped_conv %arg0, %arg1
// CHECK: accel.channel_map %[[A]] [0 to 9, 6 x filler, 0 to 9]
// CHECK: inputs [0 to 9, 6 x filler, 10 to 19]
func.func @concat_with_itself(%x: !input, %u: tensor<10x1x1x16xf32>, %w: tensor<16x1x1x20xf32>) -> !input {
  %a = accel.grouped_conv %x, %u : (!input, tensor<10x1x1x16xf32>) -> tensor<1x8x8x10xf32>
  %b = accel.channel_map %a, %a [0 to 19] : (tensor<1x8x8x10xf32>, tensor<1x8x8x10xf32>) -> tensor<1x8x8x20xf32>
  %y = accel.grouped_conv %b, %w : (tensor<1x8x8x20xf32>, tensor<16x1x1x20xf32>) -> !input
  return %y : !input
}

// CHECK-LABEL: @sliced_off_channels_are_not_computed
// CHECK-NEXT: outputs [13 to 19] inputs [0 to 15]
// CHECK-NEXT: %[[A:.+]] = accel.grouped_conv
// CHECK-NEXT: accel.grouped_conv %[[A]], %arg2
func.func @sliced_off_channels_are_not_computed(%x: !input, %u: tensor<32x1x1x16xf32>, %w: tensor<16x1x1x7xf32>) -> !input {
  %a = accel.grouped_conv %x, %u : (!input, tensor<32x1x1x16xf32>) -> tensor<1x8x8x32xf32>
  %b = accel.channel_map %a [13 to 19] : (tensor<1x8x8x32xf32>) -> tensor<1x8x8x7xf32>
  %y = accel.grouped_conv %b, %w : (tensor<1x8x8x7xf32>, tensor<16x1x1x7xf32>) -> !input
  return %y : !input
}

// The rescale moves ahead of the concat, where it fuses with each conv.
// CHECK-LABEL: @no_map_of_wide_sums
// CHECK: accel.channel_map %arg2 [0 to 15]
// CHECK: accel.channel_map %arg3 [0 to 15]
// CHECK: %[[A:.+]] = accel.rescale
// CHECK: accel.channel_map %arg2 [16 to 31]
// CHECK: accel.channel_map %arg3 [16 to 31]
// CHECK: %[[B:.+]] = accel.rescale
// CHECK: accel.channel_map %[[A]], %[[B]] [0 to 31] {{.*}} -> tensor<1x8x8x32xi8>
func.func @no_map_of_wide_sums(%x: tensor<1x8x8x16xi8>, %w: tensor<16x1x1x16xi8>, %m: tensor<32xi32>,
                               %s: tensor<32xi8>) -> tensor<1x8x8x32xi8> {
  %a = accel.grouped_conv %x, %w : (tensor<1x8x8x16xi8>, tensor<16x1x1x16xi8>) -> tensor<1x8x8x16xi32>
  %b = accel.grouped_conv %x, %w {input_zp = 1} : (tensor<1x8x8x16xi8>, tensor<16x1x1x16xi8>) -> tensor<1x8x8x16xi32>
  %c = accel.channel_map %a, %b [0 to 31] : (tensor<1x8x8x16xi32>, tensor<1x8x8x16xi32>) -> tensor<1x8x8x32xi32>
  %y = accel.rescale %c, %m, %s : (tensor<1x8x8x32xi32>, tensor<32xi32>, tensor<32xi8>) -> tensor<1x8x8x32xi8>
  return %y : tensor<1x8x8x32xi8>
}

// Each channel would have to be in its neighbour's lane as well as in its own.
// CHECK-LABEL: @a_shift_that_no_layout_avoids
// CHECK: accel.shift_matmul %{{.+}} [15, 0 to 14] {accel.layer = 7 : i64}
func.func @a_shift_that_no_layout_avoids(%x: !input, %w: tensor<16x1x1x16xf32>) -> !input {
  %a = accel.grouped_conv %x, %w : (!input, tensor<16x1x1x16xf32>) -> !input
  %b = accel.cyclic_shuffle %a by 1 {accel.layer = 7} : !input
  %y = accel.elementwise add %a, %b : (!input, !input) -> !input
  return %y : !input
}

// CHECK-LABEL: @computed_weights_keep_their_lanes
// CHECK-NEXT: %[[W:.+]] = accel.activation
// CHECK-NEXT: accel.grouped_conv %arg0, %[[W]] {groups = 3 : i64}
func.func @computed_weights_keep_their_lanes(%x: tensor<1x8x8x42xf32>, %v: tensor<42x1x1x14xf32>) -> tensor<1x8x8x42xf32> {
  %w = accel.activation tanh %v : tensor<42x1x1x14xf32>
  %y = accel.grouped_conv %x, %w {groups = 3} : (tensor<1x8x8x42xf32>, tensor<42x1x1x14xf32>) -> tensor<1x8x8x42xf32>
  return %y : tensor<1x8x8x42xf32>
}

// CHECK-LABEL: @patches_of_an_image
// CHECK-NEXT: %[[P:.+]] = accel.unroll_patches %arg0 {{.*}}pad_value = -5.0{{.*}} -> tensor<1x4x4x27xi8>
// CHECK-NEXT: %[[W:.+]] = accel.relayout %arg1 : (tensor<16x3x3x3xi8>) -> tensor<16x1x1x27xi8>
// CHECK-NEXT: accel.grouped_conv %[[P]], %[[W]] {input_zp = -5 : i64}
func.func @patches_of_an_image(%x: tensor<1x8x8x3xi8>, %w: tensor<16x3x3x3xi8>) -> tensor<1x4x4x16xi32> {
  %y = accel.grouped_conv %x, %w {input_zp = -5, pad = array<i64: 1, 0, 1, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x8x8x3xi8>, tensor<16x3x3x3xi8>) -> tensor<1x4x4x16xi32>
  return %y : tensor<1x4x4x16xi32>
}

// Four tiles fewer do not pay for seven times the input.
// CHECK-LABEL: @patches_too_large
// CHECK-NEXT: accel.grouped_conv %arg0, %arg1
func.func @patches_too_large(%x: tensor<1x8x8x24xi8>, %w: tensor<16x3x3x24xi8>) -> tensor<1x8x8x16xi32> {
  %y = accel.grouped_conv %x, %w {pad = array<i64: 1, 1, 1, 1>}
      : (tensor<1x8x8x24xi8>, tensor<16x3x3x24xi8>) -> tensor<1x8x8x16xi32>
  return %y : tensor<1x8x8x16xi32>
}
