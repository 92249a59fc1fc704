// RUN: accel-opt %s --accel-align-groups=16 --allow-unregistered-dialect -o %t
// RUN: FileCheck %s --implicit-check-not=accel.channel_map < %t
// A second run changes nothing.
// RUN: accel-opt %t --accel-align-groups=16 --allow-unregistered-dialect | diff %t -

// CHECK-LABEL: @widths_differ
// CHECK: outputs [0 to 4, 11 x filler, 5 to 9, 11 x filler] inputs [0 to 7]
// CHECK: outputs [0 to 17, 14 x filler, 18 to 35, 14 x filler] inputs [0 to 4, 11 x filler, 5 to 9, 11 x filler]
// CHECK-SAME: {groups = 2 : i64} : (tensor<36x1x1x5xf32>) -> tensor<64x1x1x16xf32>
// CHECK: outputs [0 to 7] inputs [0 to 17, 14 x filler, 18 to 35, 14 x filler]
func.func @widths_differ(%x: tensor<1x4x4x8xf32>, %u: tensor<10x1x1x8xf32>, %v: tensor<36x1x1x5xf32>,
                         %w: tensor<8x1x1x36xf32>) -> tensor<1x4x4x8xf32> {
  %a = accel.grouped_conv %x, %u : (tensor<1x4x4x8xf32>, tensor<10x1x1x8xf32>) -> tensor<1x4x4x10xf32>
  %b = accel.grouped_conv %a, %v {groups = 2} : (tensor<1x4x4x10xf32>, tensor<36x1x1x5xf32>) -> tensor<1x4x4x36xf32>
  %c = accel.grouped_conv %b, %w : (tensor<1x4x4x36xf32>, tensor<8x1x1x36xf32>) -> tensor<1x4x4x8xf32>
  return %c : tensor<1x4x4x8xf32>
}

// CHECK-LABEL: @already_aligned
// CHECK-NEXT: accel.grouped_conv %arg0, %arg1 {groups = 2
// CHECK-NEXT: return
func.func @already_aligned(%x: tensor<1x4x4x64xf32>, %w: tensor<32x1x1x32xf32>) -> tensor<1x4x4x32xf32> {
  %y = accel.grouped_conv %x, %w {groups = 2} : (tensor<1x4x4x64xf32>, tensor<32x1x1x32xf32>) -> tensor<1x4x4x32xf32>
  return %y : tensor<1x4x4x32xf32>
}

// Per-channel constants move with their channels, and inserted weights hold the zero point.
// CHECK-LABEL: @quantised_at_the_boundary
// CHECK-SAME: -> tensor<1x4x4x24xi8>
// CHECK: accel.channel_map %arg2 [[PADDED:\[0 to 11, 4 x filler, 12 to 23, 4 x filler\]]]
// CHECK: accel.channel_map %arg0 [[PADDED]]
// CHECK: accel.arrange_weights %arg1 {{.*}} inserted = 3
// CHECK: accel.channel_map %arg3 [[PADDED]]
// CHECK: accel.channel_map %arg4 [[PADDED]]
// CHECK: %[[Y:.+]] = accel.rescale {{.*}} -> tensor<1x4x4x32xi8>
// CHECK: accel.channel_map %[[Y]] [0 to 11, 16 to 27]
func.func @quantised_at_the_boundary(%x: tensor<1x4x4x24xi8>, %w: tensor<24x1x1x12xi8>, %bias: tensor<24xi32>,
                                     %multiplier: tensor<24xi32>, %shift: tensor<24xi8>) -> tensor<1x4x4x24xi8> {
  %sum = accel.grouped_conv %x, %w, %bias {groups = 2, weight_zp = 3}
      : (tensor<1x4x4x24xi8>, tensor<24x1x1x12xi8>, tensor<24xi32>) -> tensor<1x4x4x24xi32>
  %y = accel.rescale %sum, %multiplier, %shift : (tensor<1x4x4x24xi32>, tensor<24xi32>, tensor<24xi8>) -> tensor<1x4x4x24xi8>
  return %y : tensor<1x4x4x24xi8>
}

// CHECK-LABEL: @through_per_channel_ops
// CHECK: accel.channel_map %arg3 {{.*}} -> tensor<1x1x32xf32>
// CHECK: accel.depthwise_conv {{.*}} -> tensor<1x4x4x32xf32>
// CHECK: accel.relayout {{.*}}split = array<i64: 4, 4, 32>{{.*}} -> tensor<1x4x4x32xf32>
// CHECK: accel.elementwise add {{.*}} -> tensor<1x4x4x32xf32>
// CHECK: accel.pool average {{.*}} -> tensor<1x1x1x32xf32>
// CHECK: accel.activation sigmoid {{.*}} : tensor<1x1x1x32xf32>
// CHECK: accel.elementwise mul {{.*}} -> tensor<1x4x4x32xf32>
func.func @through_per_channel_ops(%x: tensor<1x4x4x8xf32>, %u: tensor<24x1x1x8xf32>, %v: tensor<24x1x1x12xf32>,
    %taps: tensor<1x1x24xf32>, %excite: tensor<24x1x1x24xf32>, %w: tensor<8x1x1x24xf32>) -> tensor<1x4x4x8xf32> {
  %a = accel.grouped_conv %x, %u : (tensor<1x4x4x8xf32>, tensor<24x1x1x8xf32>) -> tensor<1x4x4x24xf32>
  %b = accel.depthwise_conv %a, %taps : (tensor<1x4x4x24xf32>, tensor<1x1x24xf32>) -> tensor<1x4x4x24xf32>
  %t = accel.relayout %b {split = array<i64: 4, 4, 24>, permutation = array<i64: 1, 0, 2>}
      : (tensor<1x4x4x24xf32>) -> tensor<1x4x4x24xf32>
  %c = accel.grouped_conv %t, %v {groups = 2} : (tensor<1x4x4x24xf32>, tensor<24x1x1x12xf32>) -> tensor<1x4x4x24xf32>
  %d = accel.elementwise add %a, %c : (tensor<1x4x4x24xf32>, tensor<1x4x4x24xf32>) -> tensor<1x4x4x24xf32>
  %mean = accel.pool average %d {kernel = array<i64: 4, 4>} : (tensor<1x4x4x24xf32>) -> tensor<1x1x1x24xf32>
  %e = accel.grouped_conv %mean, %excite : (tensor<1x1x1x24xf32>, tensor<24x1x1x24xf32>) -> tensor<1x1x1x24xf32>
  %gate = accel.activation sigmoid %e : tensor<1x1x1x24xf32>
  %f = accel.elementwise mul %d, %gate : (tensor<1x4x4x24xf32>, tensor<1x1x1x24xf32>) -> tensor<1x4x4x24xf32>
  %y = accel.grouped_conv %f, %w : (tensor<1x4x4x24xf32>, tensor<8x1x1x24xf32>) -> tensor<1x4x4x8xf32>
  return %y : tensor<1x4x4x8xf32>
}

