// RUN: accel-opt %s --split-input-file --verify-diagnostics

func.func @matmul_c1(%a: tensor<2x3x1x8xi8>, %b: tensor<2x8x1x5xi8>) {
  // expected-error @+1 {{(C1) the shapes are not those of a product of matrices}}
  %0 = accel.matmul %a, %b picks [0, 1] {transposed} : (tensor<2x3x1x8xi8>, tensor<2x8x1x5xi8>) -> tensor<2x3x1x5xi32>
  return
}

// -----

func.func @matmul_c2_count(%a: tensor<2x3x1x8xi8>, %b: tensor<2x8x1x5xi8>) {
  // expected-error @+1 {{(C2) expected 2 picks, each below 2}}
  %0 = accel.matmul %a, %b picks [0] : (tensor<2x3x1x8xi8>, tensor<2x8x1x5xi8>) -> tensor<2x3x1x5xi32>
  return
}

// -----

func.func @matmul_c2_range(%a: tensor<2x3x1x8xi8>, %b: tensor<2x8x1x5xi8>) {
  // expected-error @+1 {{(C2) expected 2 picks, each below 2}}
  %0 = accel.matmul %a, %b picks [0, 2] : (tensor<2x3x1x8xi8>, tensor<2x8x1x5xi8>) -> tensor<2x3x1x5xi32>
  return
}

// -----

func.func @matmul_c3(%a: tensor<2x3x1x8xi8>, %b: tensor<2x8x1x5xi8>) {
  // expected-error @+1 {{(C3) cannot multiply 'i8' by 'i8' to 'i8'}}
  %0 = accel.matmul %a, %b picks [0, 1] : (tensor<2x3x1x8xi8>, tensor<2x8x1x5xi8>) -> tensor<2x3x1x5xi8>
  return
}

// -----

func.func @matmul_c5(%a: tensor<2x3x1x8xi8>, %b: tensor<2x8x1x5xi8>) {
  // expected-error @+1 {{(C5) the zero point 128 does not suit 'i8'}}
  %0 = accel.matmul %a, %b picks [0, 1] {weight_zp = 128} : (tensor<2x3x1x8xi8>, tensor<2x8x1x5xi8>) -> tensor<2x3x1x5xi32>
  return
}

// -----

func.func @matmul_c5_floats(%a: tensor<2x3x1x8xf32>, %b: tensor<2x8x1x5xf32>) {
  // expected-error @+1 {{(C5) the zero point 1 does not suit 'f32'}}
  %0 = accel.matmul %a, %b picks [0, 1] {input_zp = 1} : (tensor<2x3x1x8xf32>, tensor<2x8x1x5xf32>) -> tensor<2x3x1x5xf32>
  return
}

// -----

func.func @reduce_c1(%a: tensor<1x3x1x8xi8>) {
  // expected-error @+1 {{(C1) cannot reduce 'tensor<1x3x1x8xi8>' to 'tensor<1x3x1x3xi8>'}}
  %0 = accel.reduce max %a : (tensor<1x3x1x8xi8>) -> tensor<1x3x1x3xi8>
  return
}

// -----

func.func @reduce_c2(%a: tensor<1x3x1x8xi8>) {
  // expected-error @+1 {{(C2) cannot reduce 'i8' to 'i32'}}
  %0 = accel.reduce max %a : (tensor<1x3x1x8xi8>) -> tensor<1x3x1x1xi32>
  return
}

// -----

func.func @reduce_c3(%a: tensor<1x3x1x8xf32>) {
  // expected-error @+1 {{(C3) an average is a sum and a division}}
  %0 = accel.reduce average %a : (tensor<1x3x1x8xf32>) -> tensor<1x3x1x1xf32>
  return
}

// -----

func.func @softmax_c1(%a: tensor<1x3x1x8xi8>) {
  // expected-error @+1 {{(C1) needs floats}}
  %0 = accel.softmax %a : tensor<1x3x1x8xi8>
  return
}

// -----

func.func @layer_norm_c1(%a: tensor<1x3x1x8xi8>) {
  // expected-error @+1 {{(C1) needs floats}}
  %0 = accel.layer_norm %a {epsilon = 0.25} : tensor<1x3x1x8xi8>
  return
}

// -----

func.func @rms_norm_c1(%a: tensor<1x3x1x8xi8>) {
  // expected-error @+1 {{(C1) needs floats}}
  %0 = accel.rms_norm %a {epsilon = 0.25} : tensor<1x3x1x8xi8>
  return
}

// -----

func.func @transpose_c1(%a: tensor<1x3x2x8xi8>) {
  // expected-error @+1 {{(C1) cannot transpose 'tensor<1x3x2x8xi8>' to 'tensor<1x8x2x3xi8>'}}
  %0 = accel.transpose %a : (tensor<1x3x2x8xi8>) -> tensor<1x8x2x3xi8>
  return
}

// -----

func.func @transpose_c1_type(%a: tensor<1x3x1x8xi48>) {
  // expected-error @+1 {{(C1) cannot transpose 'tensor<1x3x1x8xi48>' to 'tensor<1x8x1x3xi48>'}}
  %0 = accel.transpose %a : (tensor<1x3x1x8xi48>) -> tensor<1x8x1x3xi48>
  return
}
