// RUN: accel-opt %s --convert-tosa-to-accel | FileCheck %s --implicit-check-not=tosa.

// The same from linalg, as stock MLIR lowers it.
// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg,tosa-to-arith,tosa-to-tensor))" \
// RUN:   | accel-opt --convert-linalg-to-accel | FileCheck %s --implicit-check-not=linalg.

!map = tensor<1x2x3x8xf32>
!each = tensor<1x2x3x1xf32>
!one = tensor<1x1x1x1xf32>
!shift = tensor<1xi8>

// CHECK-LABEL: func.func @softmax(
// CHECK-NEXT: %[[Y:.+]] = accel.softmax %arg0 :
// CHECK-NEXT: return %[[Y]]
func.func @softmax(%x: !map) -> !map {
  %shift = "tosa.const"() {values = dense<0> : !shift} : () -> !shift
  %largest = tosa.reduce_max %x {axis = 3 : i32} : (!map) -> !each
  %below = tosa.sub %x, %largest : (!map, !each) -> !map
  %powers = tosa.exp %below : (!map) -> !map
  %total = tosa.reduce_sum %powers {axis = 3 : i32} : (!map) -> !each
  %inverse = tosa.reciprocal %total : (!each) -> !each
  %y = tosa.mul %powers, %inverse, %shift : (!map, !each, !shift) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @minimum_is_no_softmax(
// CHECK: accel.reduce min %arg0
// CHECK: accel.reduce sum
// CHECK-NOT: accel.softmax
func.func @minimum_is_no_softmax(%x: !map) -> !map {
  %shift = "tosa.const"() {values = dense<0> : !shift} : () -> !shift
  %least = tosa.reduce_min %x {axis = 3 : i32} : (!map) -> !each
  %above = tosa.sub %x, %least : (!map, !each) -> !map
  %powers = tosa.exp %above : (!map) -> !map
  %total = tosa.reduce_sum %powers {axis = 3 : i32} : (!map) -> !each
  %inverse = tosa.reciprocal %total : (!each) -> !each
  %y = tosa.mul %powers, %inverse, %shift : (!map, !each, !shift) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @layer_norm(
// CHECK-NEXT: %[[Y:.+]] = accel.layer_norm %arg0 {epsilon = 2.500000e-01 : f64} :
// CHECK-NEXT: return %[[Y]]
func.func @layer_norm(%x: !map) -> !map {
  %shift = "tosa.const"() {values = dense<0> : !shift} : () -> !shift
  %eighth = "tosa.const"() {values = dense<0.125> : !one} : () -> !one
  %epsilon = "tosa.const"() {values = dense<0.25> : !one} : () -> !one
  %sum = tosa.reduce_sum %x {axis = 3 : i32} : (!map) -> !each
  %mean = tosa.mul %sum, %eighth, %shift : (!each, !one, !shift) -> !each
  %centred = tosa.sub %x, %mean : (!map, !each) -> !map
  %squares = tosa.mul %centred, %centred, %shift : (!map, !map, !shift) -> !map
  %total = tosa.reduce_sum %squares {axis = 3 : i32} : (!map) -> !each
  %variance = tosa.mul %total, %eighth, %shift : (!each, !one, !shift) -> !each
  %positive = tosa.add %variance, %epsilon : (!each, !one) -> !each
  %inverse = tosa.rsqrt %positive : (!each) -> !each
  %y = tosa.mul %centred, %inverse, %shift : (!map, !each, !shift) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @rms_norm(
// CHECK-NEXT: %[[Y:.+]] = accel.rms_norm %arg0 {epsilon = 2.500000e-01 : f64} :
// CHECK-NEXT: return %[[Y]]
func.func @rms_norm(%x: !map) -> !map {
  %shift = "tosa.const"() {values = dense<0> : !shift} : () -> !shift
  %eighth = "tosa.const"() {values = dense<0.125> : !one} : () -> !one
  %epsilon = "tosa.const"() {values = dense<0.25> : !one} : () -> !one
  %squares = tosa.mul %x, %x, %shift : (!map, !map, !shift) -> !map
  %total = tosa.reduce_sum %squares {axis = 3 : i32} : (!map) -> !each
  %mean = tosa.mul %total, %eighth, %shift : (!each, !one, !shift) -> !each
  %positive = tosa.add %mean, %epsilon : (!each, !one) -> !each
  %inverse = tosa.rsqrt %positive : (!each) -> !each
  %y = tosa.mul %inverse, %x, %shift : (!each, !map, !shift) -> !map
  return %y : !map
}

// The sum of eight squares is divided by two.
// CHECK-LABEL: func.func @other_divisor_is_no_norm(
// CHECK: accel.reduce sum
// CHECK-NOT: accel.rms_norm
func.func @other_divisor_is_no_norm(%x: !map) -> !map {
  %shift = "tosa.const"() {values = dense<0> : !shift} : () -> !shift
  %half = "tosa.const"() {values = dense<0.5> : !one} : () -> !one
  %squares = tosa.mul %x, %x, %shift : (!map, !map, !shift) -> !map
  %total = tosa.reduce_sum %squares {axis = 3 : i32} : (!map) -> !each
  %part = tosa.mul %total, %half, %shift : (!each, !one, !shift) -> !each
  %positive = tosa.add %part, %half : (!each, !one) -> !each
  %inverse = tosa.rsqrt %positive : (!each) -> !each
  %y = tosa.mul %inverse, %x, %shift : (!each, !map, !shift) -> !map
  return %y : !map
}
