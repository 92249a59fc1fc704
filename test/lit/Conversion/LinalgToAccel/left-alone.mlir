// RUN: accel-opt %s --convert-linalg-to-accel | FileCheck %s --implicit-check-not=accel.

#all = affine_map<(i, j) -> (i, j)>
#rows = affine_map<(i, j) -> (i)>

// CHECK-LABEL: func.func @conv_in_three_dimensions
// CHECK-NEXT: linalg.conv_3d
func.func @conv_in_three_dimensions(%x: tensor<4x4x4xf32>, %w: tensor<2x2x2xf32>, %init: tensor<3x3x3xf32>)
    -> tensor<3x3x3xf32> {
  %y = linalg.conv_3d ins(%x, %w : tensor<4x4x4xf32>, tensor<2x2x2xf32>)
      outs(%init : tensor<3x3x3xf32>) -> tensor<3x3x3xf32>
  return %y : tensor<3x3x3xf32>
}

// CHECK-LABEL: func.func @body_with_one_op_that_the_machine_lacks
// CHECK: arith.addf
// CHECK-NEXT: math.atan
func.func @body_with_one_op_that_the_machine_lacks(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = linalg.map ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) (%a: f32, %unused: f32) {
    %twice = arith.addf %a, %a : f32
    %r = math.atan %twice : f32
    linalg.yield %r : f32
  }
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func.func @tensor_op_that_the_machine_lacks
// CHECK-NEXT: %[[Y:.+]] = math.atan %arg0 : tensor<4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @tensor_op_that_the_machine_lacks(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = math.atan %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
