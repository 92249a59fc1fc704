// RUN: mlir-opt %s --load-dialect-plugin=%{build}/lib/libAccelPlugin.so \
// RUN:   --load-pass-plugin=%{build}/lib/libAccelPlugin.so --allow-unregistered-dialect \
// RUN:   --pass-pipeline='builtin.module(func.func(accel-align-groups{alignment=8}))' | FileCheck %s

// The foreign op keeps the source's layout, and the dynamic one is left as it is.
// CHECK-LABEL: func.func @main(%arg0: tensor<1x4x4x6xf32>, %arg1: tensor<?xf32>)
// CHECK: accel.grouped_conv {{.+}} {groups = 2 : i64, their.note} : (tensor<1x4x4x16xf32>, tensor<16x1x1x8xf32>)
// CHECK: "their.op"(%{{.+}}) : (tensor<1x4x4x6xf32>)
// CHECK: tosa.tanh %arg1
func.func @main(%x: tensor<1x4x4x6xf32>, %any: tensor<?xf32>) -> tensor<?xf32> {
  %w = arith.constant dense<1.0> : tensor<6x1x1x3xf32>
  %y = accel.grouped_conv %x, %w {groups = 2, their.note}
      : (tensor<1x4x4x6xf32>, tensor<6x1x1x3xf32>) -> tensor<1x4x4x6xf32>
  "their.op"(%y) : (tensor<1x4x4x6xf32>) -> ()
  %z = tosa.tanh %any : (tensor<?xf32>) -> tensor<?xf32>
  return %z : tensor<?xf32>
}
