// RUN: accel-opt %s --convert-tosa-to-accel | FileCheck %s --implicit-check-not=tosa.

!map = tensor<1x2x3x4xf32>
!bytes = tensor<1x2x3x4xi8>

// CHECK-LABEL: func.func @identity(
// CHECK-NEXT: return %arg0
func.func @identity(%a: !map) -> !map {
  %y = tosa.identity %a : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @reshape(
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %arg0 : (tensor<1x2x3x4xf32>) -> tensor<6x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @reshape(%a: !map) -> tensor<6x4xf32> {
  %shape = tosa.const_shape {values = dense<[6, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.reshape %a, %shape : (!map, !tosa.shape<2>) -> tensor<6x4xf32>
  return %y : tensor<6x4xf32>
}

// CHECK-LABEL: func.func @transpose(
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %arg0 {permutation = array<i64: 1, 0>, split = array<i64: 6, 4>}
// CHECK-SAME: : (tensor<1x2x3x4xf32>) -> tensor<1x4x2x3xf32>
// CHECK-NEXT: return %[[Y]]
func.func @transpose(%a: !map) -> tensor<1x4x2x3xf32> {
  %y = tosa.transpose %a {perms = array<i32: 0, 3, 1, 2>} : (!map) -> tensor<1x4x2x3xf32>
  return %y : tensor<1x4x2x3xf32>
}

// CHECK-LABEL: func.func @concat_channels(
// CHECK-NEXT: %[[Y:.+]] = accel.channel_map %arg0, %arg1 [0 to 5] : (tensor<1x2x3x4xf32>, tensor<1x2x3x2xf32>) -> tensor<1x2x3x6xf32>
// CHECK-NEXT: return %[[Y]]
func.func @concat_channels(%a: !map, %b: tensor<1x2x3x2xf32>) -> tensor<1x2x3x6xf32> {
  %y = tosa.concat %a, %b {axis = 3 : i32} : (!map, tensor<1x2x3x2xf32>) -> tensor<1x2x3x6xf32>
  return %y : tensor<1x2x3x6xf32>
}

// CHECK-LABEL: func.func @concat_lines(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_concat %arg0, %arg1 along 1 : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x4x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @concat_lines(%a: !map, %b: !map) -> tensor<1x4x3x4xf32> {
  %y = tosa.concat %a, %b {axis = 1 : i32} : (!map, !map) -> tensor<1x4x3x4xf32>
  return %y : tensor<1x4x3x4xf32>
}

// CHECK-LABEL: func.func @reverse_channels(
// CHECK-NEXT: %[[Y:.+]] = accel.channel_map %arg0 [3, 2, 1, 0] : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @reverse_channels(%a: !map) -> !map {
  %y = tosa.reverse %a {axis = 3 : i32} : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @reverse_columns(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %arg0 images [0] lines [0 to 1] columns [2, 1, 0] : {{.*}} -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @reverse_columns(%a: !map) -> !map {
  %y = tosa.reverse %a {axis = 2 : i32} : (!map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @slice(
// CHECK-NEXT: %[[C:.+]] = accel.channel_map %arg0 [2 to 3] : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x2xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %[[C]] images [0] lines [1] columns [0 to 1] : {{.*}} -> tensor<1x1x2x2xf32>
// CHECK-NEXT: return %[[Y]]
func.func @slice(%a: !map) -> tensor<1x1x2x2xf32> {
  %start = tosa.const_shape {values = dense<[0, 1, 0, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %size = tosa.const_shape {values = dense<[1, 1, 2, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %y = tosa.slice %a, %start, %size : (!map, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x1x2x2xf32>
  return %y : tensor<1x1x2x2xf32>
}

// CHECK-LABEL: func.func @tile(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %arg0 images [0] lines [0 to 1, 0 to 1] columns [0 to 2] : {{.*}} -> tensor<1x4x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @tile(%a: !map) -> tensor<1x4x3x4xf32> {
  %times = tosa.const_shape {values = dense<[1, 2, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %y = tosa.tile %a, %times : (!map, !tosa.shape<4>) -> tensor<1x4x3x4xf32>
  return %y : tensor<1x4x3x4xf32>
}

// CHECK-LABEL: func.func @pad_pixels(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %arg0 images [0] lines [1 x pad, 0 to 1] columns [0 to 2, 2 x pad] {pad_value = -7.000000e+00 : f64} : {{.*}} -> tensor<1x3x5x4xi8>
// CHECK-NEXT: return %[[Y]]
func.func @pad_pixels(%a: !bytes) -> tensor<1x3x5x4xi8> {
  %sides = tosa.const_shape {values = dense<[0, 0, 1, 0, 0, 2, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %value = "tosa.const"() <{values = dense<-7> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.pad %a, %sides, %value : (!bytes, !tosa.shape<8>, tensor<1xi8>) -> tensor<1x3x5x4xi8>
  return %y : tensor<1x3x5x4xi8>
}

// CHECK-LABEL: func.func @pad_channels(
// CHECK-DAG: %[[P:.+]] = arith.constant dense<-7> : tensor<1x2x3x2xi8>
// CHECK-DAG: %[[Y:.+]] = accel.channel_map %[[P]], %arg0 [0, 2 to 5, 1] : {{.*}} -> tensor<1x2x3x6xi8>
// CHECK: return %[[Y]]
func.func @pad_channels(%a: !bytes) -> tensor<1x2x3x6xi8> {
  %sides = tosa.const_shape {values = dense<[0, 0, 0, 0, 0, 0, 1, 1]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %value = "tosa.const"() <{values = dense<-7> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.pad %a, %sides, %value : (!bytes, !tosa.shape<8>, tensor<1xi8>) -> tensor<1x2x3x6xi8>
  return %y : tensor<1x2x3x6xi8>
}

// CHECK-LABEL: func.func @gather(
// CHECK-NEXT: %[[X:.+]] = accel.relayout %arg0 : (tensor<1x3x4xf32>) -> tensor<1x1x3x4xf32>
// CHECK-NEXT: %[[P:.+]] = accel.pixel_map %[[X]] images [0] lines [0] columns [2, 0] : {{.*}} -> tensor<1x1x2x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[P]] : (tensor<1x1x2x4xf32>) -> tensor<1x2x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @gather(%a: tensor<1x3x4xf32>) -> tensor<1x2x4xf32> {
  %at = "tosa.const"() <{values = dense<[[2, 0]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %y = tosa.gather %a, %at : (tensor<1x3x4xf32>, tensor<1x2xi32>) -> tensor<1x2x4xf32>
  return %y : tensor<1x2x4xf32>
}

// The batches lie end to end, so the second one starts at 3.
// CHECK-LABEL: func.func @gather_per_batch(
// CHECK-NEXT: %[[X:.+]] = accel.relayout %arg0 : (tensor<2x3x4xf32>) -> tensor<1x1x6x4xf32>
// CHECK-NEXT: %[[P:.+]] = accel.pixel_map %[[X]] images [0] lines [0] columns [2, 0, 4, 3] : {{.*}} -> tensor<1x1x4x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[P]] : (tensor<1x1x4x4xf32>) -> tensor<2x2x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @gather_per_batch(%a: tensor<2x3x4xf32>) -> tensor<2x2x4xf32> {
  %at = "tosa.const"() <{values = dense<[[2, 0], [1, 0]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %y = tosa.gather %a, %at : (tensor<2x3x4xf32>, tensor<2x2xi32>) -> tensor<2x2x4xf32>
  return %y : tensor<2x2x4xf32>
}

// The updates are columns 3 and 4 of the concat, and replace columns 2 and 0.
// CHECK-LABEL: func.func @scatter(
// CHECK-NEXT: %[[A:.+]] = accel.relayout %arg0 : (tensor<1x3x4xf32>) -> tensor<1x1x3x4xf32>
// CHECK-NEXT: %[[B:.+]] = accel.relayout %arg1 : (tensor<1x2x4xf32>) -> tensor<1x1x2x4xf32>
// CHECK-NEXT: %[[C:.+]] = accel.pixel_concat %[[A]], %[[B]] along 2
// CHECK-NEXT: %[[P:.+]] = accel.pixel_map %[[C]] images [0] lines [0] columns [4, 1, 3] : {{.*}} -> tensor<1x1x3x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %[[P]] : (tensor<1x1x3x4xf32>) -> tensor<1x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @scatter(%a: tensor<1x3x4xf32>, %b: tensor<1x2x4xf32>) -> tensor<1x3x4xf32> {
  %at = "tosa.const"() <{values = dense<[[2, 0]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %y = tosa.scatter %a, %at, %b : (tensor<1x3x4xf32>, tensor<1x2xi32>, tensor<1x2x4xf32>) -> tensor<1x3x4xf32>
  return %y : tensor<1x3x4xf32>
}

// The lines are sampled at -1/4, 1/4, 3/4 and 5/4.
// CHECK-LABEL: func.func @resize_nearest(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %arg0 images [0] lines [0, 0 to 1, 1] columns [0 to 2] : {{.*}} -> tensor<1x4x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @resize_nearest(%a: !map) -> tensor<1x4x3x4xf32> {
  %scale = tosa.const_shape {values = dense<[4, 2, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.resize %a, %scale, %offset, %border {mode = NEAREST_NEIGHBOR}
      : (!map, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x3x4xf32>
  return %y : tensor<1x4x3x4xf32>
}

// Each axis is sampled at 0, 1/2 and 1. Integer weights count halves, and nothing divides by them.
// CHECK-LABEL: func.func @resize_bilinear(
// CHECK-DAG: %[[TOP:.+]] = accel.pixel_map %arg0 images [0] lines [0, 0 to 1] columns [0 to 1] :
// CHECK-DAG: %[[W0:.+]] = arith.constant dense<{{\[+}}2]], {{\[+}}1]], {{\[+}}2]]]]> : tensor<1x3x1x1xi32>
// CHECK-DAG: %[[A:.+]] = accel.elementwise mul %[[TOP]], %[[W0]] : {{.*}} -> tensor<1x3x2x1xi32>
// CHECK-DAG: %[[BOTTOM:.+]] = accel.pixel_map %arg0 images [0] lines [1, 1, 1] columns [0 to 1] :
// CHECK-DAG: %[[W1:.+]] = arith.constant dense<{{\[+}}0]], {{\[+}}1]], {{\[+}}0]]]]> : tensor<1x3x1x1xi32>
// CHECK-DAG: %[[B:.+]] = accel.elementwise mul %[[BOTTOM]], %[[W1]] :
// CHECK-DAG: %[[LINES:.+]] = accel.elementwise add %[[A]], %[[B]] :
// CHECK-DAG: %[[LEFT:.+]] = accel.pixel_map %[[LINES]] images [0] lines [0 to 2] columns [0, 0 to 1] :
// CHECK-DAG: %[[W2:.+]] = arith.constant dense<{{\[+}}2], [1], [2]]]]> : tensor<1x1x3x1xi32>
// CHECK-DAG: %[[C:.+]] = accel.elementwise mul %[[LEFT]], %[[W2]] :
// CHECK-DAG: %[[RIGHT:.+]] = accel.pixel_map %[[LINES]] images [0] lines [0 to 2] columns [1, 1, 1] :
// CHECK-DAG: %[[W3:.+]] = arith.constant dense<{{\[+}}0], [1], [0]]]]> : tensor<1x1x3x1xi32>
// CHECK-DAG: %[[D:.+]] = accel.elementwise mul %[[RIGHT]], %[[W3]] :
// CHECK-DAG: %[[Y:.+]] = accel.elementwise add %[[C]], %[[D]] : {{.*}} -> tensor<1x3x3x1xi32>
// CHECK: return %[[Y]]
func.func @resize_bilinear(%a: tensor<1x2x2x1xi8>) -> tensor<1x3x3x1xi32> {
  %scale = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.resize %a, %scale, %offset, %border {mode = BILINEAR}
      : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x3x3x1xi32>
  return %y : tensor<1x3x3x1xi32>
}
