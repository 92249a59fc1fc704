// RUN: accel-opt %s --convert-linalg-to-accel | FileCheck %s --implicit-check-not=linalg.

!map = tensor<1x2x3x4xf32>

// CHECK-LABEL: func.func @expand_shape(
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %arg0 : (tensor<6x4xf32>) -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @expand_shape(%a: tensor<6x4xf32>) -> !map {
  %y = tensor.expand_shape %a [[0, 1, 2], [3]] output_shape [1, 2, 3, 4] : tensor<6x4xf32> into !map
  return %y : !map
}

// CHECK-LABEL: func.func @collapse_shape(
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %arg0 : (tensor<1x2x3x4xf32>) -> tensor<6x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @collapse_shape(%a: !map) -> tensor<6x4xf32> {
  %y = tensor.collapse_shape %a [[0, 1, 2], [3]] : !map into tensor<6x4xf32>
  return %y : tensor<6x4xf32>
}

// CHECK-LABEL: func.func @reshape(
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %arg0 : (tensor<1x2x3x4xf32>) -> tensor<3x8xf32>
// CHECK-NEXT: return %[[Y]]
func.func @reshape(%a: !map, %b: tensor<2xindex>) -> tensor<3x8xf32> {
  %y = tensor.reshape %a(%b) : (!map, tensor<2xindex>) -> tensor<3x8xf32>
  return %y : tensor<3x8xf32>
}

// CHECK-LABEL: func.func @cast(
// CHECK-NEXT: return %arg0
func.func @cast(%a: !map) -> !map {
  %y = tensor.cast %a : !map to !map
  return %y : !map
}

// CHECK-LABEL: func.func @concat_channels(
// CHECK-NEXT: %[[Y:.+]] = accel.channel_map %arg0, %arg1 [0 to 7] : {{.*}} -> tensor<1x2x3x8xf32>
// CHECK-NEXT: return %[[Y]]
func.func @concat_channels(%a: !map, %b: !map) -> tensor<1x2x3x8xf32> {
  %y = tensor.concat dim(3) %a, %b : (!map, !map) -> tensor<1x2x3x8xf32>
  return %y : tensor<1x2x3x8xf32>
}

// CHECK-LABEL: func.func @concat_columns(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_concat %arg0, %arg1 along 2 : {{.*}} -> tensor<1x2x6x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @concat_columns(%a: !map, %b: !map) -> tensor<1x2x6x4xf32> {
  %y = tensor.concat dim(2) %a, %b : (!map, !map) -> tensor<1x2x6x4xf32>
  return %y : tensor<1x2x6x4xf32>
}

// CHECK-LABEL: func.func @splat(
// CHECK-DAG: %[[Y:.+]] = arith.constant dense<1.500000e+00> : tensor<1x2x3x4xf32>
// CHECK: return %[[Y]]
func.func @splat() -> !map {
  %k = arith.constant 1.5 : f32
  %y = tensor.splat %k : !map
  return %y : !map
}

// CHECK-LABEL: func.func @fill(
// CHECK-DAG: %[[Y:.+]] = arith.constant dense<1.500000e+00> : tensor<1x2x3x4xf32>
// CHECK: return %[[Y]]
func.func @fill() -> !map {
  %k = arith.constant 1.5 : f32
  %empty = tensor.empty() : !map
  %y = linalg.fill ins(%k : f32) outs(%empty : !map) -> !map
  return %y : !map
}

// CHECK-LABEL: func.func @pad(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %arg0 images [0] lines [1 x pad, 0 to 1] columns [0 to 2, 2 x pad] {pad_value = 1.500000e+00 : f64} : {{.*}} -> tensor<1x3x5x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @pad(%a: !map) -> tensor<1x3x5x4xf32> {
  %k = arith.constant 1.5 : f32
  %y = tensor.pad %a low[0, 1, 0, 0] high[0, 0, 2, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %k : f32
  } : !map to tensor<1x3x5x4xf32>
  return %y : tensor<1x3x5x4xf32>
}

