// RUN: accel-opt %s --accel-fuse | FileCheck %s
// A second run changes nothing, and an import gives the ops back.
// RUN: accel-opt %s --accel-fuse -o %t.once && accel-opt %t.once --accel-fuse | diff - %t.once
// RUN: accel-opt %t.once --accel-import | FileCheck %s --check-prefix=FLAT

// FLAT-NOT: accel.layer
// FLAT:     accel.clamp {{.*}}accel.core = 1
// FLAT-NOT: accel.layer

!bytes = tensor<1x4x4x16xi8>
!sums = tensor<1x4x4x16xi32>
!floats = tensor<1x4x4x16xf32>

// CHECK-LABEL: @epilogue
// CHECK:      accel.layer :
// CHECK-NEXT:   accel.grouped_conv
// CHECK-NEXT:   accel.rescale
// CHECK-NEXT:   accel.clamp
// CHECK-NEXT:   accel.yield
// CHECK-NOT:  accel.layer
func.func @epilogue(%x: !bytes, %w: tensor<16x1x1x16xi8>) -> !bytes {
  %a = accel.grouped_conv %x, %w : (!bytes, tensor<16x1x1x16xi8>) -> !sums
  %m = arith.constant dense<1073741824> : tensor<16xi32>
  %s = arith.constant dense<31> : tensor<16xi8>
  %b = accel.rescale %a, %m, %s : (!sums, tensor<16xi32>, tensor<16xi8>) -> !bytes
  %c = accel.clamp %b {low = 0.0, high = 127.0} : !bytes
  return %c : !bytes
}

// An epilogue clamps before it applies a curve, so a clamp after one is a layer of its own.
// CHECK-LABEL: @out_of_order
// CHECK:      %[[FIRST:.+]] = accel.layer :
// CHECK-NEXT:   accel.elementwise add
// CHECK-NEXT:   accel.activation tanh
// CHECK-NEXT:   accel.yield
// CHECK:      accel.layer :
// CHECK-NEXT:   accel.clamp %[[FIRST]]
func.func @out_of_order(%x: !floats) -> !floats {
  %a = accel.elementwise add %x, %x : (!floats, !floats) -> !floats
  %b = accel.activation tanh %a : !floats
  %c = accel.clamp %b {low = 0.0, high = 0.5} : !floats
  return %c : !floats
}

// CHECK-LABEL: @two_users
// CHECK:      %[[SUM:.+]] = accel.layer :
// CHECK-NEXT:   accel.elementwise add
// CHECK-NEXT:   accel.yield
// CHECK:      accel.layer :
// CHECK-NEXT:   accel.activation tanh %[[SUM]]
func.func @two_users(%x: !floats) -> (!floats, !floats) {
  %a = accel.elementwise add %x, %x : (!floats, !floats) -> !floats
  %b = accel.activation tanh %a : !floats
  return %a, %b : !floats, !floats
}

// Each user takes in its own copy of a widening rescale.
// CHECK-LABEL: @shared_operand_rescale
// CHECK:      accel.layer :
// CHECK-NEXT:   accel.rescale %arg0
// CHECK-NEXT:   accel.elementwise add
// CHECK:      accel.layer :
// CHECK-NEXT:   accel.rescale %arg0
// CHECK-NEXT:   accel.elementwise sub
// CHECK-NOT:  accel.rescale
func.func @shared_operand_rescale(%x: !bytes, %y: !sums) -> (!sums, !sums) {
  %m = arith.constant dense<1073741824> : tensor<16xi32>
  %s = arith.constant dense<10> : tensor<16xi8>
  %wide = accel.rescale %x, %m, %s : (!bytes, tensor<16xi32>, tensor<16xi8>) -> !sums
  %a = accel.elementwise add %wide, %y : (!sums, !sums) -> !sums
  %b = accel.elementwise sub %wide, %y : (!sums, !sums) -> !sums
  return %a, %b : !sums, !sums
}

// CHECK-LABEL: @placed_by_hand
// CHECK:      accel.layer on 0 :
// CHECK-NEXT:   accel.elementwise add %arg0, %arg0 :
// CHECK:      accel.layer on 1 :
// CHECK-NEXT:   accel.transfer %{{.+}} from 0 to 1
// CHECK:      accel.layer on 1 :
// CHECK-NEXT:   accel.clamp
// CHECK-NOT:  accel.core
func.func @placed_by_hand(%x: !floats) -> !floats {
  %a = accel.elementwise add %x, %x {accel.core = 0} : (!floats, !floats) -> !floats
  %b = accel.transfer %a from 0 to 1 : !floats
  %c = accel.clamp %b {accel.core = 1, low = 0.0, high = 6.0} : !floats
  return %c : !floats
}

// The host does a move at either end, and the machine one between layers.
// CHECK-LABEL: @moves
// CHECK-NEXT: accel.pixel_map %arg0
// CHECK:      accel.activation tanh
// CHECK:      accel.layer :
// CHECK-NEXT:   accel.pixel_map
// CHECK:      accel.activation sigmoid
// CHECK-NEXT:   accel.yield
// CHECK-NEXT: }
// CHECK-NEXT: accel.pixel_map
func.func @moves(%x: !floats) -> !floats {
  %a = accel.pixel_map %x images [0] lines [3, 2, 1, 0] columns [0 to 3] : (!floats) -> !floats
  %b = accel.activation tanh %a : !floats
  %c = accel.pixel_map %b images [0] lines [0 to 3] columns [3, 2, 1, 0] : (!floats) -> !floats
  %d = accel.activation sigmoid %c : !floats
  %e = accel.pixel_map %d images [0] lines [3, 2, 1, 0] columns [0 to 3] : (!floats) -> !floats
  return %e : !floats
}
