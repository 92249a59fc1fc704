// RUN: accel-opt %s --convert-tosa-to-accel | FileCheck %s

// CHECK-LABEL: func.func @transposes_cancel
// CHECK-NEXT: %[[IN:.+]] = accel.relayout %arg0 {{.*}} -> tensor<1x4x4x6xf32>
// CHECK-NEXT: %[[A:.+]] = accel.pool max %[[IN]]
// CHECK-NEXT: %[[B:.+]] = accel.activation tanh %[[A]] : tensor<1x3x3x6xf32>
// CHECK-NEXT: %[[C:.+]] = accel.pool max %[[B]]
// CHECK-NEXT: return %[[C]]
func.func @transposes_cancel(%x: tensor<1x6x4x4xf32>) -> tensor<1x2x2x6xf32> {
  %0 = tosa.transpose %x {perms = array<i32: 0, 2, 3, 1>} : (tensor<1x6x4x4xf32>) -> tensor<1x4x4x6xf32>
  %1 = tosa.max_pool2d %0 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x4x4x6xf32>) -> tensor<1x3x3x6xf32>
  %2 = tosa.transpose %1 {perms = array<i32: 0, 3, 1, 2>} : (tensor<1x3x3x6xf32>) -> tensor<1x6x3x3xf32>
  %3 = tosa.tanh %2 : (tensor<1x6x3x3xf32>) -> tensor<1x6x3x3xf32>
  %4 = tosa.transpose %3 {perms = array<i32: 0, 2, 3, 1>} : (tensor<1x6x3x3xf32>) -> tensor<1x3x3x6xf32>
  %5 = tosa.max_pool2d %4 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x3x3x6xf32>) -> tensor<1x2x2x6xf32>
  return %5 : tensor<1x2x2x6xf32>
}