// CHECK-LABEL: func.func @extract_slice(
// CHECK-NEXT: %[[C:.+]] = accel.channel_map %arg0 [1, 3] :
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %[[C]] images [0] lines [1] columns [0, 2] : {{.*}} -> tensor<1x1x2x2xf32>
// CHECK-NEXT: return %[[Y]]
func.func @extract_slice(%a: !map) -> tensor<1x1x2x2xf32> {
  %y = tensor.extract_slice %a[0, 1, 0, 1] [1, 1, 2, 2] [1, 1, 2, 2] : !map to tensor<1x1x2x2xf32>
  return %y : tensor<1x1x2x2xf32>
}

// CHECK-LABEL: func.func @insert_into_a_splat(
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %arg0 images [0] lines [0 to 1] columns [0, 1 x pad, 1] {pad_value = 1.500000e+00 : f64} : {{.*}} -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @insert_into_a_splat(%a: tensor<1x2x2x4xf32>) -> !map {
  %base = arith.constant dense<1.5> : !map
  %y = tensor.insert_slice %a into %base[0, 0, 0, 0] [1, 2, 2, 4] [1, 1, 2, 1] : tensor<1x2x2x4xf32> into !map
  return %y : !map
}

// CHECK-LABEL: func.func @insert_channels(
// CHECK-NEXT: %[[Y:.+]] = accel.channel_map %arg1, %arg0 [0, 4 to 5, 3] : {{.*}} -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @insert_channels(%a: tensor<1x2x3x2xf32>, %b: !map) -> !map {
  %y = tensor.insert_slice %a into %b[0, 0, 0, 1] [1, 2, 3, 2] [1, 1, 1, 1] : tensor<1x2x3x2xf32> into !map
  return %y : !map
}

// CHECK-LABEL: func.func @insert_a_corner(
// CHECK-DAG: %[[TRUE:.+]] = arith.constant dense<true> : tensor<1x1x2x1xi1>
// CHECK-DAG: %[[MASK:.+]] = accel.pixel_map %[[TRUE]] images [0] lines [1 x pad, 0] columns [1 x pad, 0 to 1] : {{.*}} -> tensor<1x2x3x1xi1>
// CHECK-DAG: %[[PART:.+]] = accel.pixel_map %arg0 images [0] lines [1 x pad, 0] columns [1 x pad, 0 to 1] : {{.*}} -> tensor<1x2x3x1xf32>
// CHECK-DAG: %[[Y:.+]] = accel.elementwise select %[[MASK]], %[[PART]], %arg1 :
// CHECK: return %[[Y]]
func.func @insert_a_corner(%a: tensor<1x1x2x1xf32>, %b: tensor<1x2x3x1xf32>) -> tensor<1x2x3x1xf32> {
  %y = tensor.insert_slice %a into %b[0, 1, 1, 0] [1, 1, 2, 1] [1, 1, 1, 1] : tensor<1x1x2x1xf32> into tensor<1x2x3x1xf32>
  return %y : tensor<1x2x3x1xf32>
}

// CHECK-LABEL: func.func @transpose(
// CHECK-NEXT: %[[Y:.+]] = accel.relayout %arg0 {permutation = array<i64: 1, 0>, split = array<i64: 6, 4>}
// CHECK-SAME: : (tensor<1x2x3x4xf32>) -> tensor<1x4x2x3xf32>
// CHECK-NEXT: return %[[Y]]
func.func @transpose(%a: !map) -> tensor<1x4x2x3xf32> {
  %empty = tensor.empty() : tensor<1x4x2x3xf32>
  %y = linalg.transpose ins(%a : !map) outs(%empty : tensor<1x4x2x3xf32>) permutation = [0, 3, 1, 2]
  return %y : tensor<1x4x2x3xf32>
}

// CHECK-LABEL: func.func @broadcast(
// CHECK-NEXT: %[[X:.+]] = accel.relayout %arg0 : (tensor<4xf32>) -> tensor<1x1x1x4xf32>
// CHECK-NEXT: %[[Y:.+]] = accel.pixel_map %[[X]] images [0] lines [0, 0] columns [0, 0, 0] : {{.*}} -> tensor<1x2x3x4xf32>
// CHECK-NEXT: return %[[Y]]
func.func @broadcast(%a: tensor<4xf32>) -> !map {
  %empty = tensor.empty() : !map
  %y = linalg.broadcast ins(%a : tensor<4xf32>) outs(%empty : !map) dimensions = [0, 1, 2]
  return %y : !map
}
