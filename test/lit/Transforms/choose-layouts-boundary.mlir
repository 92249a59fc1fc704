// RUN: accel-opt %s --accel-choose-layouts=target=ref16 | FileCheck %s --check-prefixes=CHECK,FAST
// RUN: accel-opt %s --accel-choose-layouts=target=edge16 | FileCheck %s --check-prefixes=CHECK,SLOW

// The host joins outputs, unless DRAM is so slow that shift matrices pay by storing fewer rows.
// CHECK-LABEL: @concat_of_outputs
// FAST: accel.channel_map %{{.+}}, %{{.+}} [0 to 11]
// SLOW: accel.shift_matmul %{{.+}}, %{{.+}} [0 to 11]
func.func @concat_of_outputs(%x: tensor<1x8x8x5xf32>, %y: tensor<1x8x8x7xf32>) -> tensor<1x8x8x12xf32> {
  %a = accel.activation tanh %x : tensor<1x8x8x5xf32>
  %b = accel.activation tanh %y : tensor<1x8x8x7xf32>
  %c = accel.channel_map %a, %b [0 to 11] : (tensor<1x8x8x5xf32>, tensor<1x8x8x7xf32>) -> tensor<1x8x8x12xf32>
  return %c : tensor<1x8x8x12xf32>
}

// The host puts an input's channels in the lanes where the machine can select them.
// CHECK-LABEL: @concat_with_an_input
// CHECK: %[[A:.+]] = accel.grouped_conv
// CHECK: %[[Y:.+]] = accel.channel_map %arg1 [5 x filler, 0 to 6, 4 x filler]
// CHECK: accel.channel_map %[[A]], %[[Y]] [0 to 4, 10 to 16]
func.func @concat_with_an_input(%x: tensor<1x8x8x16xf32>, %y: tensor<1x8x8x7xf32>, %u: tensor<5x1x1x16xf32>,
                                %w: tensor<16x1x1x12xf32>) -> tensor<1x8x8x16xf32> {
  %a = accel.grouped_conv %x, %u : (tensor<1x8x8x16xf32>, tensor<5x1x1x16xf32>) -> tensor<1x8x8x5xf32>
  %b = accel.channel_map %a, %y [0 to 11] : (tensor<1x8x8x5xf32>, tensor<1x8x8x7xf32>) -> tensor<1x8x8x12xf32>
  %c = accel.grouped_conv %b, %w : (tensor<1x8x8x12xf32>, tensor<16x1x1x12xf32>) -> tensor<1x8x8x16xf32>
  return %c : tensor<1x8x8x16xf32>
}
