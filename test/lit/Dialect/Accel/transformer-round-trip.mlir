// RUN: accel-opt %s | accel-opt | FileCheck %s
// RUN: accel-opt %s --mlir-print-op-generic | accel-opt | FileCheck %s
// RUN: accel-opt %s --emit-bytecode | accel-opt | FileCheck %s

!queries = tensor<4x3x1x8xi8>
!keys = tensor<2x5x1x8xi8>
!tokens = tensor<1x3x1x8xf32>

// CHECK-LABEL: func.func @attention
func.func @attention(%q: !queries, %k: !keys) {
  // CHECK: accel.matmul %arg0, %arg1 picks [0, 0 to 1, 1] {input_zp = -3 : i64, transposed, weight_zp = 2 : i64} : (tensor<4x3x1x8xi8>, tensor<2x5x1x8xi8>) -> tensor<4x3x1x5xi32>
  %0 = accel.matmul %q, %k picks [0, 0, 1, 1] {input_zp = -3, transposed, weight_zp = 2}
      : (!queries, !keys) -> tensor<4x3x1x5xi32>
  // CHECK: accel.transpose %arg1 : (tensor<2x5x1x8xi8>) -> tensor<2x8x1x5xi8>
  %1 = accel.transpose %k : (!keys) -> tensor<2x8x1x5xi8>
  // CHECK: accel.matmul %arg0, %1 picks [1, 0 to 1, 0] :
  %2 = accel.matmul %q, %1 picks [1, 0, 1, 0] : (!queries, tensor<2x8x1x5xi8>) -> tensor<4x3x1x5xi32>
  // CHECK: accel.reduce max %0 : (tensor<4x3x1x5xi32>) -> tensor<4x3x1x1xi32>
  %3 = accel.reduce max %0 : (tensor<4x3x1x5xi32>) -> tensor<4x3x1x1xi32>
  // CHECK: accel.reduce sum %arg0 {input_zp = 7 : i64} : (tensor<4x3x1x8xi8>) -> tensor<4x3x1x2xi32>
  %4 = accel.reduce sum %q {input_zp = 7} : (!queries) -> tensor<4x3x1x2xi32>
  return
}

// CHECK-LABEL: func.func @normalizations
func.func @normalizations(%x: !tokens) {
  // CHECK: accel.softmax %arg0 : tensor<1x3x1x8xf32>
  %0 = accel.softmax %x : !tokens
  // CHECK: accel.layer_norm %arg0 {epsilon = 2.500000e-01 : f64} : tensor<1x3x1x8xf32>
  %1 = accel.layer_norm %x {epsilon = 0.25} : !tokens
  // CHECK: accel.rms_norm %arg0 {epsilon = 5.000000e-01 : f64} : tensor<1x3x1x8xf32>
  %2 = accel.rms_norm %x {epsilon = 0.5} : !tokens
  return
}
