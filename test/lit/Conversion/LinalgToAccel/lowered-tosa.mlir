// DEFINE: %{expand} = false
// DEFINE: %{check} = mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named, \
// DEFINE:   tosa-to-linalg, tosa-to-arith{include-apply-rescale=%{expand}}, tosa-to-tensor))' \
// DEFINE:   | accel-opt --convert-linalg-to-accel | FileCheck %s --implicit-check-not=linalg.
// RUN: %{check}
// REDEFINE: %{expand} = true
// RUN: %{check}

// CHECK-LABEL: func.func @unsigned_rescale
// CHECK: accel.rescale %arg0, {{.*}} {double_round, input_unsigned, input_zp = 128 : i64, output_unsigned, output_zp = 3 : i64}
// CHECK-NEXT: return
func.func @unsigned_rescale(%x: tensor<1x2x2x2xi8>) -> tensor<1x2x2x2xi8> {
  %multiplier = "tosa.const"() {values = dense<[1073741824, 1500000000]> : tensor<2xi32>} : () -> tensor<2xi32>
  %shift = "tosa.const"() {values = dense<[30, 33]> : tensor<2xi8>} : () -> tensor<2xi8>
  %from = "tosa.const"() {values = dense<-128> : tensor<1xi8>} : () -> tensor<1xi8>
  %to = "tosa.const"() {values = dense<3> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.rescale %x, %multiplier, %shift, %from, %to {scale32 = true, rounding_mode = DOUBLE_ROUND,
      per_channel = true, input_unsigned = true, output_unsigned = true}
      : (tensor<1x2x2x2xi8>, tensor<2xi32>, tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x2xi8>
  return %y : tensor<1x2x2x2xi8>
}

// CHECK-LABEL: func.func @padded_average
// CHECK-NEXT: accel.pool average %arg0 {input_zp = -7 : i64, kernel = array<i64: 3, 3>, output_zp = 4 : i64, pad = array<i64: 1, 1, 0, 1>}
// CHECK-NEXT: return
func.func @padded_average(%x: tensor<1x4x4x2xi8>) -> tensor<1x4x3x2xi8> {
  %from = "tosa.const"() {values = dense<-7> : tensor<1xi8>} : () -> tensor<1xi8>
  %to = "tosa.const"() {values = dense<4> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.avg_pool2d %x, %from, %to {acc_type = i32, kernel = array<i64: 3, 3>, stride = array<i64: 1, 1>,
      pad = array<i64: 1, 1, 0, 1>} : (tensor<1x4x4x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x3x2xi8>
  return %y : tensor<1x4x3x2xi8>
}

// CHECK-LABEL: func.func @shifted_product
// CHECK-NEXT: accel.elementwise mul %arg0, %arg1 {shift = 9 : i64}
// CHECK-NEXT: return
func.func @shifted_product(%a: tensor<1x2x2x2xi32>, %b: tensor<1x2x2x2xi32>) -> tensor<1x2x2x2xi32> {
  %shift = "tosa.const"() {values = dense<9> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.mul %a, %b, %shift : (tensor<1x2x2x2xi32>, tensor<1x2x2x2xi32>, tensor<1xi8>) -> tensor<1x2x2x2xi32>
  return %y : tensor<1x2x2x2xi32>
}

// CHECK-LABEL: func.func @saturating_cast
// CHECK-NEXT: accel.elementwise cast %arg0
// CHECK-NEXT: return
func.func @saturating_cast(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xi8> {
  %y = tosa.cast %x : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xi8>
  return %y : tensor<1x2x2x2xi8>
}
