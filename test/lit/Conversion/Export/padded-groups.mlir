// RUN: accel-opt %s --convert-accel-to-linalg | FileCheck %s --check-prefix=LINALG --implicit-check-not=accel.
// RUN: accel-opt %s --convert-accel-to-tosa --tosa-validate | FileCheck %s --check-prefix=TOSA --implicit-check-not=accel.

// Two groups of one channel, each padded to two. Inserted weights hold the zero point, 9, and the
// filler's shift is a legal one.

// LINALG: arith.constant dense<{{\[+}}1, 9{{[][, ]+}}9, 9{{[][, ]+}}2, 9{{[][, ]+}}9, 9{{]+}}> : tensor<2x2x1x1x2xi8>
// LINALG: linalg.conv_2d_nhwgc_gfhwc_q
// LINALG-SAME: tensor<1x4x4x2x2xi8>, tensor<2x2x1x1x2xi8>, i32, i32
// LINALG: arith.constant dense<[30, 62, 31, 62]>

// TOSA: tosa.slice %arg0
// TOSA: dense<{{\[+}}1, 9{{[][, ]+}}9, 9{{]+}}> : tensor<2x1x1x2xi8>
// TOSA: tosa.conv2d
// TOSA: dense<[30, 62]>
// TOSA: %[[A:.+]] = tosa.rescale
// TOSA: tosa.slice %arg0
// TOSA: dense<{{\[+}}2, 9{{[][, ]+}}9, 9{{]+}}> : tensor<2x1x1x2xi8>
// TOSA: tosa.conv2d
// TOSA: dense<[31, 62]>
// TOSA: %[[B:.+]] = tosa.rescale
// TOSA: tosa.concat %[[A]], %[[B]] {axis = 3 : i32}
func.func @main(%x: tensor<1x4x4x4xi8>) -> tensor<1x4x4x4xi8> {
  %trained = arith.constant dense<[[[[1]]], [[[2]]]]> : tensor<2x1x1x1xi8>
  %weights = accel.arrange_weights %trained outputs [0, 1 x filler, 1, 1 x filler]
      inputs [0, 1 x filler, 1, 1 x filler] {groups = 2, inserted = 9}
      : (tensor<2x1x1x1xi8>) -> tensor<4x1x1x2xi8>
  %sums = accel.grouped_conv %x, %weights {groups = 2, weight_zp = 9}
      : (tensor<1x4x4x4xi8>, tensor<4x1x1x2xi8>) -> tensor<1x4x4x4xi32>
  %multipliers = arith.constant dense<1073741824> : tensor<4xi32>
  %live = arith.constant dense<[30, 31]> : tensor<2xi8>
  %shifts = accel.channel_map %live [0, 1 x filler, 1, 1 x filler] : (tensor<2xi8>) -> tensor<4xi8>
  %y = accel.rescale %sums, %multipliers, %shifts
      : (tensor<1x4x4x4xi32>, tensor<4xi32>, tensor<4xi8>) -> tensor<1x4x4x4xi8>
  return %y : tensor<1x4x4x4xi8>
}