// Two groups of 24 and three of 16 cannot share a layout. The map goes on the int8 tensor.
// CHECK-LABEL: @groups_in_conflict
// CHECK: accel.grouped_conv {{.*}} -> tensor<1x4x4x64xi32>
// CHECK-COUNT-2: accel.channel_map {{.*}} -> tensor<64xi{{32|8}}>
// CHECK: accel.grouped_conv {{.*}} -> tensor<1x4x4x48xi32>
// CHECK-COUNT-4: accel.channel_map {{.*}} -> tensor<64xi{{32|8}}>
// CHECK: accel.channel_map {{.*}} : (tensor<1x4x4x48xi8>) -> tensor<1x4x4x64xi8>
// CHECK-COUNT-2: accel.channel_map {{.*}} -> tensor<64xi{{32|8}}>
// CHECK: accel.channel_map {{.*}} : (tensor<1x4x4x64xi8>) -> tensor<1x4x4x48xi8>
!bytes = tensor<1x4x4x48xi8>
!sums = tensor<1x4x4x48xi32>
func.func @groups_in_conflict(%x: tensor<1x4x4x96xi8>, %u: tensor<48x1x1x48xi8>, %v: tensor<48x1x1x32xi8>,
                              %m: tensor<48xi32>, %s: tensor<48xi8>) -> !bytes {
  %0 = accel.grouped_conv %x, %u {groups = 2} : (tensor<1x4x4x96xi8>, tensor<48x1x1x48xi8>) -> !sums
  %a = accel.rescale %0, %m, %s : (!sums, tensor<48xi32>, tensor<48xi8>) -> !bytes
  %1 = accel.grouped_conv %x, %v {groups = 3} : (tensor<1x4x4x96xi8>, tensor<48x1x1x32xi8>) -> !sums
  %b = accel.rescale %1, %m, %s : (!sums, tensor<48xi32>, tensor<48xi8>) -> !bytes
  %c = accel.rescale %a, %m, %s : (!bytes, tensor<48xi32>, tensor<48xi8>) -> !sums
  %d = accel.rescale %b, %m, %s : (!bytes, tensor<48xi32>, tensor<48xi8>) -> !sums
  %2 = accel.elementwise add %c, %d : (!sums, !sums) -> !sums
  %y = accel.rescale %2, %m, %s : (!sums, tensor<48xi32>, tensor<48xi8>) -> !bytes
  return %y : !bytes
}

// A foreign op sees the source's layout, also from within a region and in another block.
// CHECK-LABEL: @foreign_ops
// CHECK: %[[PADDED:.+]] = accel.grouped_conv {{.*}} {groups = 2 : i64, mine = "kept"}
// CHECK: %[[PLAIN:.+]] = accel.channel_map %[[PADDED]] [0 to 11, 16 to 27] {mine = "kept"}
// CHECK: "my.op"(%[[PLAIN]])
// CHECK: "my.yield"(%[[PLAIN]])
// CHECK: return %[[PLAIN]]
func.func @foreign_ops(%x: tensor<1x4x4x32xf32>, %w: tensor<24x1x1x16xf32>) -> tensor<1x4x4x24xf32> {
  %y = accel.grouped_conv %x, %w {groups = 2, mine = "kept"} : (tensor<1x4x4x32xf32>, tensor<24x1x1x16xf32>) -> tensor<1x4x4x24xf32>
  "my.op"(%y) ({
    "my.yield"(%y) : (tensor<1x4x4x24xf32>) -> ()
  }) : (tensor<1x4x4x24xf32>) -> ()
  cf.br ^exit
^exit:
  return %y : tensor<1x4x4x24xf32>
}

// CHECK-LABEL: @dynamic_shape
// CHECK-NEXT: tosa.abs %arg0
// CHECK-NEXT: return
func.func @dynamic_shape(%x: tensor<1x?x4x24xf32>) -> tensor<1x?x4x24xf32> {
  %y = tosa.abs %x : (tensor<1x?x4x24xf32>) -> tensor<1x?x4x24xf32>
  return %y : tensor<1x?x4x24xf32>
}

// CHECK-LABEL: @declaration
func.func private @declaration(tensor<1x4x4x24xf32>)
