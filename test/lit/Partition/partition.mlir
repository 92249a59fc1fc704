// RUN: echo "devices: 2" > %t.yaml
// RUN: accel-opt %s --accel-partition="target=%t.yaml mode=spatial" | FileCheck %s --check-prefix=SPATIAL
// RUN: accel-opt %s --accel-partition="target=%t.yaml mode=channel aggregation=partial-sums" \
// RUN:   | FileCheck %s --check-prefix=SUMS
// RUN: accel-opt %s --accel-partition="target=%t.yaml mode=none" | FileCheck %s --check-prefix=NONE
// RUN: not accel-opt %s --accel-partition="mode=diagonal" 2>&1 | FileCheck %s --check-prefix=MODE
// RUN: not accel-opt %s --accel-partition="mode=switch switch-at=third" 2>&1 | FileCheck %s --check-prefix=NAME

// Each core pads only at the map's own edge, and receives the other's nearest line.
// SPATIAL:      accel.grouped_conv {{.*}}accel.core = 0 {{.*}}pad = array<i64: 1, 0, 1, 1>{{.*}} -> tensor<1x4x8x256xf32>
// SPATIAL:      accel.grouped_conv {{.*}}accel.core = 1 {{.*}}pad = array<i64: 0, 1, 1, 1>{{.*}} -> tensor<1x4x8x256xf32>
// SPATIAL:      %[[EDGE:.+]] = accel.pixel_map %{{.+}} images [0] lines [0] columns [0 to 7] {accel.core = 1
// SPATIAL-NEXT: %[[HALO:.+]] = accel.transfer %[[EDGE]] from 1 to 0 : tensor<1x1x8x256xf32>
// SPATIAL-NEXT: accel.pixel_concat %{{.+}}, %[[HALO]] along 1 {accel.core = 0
// SPATIAL:      accel.transfer %{{.+}} from 0 to 1 : tensor<1x1x8x256xf32>
// SPATIAL-NOT:  accel.transfer

// Each core aggregates half of the outputs, and keeps them as its inputs to the next conv.
// SUMS:      %[[SUMS:.+]] = accel.transfer %{{.+}} from 1 to 0 : tensor<1x8x8x128xf32>
// SUMS-NEXT: accel.elementwise add %[[SUMS]], %{{.+}} {accel.core = 0
// SUMS:      accel.transfer %{{.+}} from 0 to 1 : tensor<1x8x8x128xf32>
// SUMS-COUNT-2: accel.transfer {{.*}} : tensor<1x8x8x16xf32>
// SUMS-NOT:  accel.transfer

// NONE-NOT: accel.transfer
// NONE-COUNT-2: accel.grouped_conv {{.*}}accel.split = "one core"
// NONE-NOT: accel.transfer

// MODE: 'diagonal' is no mode: use auto, spatial, channel, switch or none
// NAME: there is no layer 'third' to switch at
func.func @two_convs(%x: tensor<1x8x8x256xf32>) -> tensor<1x8x8x32xf32> {
  %w = arith.constant dense<0.5> : tensor<256x3x3x256xf32>
  %v = arith.constant dense<0.25> : tensor<32x3x3x256xf32>
  %a = accel.grouped_conv %x, %w {pad = array<i64: 1, 1, 1, 1>}
      : (tensor<1x8x8x256xf32>, tensor<256x3x3x256xf32>) -> tensor<1x8x8x256xf32> loc("first")
  %b = accel.grouped_conv %a, %v {pad = array<i64: 1, 1, 1, 1>}
      : (tensor<1x8x8x256xf32>, tensor<32x3x3x256xf32>) -> tensor<1x8x8x32xf32> loc("second")
  return %b : tensor<1x8x8x32xf32>
}
