// RUN: accel-opt %s --convert-accel-to-tosa | FileCheck %s

// CHECK-LABEL: func.func @fits_16_bits
// CHECK: dense<32767> : tensor<1xi16>
// CHECK: tosa.rescale {{.*}} scale32 = false
func.func @fits_16_bits(%x: tensor<1x1x1x2xi48>) -> tensor<1x1x1x2xi16> {
  %multiplier = arith.constant dense<32767> : tensor<2xi32>
  %shift = arith.constant dense<40> : tensor<2xi8>
  %y = accel.rescale %x, %multiplier, %shift
      : (tensor<1x1x1x2xi48>, tensor<2xi32>, tensor<2xi8>) -> tensor<1x1x1x2xi16>
  return %y : tensor<1x1x1x2xi16>
}

// CHECK-LABEL: func.func @is_not_cut_to_16_bits
// CHECK: dense<32768> : tensor<1xi32>
// CHECK: tosa.rescale {{.*}} scale32 = true
func.func @is_not_cut_to_16_bits(%x: tensor<1x1x1x2xi48>) -> tensor<1x1x1x2xi16> {
  %multiplier = arith.constant dense<32768> : tensor<2xi32>
  %shift = arith.constant dense<40> : tensor<2xi8>
  %y = accel.rescale %x, %multiplier, %shift
      : (tensor<1x1x1x2xi48>, tensor<2xi32>, tensor<2xi8>) -> tensor<1x1x1x2xi16>
  return %y : tensor<1x1x1x2xi16>
}
