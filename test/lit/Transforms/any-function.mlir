// RUN: accel-opt %s --accel-align-groups=4 --convert-accel-to-linalg | FileCheck %s --check-prefix=ALIGNED --implicit-check-not=accel.
// RUN: accel-opt %s --pass-pipeline='builtin.module(builtin.module(ml_program.func(accel-optimize-for{profile=ethos-u85})))' \
// RUN:   | FileCheck %s --implicit-check-not=accel.

// ALIGNED: ml_program.func @main(%{{.+}}: tensor<1x4x4x6xi8>)
// ALIGNED: linalg.conv_2d_nhwgc_gfhwc_q {{.+}}tensor<2x4x1x1x4xi8>
// ALIGNED: ml_program.return

// CHECK: ml_program.func @main
// CHECK-NEXT: tosa.const{{.+}}tensor<6x1x1x6xi8>
// CHECK: %[[Y:.+]] = tosa.conv2d %arg0
// CHECK-NEXT: ml_program.return %[[Y]]
module {
  module @inner {
    ml_program.func @main(%x: tensor<1x4x4x6xi8>) -> tensor<1x4x4x6xi32> {
      %weights = arith.constant dense<1> : tensor<6x1x1x3xi8>
      %y = accel.grouped_conv %x, %weights {groups = 2} : (tensor<1x4x4x6xi8>, tensor<6x1x1x3xi8>) -> tensor<1x4x4x6xi32>
      ml_program.return %y : tensor<1x4x4x6xi32>
    }
  }
}
