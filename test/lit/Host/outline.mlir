// RUN: accel-opt %s --accel-outline-host --split-input-file --verify-diagnostics | FileCheck %s

// Ops that do not wait for the machine share a segment, which has its own constants.
// CHECK-LABEL: func.func @before_and_after
// CHECK-NEXT: %[[FIRST:.+]]:2 = accel.host %arg0, %arg1
// CHECK: math.atan
// CHECK-NEXT: math.atan
// CHECK-NEXT: accel.yield
// CHECK: %[[Y:.+]] = accel.elementwise add
// CHECK-NEXT: %[[LAST:.+]] = accel.host %[[Y]]
// CHECK: arith.constant dense<2.0
// CHECK-NEXT: math.atan2
// CHECK: return %[[LAST]]
!map = tensor<1x2x2x4xf32>
func.func @before_and_after(%a: !map, %b: !map) -> !map {
  %two = arith.constant dense<2.0> : !map
  // expected-remark @below {{2 ops (math.atan) will run on the host: the machine has no instruction}}
  %0 = math.atan %a : !map
  %1 = accel.clamp %0 {low = 0.0, high = 1.0} : !map
  %2 = math.atan %b : !map
  %3 = accel.elementwise add %1, %2 : (!map, !map) -> !map
  // expected-remark @below {{math.atan2 will run on the host}}
  %4 = math.atan2 %3, %two : !map
  return %4 : !map
}

// -----

// CHECK-LABEL: func.func @a_relayout_splits_no_segment
// CHECK-NEXT: accel.host
// CHECK: tosa.gather
// CHECK: tosa.reshape
// CHECK-NEXT: tosa.argmax
// CHECK-NEXT: accel.yield
func.func @a_relayout_splits_no_segment(%x: tensor<1x4x2xi8>, %i: tensor<1x3xi32>) -> tensor<1xi32> {
  // expected-remark @below {{tosa.gather will run on the host: the machine's addresses cannot depend on data}}
  %0 = tosa.gather %x, %i : (tensor<1x4x2xi8>, tensor<1x3xi32>) -> tensor<1x3x2xi8>
  %1 = accel.relayout %0 : (tensor<1x3x2xi8>) -> tensor<1x6xi8>
  // expected-remark @below {{tosa.argmax will run on the host: the machine cannot find the position}}
  %2 = tosa.argmax %1 {axis = 1 : i32} : (tensor<1x6xi8>) -> tensor<1xi32>
  return %2 : tensor<1xi32>
}

// -----

// No f64 tensor can pass between segments, so each computes its own.
// CHECK-LABEL: func.func @doubles_stay_inside
// CHECK-NEXT: accel.host
// CHECK: arith.extf
// CHECK: accel.clamp
// CHECK-NEXT: accel.host
// CHECK-COUNT-2: arith.extf
!map = tensor<1x1x1x4xf32>
!wide = tensor<1x1x1x4xf64>
func.func @doubles_stay_inside(%x: !map) -> !map {
  // expected-remark @below {{2 ops (arith.extf, arith.truncf) will run on the host: the machine has no 64-bit}}
  // expected-remark @below {{4 ops (arith.extf, arith.addf, arith.truncf) will run on the host}}
  %0 = arith.extf %x : !map to !wide
  %1 = arith.truncf %0 : !wide to !map
  %2 = accel.clamp %1 {low = 0.0, high = 1.0} : !map
  %3 = arith.extf %2 : !map to !wide
  %4 = arith.addf %0, %3 : !wide
  %5 = arith.truncf %4 : !wide to !map
  return %5 : !map
}
