// RUN: accel-opt %s --convert-linalg-to-accel | FileCheck %s --implicit-check-not=linalg.

#all = affine_map<(n, c, h, w) -> (n, c, h, w)>

// The pad, the bias and the split into groups all end up in the conv, which works on NHWC.
// CHECK-LABEL: func.func @grouped_nchw_conv
// CHECK: %[[X:.+]] = accel.relayout %arg0 {{.*}} -> tensor<1x4x4x6xf32>
// CHECK: %[[Y:.+]] = accel.grouped_conv %[[X]], %{{.+}}, %{{.+}} {groups = 2 : i64, layer = "mix", pad = array<i64: 1, 1, 1, 1>}
// CHECK-SAME: tensor<4x3x3x3xf32>, tensor<4xf32>) -> tensor<1x4x4x4xf32>
// CHECK-NEXT: accel.relayout %[[Y]]
// CHECK-NEXT: return
func.func @grouped_nchw_conv(%x: tensor<1x6x4x4xf32>, %w: tensor<2x2x3x3x3xf32>) -> tensor<1x2x2x4x4xf32> {
  %zero = arith.constant 0.0 : f32
  %bias = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %padded = tensor.pad %x low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<1x6x4x4xf32> to tensor<1x6x6x6xf32>
  %groups = tensor.expand_shape %padded [[0], [1, 2], [3], [4]] output_shape [1, 2, 3, 6, 6]
      : tensor<1x6x6x6xf32> into tensor<1x2x3x6x6xf32>
  %empty = tensor.empty() : tensor<1x2x2x4x4xf32>
  %init = linalg.broadcast ins(%bias : tensor<2x2xf32>) outs(%empty : tensor<1x2x2x4x4xf32>)
      dimensions = [0, 3, 4]
  %y = linalg.conv_2d_ngchw_gfchw {layer = "mix"}
      ins(%groups, %w : tensor<1x2x3x6x6xf32>, tensor<2x2x3x3x3xf32>)
      outs(%init : tensor<1x2x2x4x4xf32>) -> tensor<1x2x2x4x4xf32>
  return %y : tensor<1x2x2x4x4xf32>
}

// CHECK-LABEL: func.func @relu_as_a_select
// CHECK-NEXT: accel.clamp %arg0 {high = 0x7FF0000000000000 : f64, low = 0.000000e+00 : f64}
// CHECK-NEXT: return
func.func @relu_as_a_select(%x: tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32> {
  %zero = arith.constant 0.0 : f32
  %y = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      outs(%x : tensor<1x2x3x4xf32>) {
  ^bb0(%a: f32):
    %keep = arith.cmpf ugt, %a, %zero : f32
    %r = arith.select %keep, %a, %zero : f32
    linalg.yield %r : f32
  } -> tensor<1x2x3x4xf32>
  return %y : tensor<1x2x3x4xf32>
}

// CHECK-LABEL: func.func @insertions_are_one_concat
// CHECK-NEXT: accel.channel_map %arg1, %arg0 [0 to 11]
// CHECK-NEXT: return
func.func @insertions_are_one_concat(%a: tensor<1x2x2x5xi8>, %b: tensor<1x2x2x7xi8>) -> tensor<1x2x2x12xi8> {
  %0 = tensor.empty() : tensor<1x2x2x12xi8>
  %1 = tensor.insert_slice %a into %0[0, 0, 0, 7] [1, 2, 2, 5] [1, 1, 1, 1]
      : tensor<1x2x2x5xi8> into tensor<1x2x2x12xi8>
  %2 = tensor.insert_slice %b into %1[0, 0, 0, 0] [1, 2, 2, 7] [1, 1, 1, 1]
      : tensor<1x2x2x7xi8> into tensor<1x2x2x12xi8>
  return %2 : tensor<1x2x2x12xi8>
}
