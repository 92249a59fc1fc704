// RUN: echo "devices: 2" > %t.yaml
// RUN: accel-opt %s --accel-set-target=target=%t.yaml --accel-fuse --accel-partition=mode=spatial \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SPATIAL
// RUN: accel-opt %s --accel-set-target=target=%t.yaml --accel-fuse --accel-partition=mode=channel \
// RUN:   | FileCheck %s --check-prefixes=CHECK,CHANNEL

!map = tensor<1x32x32x64xf32>

// A part keeps its epilogue. A depthwise conv that is split by channels needs no exchange.
// CHECK-LABEL:  @depthwise
// SPATIAL:      accel.layer on 0 : tensor<1x16x32x64xf32>
// CHANNEL:      accel.layer on 0 : tensor<1x32x32x32xf32>
// CHECK-NEXT:     accel.depthwise_conv
// CHECK-NEXT:     accel.clamp
// SPATIAL:      accel.layer on 1 : tensor<1x16x32x64xf32>
// CHANNEL:      accel.layer on 1 : tensor<1x32x32x32xf32>
// CHECK-NEXT:     accel.depthwise_conv
// CHECK-NEXT:     accel.clamp
// CHECK-NOT:    accel.transfer
func.func @depthwise(%x: !map) -> !map {
  %w = arith.constant dense<0.5> : tensor<3x3x64xf32>
  %a = accel.depthwise_conv %x, %w {pad = array<i64: 1, 1, 1, 1>} : (!map, tensor<3x3x64xf32>) -> !map
  %b = accel.clamp %a {low = 0.0, high = 6.0} : !map
  return %b : !map
}

// Each core holds the weights of its own groups, and reads only their channels.
// CHECK-LABEL: @groups
// CHANNEL:      accel.arrange_weights %cst outputs [0 to 31] inputs [0 to 31]
// CHANNEL-NEXT: accel.layer on 0
// CHANNEL-NEXT:   accel.grouped_conv {{.*}} : (tensor<1x32x32x32xf32>,
// CHANNEL:      accel.arrange_weights %cst outputs [32 to 63] inputs [32 to 63]
// CHANNEL-NEXT: accel.layer on 1
// CHANNEL-NEXT:   accel.grouped_conv {{.*}} : (tensor<1x32x32x32xf32>,
// SPATIAL-COUNT-2: accel.grouped_conv {{.*}}groups = 4 {{.*}} : (tensor<1x16x32x64xf32>, tensor<64x1x1x16xf32>)
// CHECK-NOT:   accel.transfer
func.func @groups(%x: !map) -> !map {
  %w = arith.constant dense<0.5> : tensor<64x1x1x16xf32>
  %a = accel.grouped_conv %x, %w {groups = 4} : (!map, tensor<64x1x1x16xf32>) -> !map
  return %a : !map
}

// A strided window: the first part ends with the line that the second starts with.
// CHECK-LABEL: @strided
// SPATIAL-DAG: accel.pixel_map %arg0 images [0] lines [0 to 15] columns
// SPATIAL-DAG: accel.pixel_map %arg0 images [0] lines [15 to 31] columns
// SPATIAL:     accel.pool max {{.*}}pad = array<i64: 1, 0, 1, 0>{{.*}} -> tensor<1x8x16x64xf32>
// SPATIAL:     accel.pool max {{.*}}pad = array<i64: 0, 0, 1, 0>{{.*}} -> tensor<1x8x16x64xf32>
func.func @strided(%x: !map) -> tensor<1x16x16x64xf32> {
  %a = accel.pool max %x {kernel = array<i64: 3, 3>, stride = array<i64: 2, 2>, pad = array<i64: 1, 0, 1, 0>}
      : (!map) -> tensor<1x16x16x64xf32>
  return %a : tensor<1x16x16x64xf32>
}

// Each core takes half of the images, and an operand that is broadcast goes to both whole.
// CHECK-LABEL: @broadcast
// SPATIAL-COUNT-2: accel.elementwise mul %{{.+}}, %arg1 {{.*}} : (tensor<1x1x1x4096xf32>, tensor<1x1x1x4096xf32>)
func.func @broadcast(%x: tensor<2x1x1x4096xf32>, %y: tensor<1x1x1x4096xf32>) -> tensor<2x1x1x4096xf32> {
  %a = accel.elementwise mul %x, %y : (tensor<2x1x1x4096xf32>, tensor<1x1x1x4096xf32>) -> tensor<2x1x1x4096xf32>
  return %a : tensor<2x1x1x4096xf32>
}

// A global pool that is split by pixels sums on each core, and sends one pixel.
// CHECK-LABEL: @global_pool
// SPATIAL-COUNT-2: accel.pool sum {{.*}} : (tensor<1x16x32x64xf32>) -> tensor<1x1x1x64xf32>
// SPATIAL:     accel.transfer {{.*}} : tensor<1x1x1x64xf32>
// CHANNEL-COUNT-2: accel.pool average {{.*}} : (tensor<1x32x32x32xf32>) -> tensor<1x1x1x32xf32>
// CHANNEL-NOT: accel.transfer
func.func @global_pool(%x: !map) -> tensor<1x1x1x64xf32> {
  %a = accel.pool average %x {kernel = array<i64: 32, 32>} : (!map) -> tensor<1x1x1x64xf32>
  return %a : tensor<1x1x1x64xf32>
}
