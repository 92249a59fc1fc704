// RUN: accel-opt %s --accel-fold-shuffles \
// RUN:   | FileCheck %s --implicit-check-not=accel.channel_map --implicit-check-not=accel.cyclic_shuffle

!map = tensor<1x4x4x6xf32>
!plain = tensor<6x1x1x6xf32>
!halves = tensor<6x1x1x3xf32>

// CHECK-LABEL: @cancel
// CHECK-NEXT: return %arg0
func.func @cancel(%x: !map) -> !map {
  %a = accel.cyclic_shuffle %x by 2 : !map
  %b = accel.channel_map %a [2 to 5, 0 to 1] : (!map) -> !map
  return %b : !map
}

// CHECK-LABEL: @compose
// CHECK-NEXT: accel.cyclic_shuffle %arg0 by 3
func.func @compose(%x: !map) -> !map {
  %a = accel.cyclic_shuffle %x by 2 : !map
  %b = accel.channel_map %a [5, 0 to 4] : (!map) -> !map
  return %b : !map
}

// The consumer's weights take the inverse of the shuffle, and so do the depthwise conv's.
// CHECK-LABEL: @into_the_consumer
// CHECK: accel.channel_map %arg1 [0, 2, 4, 1, 3, 5]
// CHECK: accel.depthwise_conv %arg0
// CHECK: accel.arrange_weights %arg2 outputs [0 to 5] inputs [0, 2, 4, 1, 3, 5]
func.func @into_the_consumer(%x: !map, %taps: tensor<1x1x6xf32>, %w: !plain) -> !map {
  %a = accel.channel_map %x [0, 3, 1, 4, 2, 5] : (!map) -> !map
  %b = accel.depthwise_conv %a, %taps : (!map, tensor<1x1x6xf32>) -> !map
  %c = accel.grouped_conv %b, %w : (!map, !plain) -> !map
  return %c : !map
}

// The producer's bias moves with its filters, and its other user is told where they went.
// CHECK-LABEL: @into_the_producer
// CHECK: accel.channel_map %arg2 [0, 3, 1, 4, 2, 5]
// CHECK: accel.arrange_weights %arg1 outputs [0, 3, 1, 4, 2, 5] inputs [0 to 5]
// CHECK: accel.grouped_conv %{{.+}}, %arg3 {groups = 2 : i64}
// CHECK: accel.arrange_weights %arg1 outputs [0 to 5] inputs [0, 3, 1, 4, 2, 5]
func.func @into_the_producer(%x: !map, %u: !plain, %bias: tensor<6xf32>, %v: !halves) -> (!map, !map) {
  %a = accel.grouped_conv %x, %u, %bias : (!map, !plain, tensor<6xf32>) -> !map
  %b = accel.channel_map %a [0, 3, 1, 4, 2, 5] : (!map) -> !map
  %c = accel.grouped_conv %b, %v {groups = 2} : (!map, !halves) -> !map
  %d = accel.grouped_conv %a, %u : (!map, !plain) -> !map
  return %c, %d : !map, !map
}

// CHECK-LABEL: @cancel_across_an_activation
// CHECK-NEXT: %[[Y:.+]] = accel.activation tanh %arg0
// CHECK-NEXT: return %[[Y]]
func.func @cancel_across_an_activation(%x: !map) -> !map {
  %a = accel.channel_map %x [0, 3, 1, 4, 2, 5] : (!map) -> !map
  %b = accel.activation tanh %a : !map
  %c = accel.channel_map %b [0, 2, 4, 1, 3, 5] : (!map) -> !map
  return %c : !map
}

// CHECK-LABEL: @stays_between_groups
// CHECK-NEXT: accel.grouped_conv %arg0, %arg1
// CHECK-NEXT: accel.channel_map %{{.+}} [0, 3, 1, 4, 2, 5]
// CHECK-NEXT: accel.grouped_conv %{{.+}}, %arg1
func.func @stays_between_groups(%x: !map, %w: !halves) -> !map {
  %a = accel.grouped_conv %x, %w {groups = 2} : (!map, !halves) -> !map
  %b = accel.channel_map %a [0, 3, 1, 4, 2, 5] : (!map) -> !map
  %c = accel.grouped_conv %b, %w {groups = 2} : (!map, !halves) -> !map
  return %c : !map
}

// CHECK-LABEL: @shuffled_concat
// CHECK-NEXT: accel.channel_map %arg0, %arg1 [0 to 5]
// CHECK-NEXT: inputs [0, 2, 4, 1, 3, 5]
func.func @shuffled_concat(%a: tensor<1x4x4x3xf32>, %b: tensor<1x4x4x3xf32>, %w: !plain) -> !map {
  %x = accel.channel_map %a, %b [0, 3, 1, 4, 2, 5] : (tensor<1x4x4x3xf32>, tensor<1x4x4x3xf32>) -> !map
  %y = accel.grouped_conv %x, %w : (!map, !plain) -> !map
  return %y : !map
}

// CHECK-LABEL: @rotation_in_tosa
// CHECK-NEXT: accel.cyclic_shuffle %arg0 by 2
func.func @rotation_in_tosa(%x: !map) -> !map {
  %start = tosa.const_shape {values = dense<0> : tensor<4xindex>} : () -> !tosa.shape<4>
  %cut = tosa.const_shape {values = dense<[0, 0, 0, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %four = tosa.const_shape {values = dense<[1, 4, 4, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %two = tosa.const_shape {values = dense<[1, 4, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %head = tosa.slice %x, %start, %four : (!map, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x4x4x4xf32>
  %tail = tosa.slice %x, %cut, %two : (!map, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x4x4x2xf32>
  %y = tosa.concat %tail, %head {axis = 3 : i32} : (tensor<1x4x4x2xf32>, tensor<1x4x4x4xf32>) -> !map
  return %y : !map
}
