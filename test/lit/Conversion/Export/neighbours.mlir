// RUN: accel-opt %s --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope --convert-accel-to-linalg \
// RUN:   | FileCheck %s --implicit-check-not=accel.
// RUN: accel-opt %s --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope --convert-accel-to-tosa \
// RUN:   | FileCheck %s --implicit-check-not=accel.

!map = tensor<1x4x4x8xi8>

// CHECK-LABEL: func.func @foreign_ops_stay
// CHECK-NEXT: %[[ONE:.+]] = arith.constant 1 : i32
// CHECK-NEXT: arith.addi %[[ONE]], %[[ONE]]
// CHECK-NEXT: "their.op"(%arg0)
// CHECK: {{concat .*}}their.note = "kept"{{.*}} loc("mix")
func.func @foreign_ops_stay(%x: !map) -> !map {
  %one = arith.constant 1 : i32
  %unused = arith.addi %one, %one : i32
  %0 = "their.op"(%x) : (!map) -> !map
  %1 = accel.cyclic_shuffle %0 by 3 {accel.core = 1, their.note = "kept"} : !map loc("mix")
  return %1 : !map
}

// CHECK-LABEL: func.func @transfers_vanish_and_host_ops_are_inlined
// CHECK-NEXT: %[[Y:.+]] = tosa.argmax %arg0
// CHECK-NEXT: return %[[Y]]
func.func @transfers_vanish_and_host_ops_are_inlined(%x: !map) -> tensor<1x4x4xi32> {
  %0 = accel.transfer %x from 1 to 0 : !map
  %1 = accel.host %0 : (!map) -> tensor<1x4x4xi32> {
  ^bb0(%y: !map):
    %best = tosa.argmax %y {axis = 3 : i32} : (!map) -> tensor<1x4x4xi32>
    accel.yield %best : tensor<1x4x4xi32>
  }
  return %1 : tensor<1x4x4xi32>
}

// CHECK-LABEL: func.func @a_foreign_op_gets_an_evaluated_constant
// CHECK-NEXT: %[[C:.+]] = {{.+}}dense<[2, 1]>
// CHECK-NEXT: "their.op"(%[[C]])
func.func @a_foreign_op_gets_an_evaluated_constant() {
  %0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %1 = accel.channel_map %0 [1, 0] : (tensor<2xi32>) -> tensor<2xi32>
  "their.op"(%1) : (tensor<2xi32>) -> ()
  return
}
