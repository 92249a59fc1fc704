// RUN: accel-compile %s --entry=epilogue --emit=isa | FileCheck %s --check-prefix=EPILOGUE
// RUN: accel-compile %s --entry=rotation --emit=isa --target=ref16-rot -O0 | FileCheck %s --check-prefix=CIRCUIT
// RUN: accel-compile %s --entry=rotation --emit=isa -O0 | FileCheck %s --check-prefix=MATRICES
// RUN: accel-compile %s --entry=computed_weights --emit=isa --no-host | FileCheck %s --check-prefix=WEIGHTS
// RUN: not accel-compile %s --entry=misplaced --target=ref16x4 -o %t 2>&1 | FileCheck %s --check-prefix=MISPLACED

// EPILOGUE:     accel_isa.drain({{.*}}scale = {{.*}}zero_point = -10, clamp = {low = -10, high = 127}
// EPILOGUE-NOT: accel_isa.elementwise
func.func @epilogue(%x: tensor<1x4x4x16xi8>) -> tensor<1x4x4x16xi8> {
  %w = arith.constant dense<1> : tensor<16x1x1x16xi8>
  %m = arith.constant dense<1073741824> : tensor<16xi32>
  %s = arith.constant dense<31> : tensor<16xi8>
  %a = accel.grouped_conv %x, %w : (tensor<1x4x4x16xi8>, tensor<16x1x1x16xi8>) -> tensor<1x4x4x16xi32>
  %b = accel.rescale %a, %m, %s {output_zp = -10}
      : (tensor<1x4x4x16xi32>, tensor<16xi32>, tensor<16xi8>) -> tensor<1x4x4x16xi8>
  %c = accel.clamp %b {low = -10.0, high = 127.0} : tensor<1x4x4x16xi8>
  return %c : tensor<1x4x4x16xi8>
}

// CIRCUIT-NOT: moves_data
// CIRCUIT:     accel_isa.matmul({{.*}}rotation = {channels = 32, amount = 5}
// CIRCUIT-NOT: moves_data
// MATRICES:    moves_data
func.func @rotation(%x: tensor<1x4x4x32xf32>) -> tensor<1x4x4x32xf32> {
  %w = arith.constant dense<1.0> : tensor<32x1x1x16xf32>
  %a = accel.grouped_conv %x, %w {groups = 2} : (tensor<1x4x4x32xf32>, tensor<32x1x1x16xf32>) -> tensor<1x4x4x32xf32>
  %b = accel.cyclic_shuffle %a by 5 : tensor<1x4x4x32xf32>
  %c = accel.grouped_conv %b, %w {groups = 2} : (tensor<1x4x4x32xf32>, tensor<32x1x1x16xf32>) -> tensor<1x4x4x32xf32>
  return %c : tensor<1x4x4x32xf32>
}

// The matrix unit transposes the weights, which it takes as integers.
// WEIGHTS: accel_isa.matmul({{.*}}weight_type = i32, format = output_major
func.func @computed_weights(%a: tensor<1x1x12x12xf32>, %x: tensor<1x1x12x32xf32>) -> tensor<1x1x12x32xf32> {
  %v = accel.activation tanh %x : tensor<1x1x12x32xf32>
  %t = accel.relayout %v {permutation = array<i64: 1, 0>, split = array<i64: 12, 32>}
      : (tensor<1x1x12x32xf32>) -> tensor<32x1x1x12xf32>
  %y = accel.grouped_conv %a, %t : (tensor<1x1x12x12xf32>, tensor<32x1x1x12xf32>) -> tensor<1x1x12x32xf32>
  return %y : tensor<1x1x12x32xf32>
}

func.func @misplaced(%x: tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32> {
  // MISPLACED: fusion.mlir:[[@LINE+1]]:8: error: core 1 reads this value of core 0 without an accel.transfer
  %a = accel.activation tanh %x {accel.core = 0} : tensor<1x4x4x8xf32>
  %b = accel.activation sigmoid %a {accel.core = 1} : tensor<1x4x4x8xf32>
  return %b : tensor<1x4x4x8xf32>
}
