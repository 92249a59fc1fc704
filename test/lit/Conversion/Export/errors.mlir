// RUN: accel-opt %s --split-input-file --verify-diagnostics --convert-accel-to-linalg
// RUN: accel-opt %s --split-input-file --verify-diagnostics --convert-accel-to-tosa

func.func @elided_weights(%x: tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32> {
  // expected-error @+1 {{the file has no data for the constant '__elided__'}}
  %w = arith.constant dense_resource<__elided__> : tensor<1x1x2xf32>
  // expected-error @+1 {{cannot export accel.depthwise_conv}}
  %y = accel.depthwise_conv %x, %w : (tensor<1x1x1x2xf32>, tensor<1x1x2xf32>) -> tensor<1x1x1x2xf32>
  return %y : tensor<1x1x1x2xf32>
}

// -----

func.func @no_elements(%x: tensor<1x0x1x2xf32>) -> tensor<1x0x1x2xf32> {
  // expected-error @+1 {{cannot export accel.cyclic_shuffle}}
  %y = accel.cyclic_shuffle %x by 1 : tensor<1x0x1x2xf32>
  return %y : tensor<1x0x1x2xf32>
}