// CHECK-LABEL: func.func @ops_on_an_input_take_their_users_layout
// CHECK-NEXT: %[[IN:.+]] = accel.relayout %arg0 {{.*}} -> tensor<1x4x4x6xf32>
// CHECK-NEXT: %[[A:.+]] = accel.elementwise exp %[[IN]]
// CHECK-NEXT: %[[B:.+]] = accel.cyclic_shuffle %[[A]] by 2
// CHECK-NEXT: accel.pool max %[[B]]
func.func @ops_on_an_input_take_their_users_layout(%x: tensor<1x6x4x4xf32>) -> tensor<1x3x3x6xf32> {
  %first = tosa.const_shape {values = dense<0> : tensor<4xindex>} : () -> !tosa.shape<4>
  %fifth = tosa.const_shape {values = dense<[0, 4, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %four = tosa.const_shape {values = dense<[1, 4, 4, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %two = tosa.const_shape {values = dense<[1, 2, 4, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %0 = tosa.exp %x : (tensor<1x6x4x4xf32>) -> tensor<1x6x4x4xf32>
  %head = tosa.slice %0, %first, %four : (tensor<1x6x4x4xf32>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x4x4x4xf32>
  %tail = tosa.slice %0, %fifth, %two : (tensor<1x6x4x4xf32>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x4x4xf32>
  %1 = tosa.concat %tail, %head {axis = 1 : i32} : (tensor<1x2x4x4xf32>, tensor<1x4x4x4xf32>) -> tensor<1x6x4x4xf32>
  %2 = tosa.transpose %1 {perms = array<i32: 0, 2, 3, 1>} : (tensor<1x6x4x4xf32>) -> tensor<1x4x4x6xf32>
  %3 = tosa.max_pool2d %2 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x4x4x6xf32>) -> tensor<1x3x3x6xf32>
  return %3 : tensor<1x3x3x6xf32>
}

// CHECK-LABEL: func.func @shuffle
// CHECK-NEXT: %[[Y:.+]] = accel.channel_map %arg0 [0, 3, 1, 4, 2, 5]
// CHECK-NEXT: return %[[Y]]
func.func @shuffle(%x: tensor<1x4x4x6xi8>) -> tensor<1x4x4x6xi8> {
  %split = tosa.const_shape {values = dense<[1, 4, 4, 2, 3]> : tensor<5xindex>} : () -> !tosa.shape<5>
  %whole = tosa.const_shape {values = dense<[1, 4, 4, 6]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %0 = tosa.reshape %x, %split : (tensor<1x4x4x6xi8>, !tosa.shape<5>) -> tensor<1x4x4x2x3xi8>
  %1 = tosa.transpose %0 {perms = array<i32: 0, 1, 2, 4, 3>} : (tensor<1x4x4x2x3xi8>) -> tensor<1x4x4x3x2xi8>
  %2 = tosa.reshape %1, %whole : (tensor<1x4x4x3x2xi8>, !tosa.shape<4>) -> tensor<1x4x4x6xi8>
  return %2 : tensor<1x4x4x6xi8>
}

// CHECK-LABEL: func.func @depth_to_space_is_no_shuffle
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %arg0
// CHECK-NEXT: return %[[Y]]
func.func @depth_to_space_is_no_shuffle(%x: tensor<1x4x4x6xi8>) -> tensor<1x8x4x3xi8> {
  %split = tosa.const_shape {values = dense<[1, 4, 4, 2, 3]> : tensor<5xindex>} : () -> !tosa.shape<5>
  %whole = tosa.const_shape {values = dense<[1, 8, 4, 3]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %0 = tosa.reshape %x, %split : (tensor<1x4x4x6xi8>, !tosa.shape<5>) -> tensor<1x4x4x2x3xi8>
  %1 = tosa.transpose %0 {perms = array<i32: 0, 1, 3, 2, 4>} : (tensor<1x4x4x2x3xi8>) -> tensor<1x4x2x4x3xi8>
  %2 = tosa.reshape %1, %whole : (tensor<1x4x2x4x3xi8>, !tosa.shape<4>) -> tensor<1x8x4x3xi8>
  return %2 : tensor<1x8x4x3xi8>
}

// CHECK-LABEL: func.func @gather_on_a_flattened_map
// CHECK-NEXT: %[[A:.+]] = accel.elementwise abs %arg0
// CHECK-NEXT: %[[B:.+]] = accel.channel_map %[[A]] [0, 2]
// CHECK-NEXT: accel.relayout %[[B]]
func.func @gather_on_a_flattened_map(%x: tensor<1x1x2x4xf32>) -> tensor<1x4x1xf32> {
  %flat = tosa.const_shape {values = dense<[1, 8, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %even = "tosa.const"() <{values = dense<[[0, 1, 4, 5]]> : tensor<1x4xi32>}> : () -> tensor<1x4xi32>
  %0 = tosa.abs %x : (tensor<1x1x2x4xf32>) -> tensor<1x1x2x4xf32>
  %1 = tosa.transpose %0 {perms = array<i32: 0, 3, 1, 2>} : (tensor<1x1x2x4xf32>) -> tensor<1x4x1x2xf32>
  %2 = tosa.reshape %1, %flat : (tensor<1x4x1x2xf32>, !tosa.shape<3>) -> tensor<1x8x1xf32>
  %3 = tosa.gather %2, %even : (tensor<1x8x1xf32>, tensor<1x4xi32>) -> tensor<1x4x1xf32>
  return %3 : tensor<1x4x1xf32>
}

// CHECK-LABEL: func.func @flatten_then_dense
// CHECK: %[[A:.+]] = accel.elementwise abs %arg0
// CHECK: accel.grouped_conv %[[A]], %{{.+}} : (tensor<1x2x3x4xf32>, tensor<5x2x3x4xf32>) -> tensor<1x1x1x5xf32>
func.func @flatten_then_dense(%x: tensor<1x2x3x4xf32>, %w: tensor<1x24x5xf32>) -> tensor<1x1x5xf32> {
  %flat = tosa.const_shape {values = dense<[1, 1, 24]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.abs %x : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
  %1 = tosa.transpose %0 {perms = array<i32: 0, 3, 1, 2>} : (tensor<1x2x3x4xf32>) -> tensor<1x4x2x3xf32>
  %2 = tosa.reshape %1, %flat : (tensor<1x4x2x3xf32>, !tosa.shape<3>) -> tensor<1x1x24xf32>
  %3 = tosa.matmul %2, %w, %zero, %zero : (tensor<1x1x24xf32>, tensor<1x24x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x5xf32>
  return %3 : tensor<1x1x5xf32>
}
