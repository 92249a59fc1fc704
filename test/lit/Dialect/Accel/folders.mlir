// RUN: accel-opt %s --canonicalize | FileCheck %s

!map = tensor<1x4x4x8xi8>
!real = tensor<1x4x4x8xf32>

// CHECK-LABEL: func.func @identities_vanish
// CHECK-NEXT: return %arg0, %arg1
func.func @identities_vanish(%x: !map, %w: tensor<4x1x1x2xi8>) -> (!map, tensor<4x1x1x2xi8>) {
  %0 = accel.channel_map %x [0 to 7] : (!map) -> !map
  %1 = accel.shift_matmul %0 [0 to 7] : (!map) -> !map
  %2 = accel.cyclic_shuffle %1 by 0 : !map
  %3 = accel.elementwise cast %2 : (!map) -> !map
  %4 = accel.clamp %3 {low = -128.0, high = 127.0} : !map
  %5 = accel.pixel_map %4 images [0] lines [0 to 3] columns [0 to 3] : (!map) -> !map
  %6 = accel.pixel_concat %5 along 1 : (!map) -> !map
  %7 = accel.relayout %6 : (!map) -> !map
  %8 = accel.arrange_weights %w outputs [0 to 3] inputs [0 to 3] {groups = 2}
      : (tensor<4x1x1x2xi8>) -> tensor<4x1x1x2xi8>
  return %7, %8 : !map, tensor<4x1x1x2xi8>
}

// CHECK-LABEL: func.func @maps_compose
// CHECK-NEXT: %[[Y:.+]] = accel.channel_map %arg1, %arg0 [0, 1 x filler, 15, 8] :
// CHECK-NEXT: return %[[Y]]
func.func @maps_compose(%a: !map, %b: !map) -> tensor<1x4x4x4xi8> {
  %0 = accel.channel_map %a, %b [0 to 15] : (!map, !map) -> tensor<1x4x4x16xi8>
  %1 = accel.channel_map %0 [8, 1 x filler, 7, 0] : (tensor<1x4x4x16xi8>) -> tensor<1x4x4x4xi8>
  return %1 : tensor<1x4x4x4xi8>
}

// CHECK-LABEL: func.func @a_map_does_not_absorb_a_shift_matmul
// CHECK-NEXT: accel.shift_matmul
// CHECK-NEXT: accel.channel_map
func.func @a_map_does_not_absorb_a_shift_matmul(%x: !map) -> !map {
  %0 = accel.shift_matmul %x [1 to 7, 0] : (!map) -> !map
  %1 = accel.channel_map %0 [0 to 3, 4 x filler] : (!map) -> !map
  return %1 : !map
}

// CHECK-LABEL: func.func @rotations_add_up
// CHECK-NEXT: %[[Y:.+]] = accel.cyclic_shuffle %arg0 by 1
// CHECK-NEXT: return %arg0, %[[Y]]
func.func @rotations_add_up(%x: !map) -> (!map, !map) {
  %0 = accel.cyclic_shuffle %x by 3 : !map
  %1 = accel.cyclic_shuffle %0 by 5 : !map
  %2 = accel.cyclic_shuffle %0 by 6 : !map
  return %1, %2 : !map, !map
}

// CHECK-LABEL: func.func @clamps_merge
// CHECK-NEXT: accel.clamp %arg0 {high = 6.000000e+00 : f64, low = 0.000000e+00 : f64}
// CHECK-NEXT: accel.clamp %arg0 {high = 2.000000e+01 : f64, low = 2.000000e+01 : f64}
// CHECK-NEXT: return
func.func @clamps_merge(%x: !real) -> (!real, !real) {
  %0 = accel.clamp %x {low = 0.0, high = 9.0} : !real
  %overlapping = accel.clamp %0 {low = -1.0, high = 6.0} : !real
  %disjoint = accel.clamp %0 {low = 20.0, high = 30.0} : !real
  return %overlapping, %disjoint : !real, !real
}

// CHECK-LABEL: func.func @a_clamp_that_replaces_nan_stays
// CHECK-COUNT-2: accel.clamp
func.func @a_clamp_that_replaces_nan_stays(%x: !real) -> !real {
  %0 = accel.clamp %x {low = 0.0, high = 9.0, ignore_nan} : !real
  %1 = accel.clamp %0 {low = -1.0, high = 6.0} : !real
  return %1 : !real
}

// CHECK-LABEL: func.func @pixel_maps_compose
// CHECK-NEXT: accel.pixel_map %arg0 images [0] lines [2, 1, 0, 1 x pad] columns [0 to 3] {pad_value = 7.000000e+00 : f64}
// CHECK-NEXT: return
func.func @pixel_maps_compose(%x: !map) -> !map {
  %0 = accel.pixel_map %x images [0] lines [1 x pad, 0 to 2] columns [0 to 3] {pad_value = 7.0}
      : (!map) -> !map
  %1 = accel.pixel_map %0 images [0] lines [3, 2, 1, 0] columns [0 to 3] : (!map) -> !map
  return %1 : !map
}

// CHECK-LABEL: func.func @different_pad_values_stay_apart
// CHECK-COUNT-2: accel.pixel_map
func.func @different_pad_values_stay_apart(%x: !map) -> !map {
  %0 = accel.pixel_map %x images [0] lines [1 x pad, 0 to 2] columns [0 to 3] {pad_value = 7.0}
      : (!map) -> !map
  %1 = accel.pixel_map %0 images [0] lines [0 to 2, 1 x pad] columns [0 to 3] : (!map) -> !map
  return %1 : !map
}

// CHECK-LABEL: func.func @a_transpose_and_its_inverse_cancel
// CHECK-NEXT: return %arg0
func.func @a_transpose_and_its_inverse_cancel(%x: !map) -> !map {
  %0 = accel.relayout %x {split = array<i64: 16, 8>, permutation = array<i64: 1, 0>}
      : (!map) -> tensor<1x8x4x4xi8>
  %1 = accel.relayout %0 {split = array<i64: 8, 16>, permutation = array<i64: 1, 0>}
      : (tensor<1x8x4x4xi8>) -> !map
  return %1 : !map
}

// CHECK-LABEL: func.func @trained_values_are_not_copied
// CHECK-NEXT: arith.constant dense<[1, 2]>
// CHECK-NEXT: accel.channel_map
func.func @trained_values_are_not_copied() -> tensor<3xi32> {
  %0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %1 = accel.channel_map %0 [0, 1 x filler, 1] : (tensor<2xi32>) -> tensor<3xi32>
  return %1 : tensor<3xi32>
}
