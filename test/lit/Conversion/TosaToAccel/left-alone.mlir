// RUN: accel-opt %s --convert-tosa-to-accel --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @foreign_op
// CHECK-SAME: tensor<2x3xf32> {my.name = "x"}
// CHECK: accel.elementwise abs {{.*}} {my.tag = 7 : i64} {{.*}} loc("first")
// CHECK-NEXT: %[[BACK:.+]] = accel.relayout {{.*}} -> tensor<2x3xf32>
// CHECK-NEXT: "my.op"(%[[BACK]]) : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK: accel.elementwise exp {{.*}} loc("second")
func.func @foreign_op(%x: tensor<2x3xf32> {my.name = "x"}) -> tensor<2x3xf32> {
  %0 = tosa.abs %x {my.tag = 7} : (tensor<2x3xf32>) -> tensor<2x3xf32> loc("first")
  %1 = "my.op"(%0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = tosa.exp %1 : (tensor<2x3xf32>) -> tensor<2x3xf32> loc("second")
  return %2 : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @dynamic_shape
// CHECK-NEXT: tosa.abs %arg0
func.func @dynamic_shape(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = tosa.abs %x : (tensor<?x3xf32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// CHECK-LABEL: func.func @slice_outside_its_input
// CHECK: tosa.slice %arg0
func.func @slice_outside_its_input(%x: tensor<4xf32>) -> tensor<3xf32> {
  %start = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<3> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.slice %x, %start, %size : (tensor<4xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: func.func @elided_constants_are_not_folded
// CHECK-NEXT: arith.constant dense_resource<__elided__>
// CHECK-NEXT: accel.elementwise rsqrt
func.func @elided_constants_are_not_folded() -> tensor<1x1x1x8xf32> {
  %0 = "tosa.const"() <{values = dense_resource<__elided__> : tensor<1x1x1x8xf32>}> : () -> tensor<1x1x1x8xf32>
  %1 = tosa.rsqrt %0 : (tensor<1x1x1x8xf32>) -> tensor<1x1x1x8xf32>
  return %1 : tensor<1x1x1x8xf32>
}

// CHECK-LABEL: func.func @f64_stays
// CHECK-NEXT: tosa.cast
// CHECK-NEXT: tosa.reduce_sum
func.func @f64_stays(%x: tensor<2x10xf32>) -> tensor<2x1xf32> {
  %0 = tosa.cast %x : (tensor<2x10xf32>) -> tensor<2x10xf64>
  %1 = tosa.reduce_sum %0 {axis = 1 : i32} : (tensor<2x10xf64>) -> tensor<2x1xf64>
  %2 = tosa.cast %1 : (tensor<2x1xf64>) -> tensor<2x1xf32>
  return %2 : tensor<2x1xf32>
}

// CHECK-LABEL: func.func @so_does_a_variance
// CHECK: tosa.sub {{.*}} -> tensor<2x10xf64>
func.func @so_does_a_variance(%x: tensor<2x10xf32>) -> tensor<2x1xf32> {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %tenth = "tosa.const"() <{values = dense<0.1> : tensor<1x1xf64>}> : () -> tensor<1x1xf64>
  %0 = tosa.cast %x : (tensor<2x10xf32>) -> tensor<2x10xf64>
  %1 = tosa.reduce_sum %0 {axis = 1 : i32} : (tensor<2x10xf64>) -> tensor<2x1xf64>
  %2 = tosa.mul %1, %tenth, %shift : (tensor<2x1xf64>, tensor<1x1xf64>, tensor<1xi8>) -> tensor<2x1xf64>
  %3 = tosa.sub %0, %2 : (tensor<2x10xf64>, tensor<2x1xf64>) -> tensor<2x10xf64>
  %4 = tosa.mul %3, %3, %shift : (tensor<2x10xf64>, tensor<2x10xf64>, tensor<1xi8>) -> tensor<2x10xf64>
  %5 = tosa.reduce_sum %4 {axis = 1 : i32} : (tensor<2x10xf64>) -> tensor<2x1xf64>
  %6 = tosa.cast %5 : (tensor<2x1xf64>) -> tensor<2x1xf32>
  return %6 : tensor<2x1xf32>
}
