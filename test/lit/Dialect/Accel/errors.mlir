// RUN: accel-opt %s --split-input-file --verify-diagnostics

func.func @grouped_conv_c1(%a: tensor<1x4x4x8xi8>, %b: tensor<9x1x1x3xi8>) {
  // expected-error @+1 {{(C1) 8 input channels and 9 filters of 3 do not make 3 groups}}
  %0 = accel.grouped_conv %a, %b {groups = 3} : (tensor<1x4x4x8xi8>, tensor<9x1x1x3xi8>) -> tensor<1x4x4x9xi32>
  return
}

// -----

func.func @grouped_conv_c2(%a: tensor<1x4x4x8xi8>, %b: tensor<8x3x3x8xi8>) {
  // expected-error @+1 {{(C2) expected a result of shape 1, 2, 2, 8}}
  %0 = accel.grouped_conv %a, %b : (tensor<1x4x4x8xi8>, tensor<8x3x3x8xi8>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @grouped_conv_c3(%a: tensor<1x4x4x8xi8>, %b: tensor<8x1x1x8xi8>) {
  // expected-error @+1 {{(C3) cannot convolve 'i8' with 'i8' to 'i8'}}
  %0 = accel.grouped_conv %a, %b : (tensor<1x4x4x8xi8>, tensor<8x1x1x8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @grouped_conv_c4(%a: tensor<1x4x4x8xi8>, %b: tensor<8x1x1x8xi8>, %c: tensor<1xi32>) {
  // expected-error @+1 {{(C4) expected a bias of 8 x 'i32'}}
  %0 = accel.grouped_conv %a, %b, %c : (tensor<1x4x4x8xi8>, tensor<8x1x1x8xi8>, tensor<1xi32>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @grouped_conv_c5(%a: tensor<1x4x4x8xi8>, %b: tensor<8x1x1x8xi8>) {
  // expected-error @+1 {{(C5) the zero point 128 does not suit 'i8'}}
  %0 = accel.grouped_conv %a, %b {input_zp = 128} : (tensor<1x4x4x8xi8>, tensor<8x1x1x8xi8>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @depthwise_conv_c1(%a: tensor<1x4x4x8xi8>, %b: tensor<1x1x4xi8>) {
  // expected-error @+1 {{(C1) has weights for 4 channels, not 8}}
  %0 = accel.depthwise_conv %a, %b : (tensor<1x4x4x8xi8>, tensor<1x1x4xi8>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @depthwise_conv_c2(%a: tensor<1x4x4x8xi8>, %b: tensor<1x1x8xi8>) {
  // expected-error @+1 {{(C2) expected a result of shape 1, 2, 4, 8}}
  %0 = accel.depthwise_conv %a, %b {stride = array<i64: 2, 1>} : (tensor<1x4x4x8xi8>, tensor<1x1x8xi8>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @depthwise_conv_c3(%a: tensor<1x4x4x8xf32>, %b: tensor<1x1x8xi8>) {
  // expected-error @+1 {{(C3) cannot convolve 'f32' with 'i8' to 'f32'}}
  %0 = accel.depthwise_conv %a, %b : (tensor<1x4x4x8xf32>, tensor<1x1x8xi8>) -> tensor<1x4x4x8xf32>
  return
}

// -----

func.func @depthwise_conv_c4(%a: tensor<1x4x4x8xi8>, %b: tensor<1x1x8xi8>, %c: tensor<8xi8>) {
  // expected-error @+1 {{(C4) expected a bias of 8 x 'i32'}}
  %0 = accel.depthwise_conv %a, %b, %c : (tensor<1x4x4x8xi8>, tensor<1x1x8xi8>, tensor<8xi8>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @depthwise_conv_c5(%a: tensor<1x4x4x8xf32>, %b: tensor<1x1x8xf32>) {
  // expected-error @+1 {{(C5) the zero point 1 does not suit 'f32'}}
  %0 = accel.depthwise_conv %a, %b {weight_zp = 1} : (tensor<1x4x4x8xf32>, tensor<1x1x8xf32>) -> tensor<1x4x4x8xf32>
  return
}

// -----

func.func @pool_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) cannot pool 'i8' to 'i32'}}
  %0 = accel.pool max %a {kernel = array<i64: 1, 1>} : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @pool_c2(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C2) expected a result of shape 1, 3, 3, 8}}
  %0 = accel.pool max %a {kernel = array<i64: 2, 2>} : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @pool_of_unknown_kind(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{expected one of max, min, sum, average}}
  %0 = accel.pool median %a {kernel = array<i64: 1, 1>} : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @pool_with_stride_0(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{each at least 1}}
  %0 = accel.pool max %a {kernel = array<i64: 1, 1>, stride = array<i64: 0, 1>} : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @elementwise_c1(%a: tensor<1x4x4x8xi32>) {
  // expected-error @+1 {{(C1) add takes 2 operands}}
  %0 = accel.elementwise add %a : (tensor<1x4x4x8xi32>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @elementwise_c2(%a: tensor<1x4x4x8xi32>, %b: tensor<1x4x4x1xi32>) {
  // expected-error @+1 {{(C2) cannot broadcast}}
  %0 = accel.elementwise add %a, %b : (tensor<1x4x4x8xi32>, tensor<1x4x4x1xi32>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @elementwise_c3(%a: tensor<1x4x4x8xf32>, %b: tensor<1x4x4x8xi32>) {
  // expected-error @+1 {{(C3) the element types do not suit add}}
  %0 = accel.elementwise add %a, %b : (tensor<1x4x4x8xf32>, tensor<1x4x4x8xi32>) -> tensor<1x4x4x8xf32>
  return
}

// -----

func.func @elementwise_c3_comparison(%a: tensor<1x4x4x8xi32>, %b: tensor<1x4x4x8xi32>) {
  // expected-error @+1 {{(C3) the element types do not suit greater}}
  %0 = accel.elementwise greater %a, %b : (tensor<1x4x4x8xi32>, tensor<1x4x4x8xi32>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @rescale_c1(%a: tensor<1x4x4x8xf32>, %b: tensor<8xi32>, %c: tensor<8xi8>) {
  // expected-error @+1 {{(C1) expected integer tensors of one shape}}
  %0 = accel.rescale %a, %b, %c : (tensor<1x4x4x8xf32>, tensor<8xi32>, tensor<8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @rescale_c2(%a: tensor<1x4x4x8xi32>, %b: tensor<8xi32>, %c: tensor<1xi8>) {
  // expected-error @+1 {{(C2) expected 8 x i8}}
  %0 = accel.rescale %a, %b, %c : (tensor<1x4x4x8xi32>, tensor<8xi32>, tensor<1xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @rescale_c3(%a: tensor<1x4x4x8xi32>, %b: tensor<8xi32>, %c: tensor<8xi8>) {
  // expected-error @+1 {{(C3) 'i32' cannot be unsigned}}
  %0 = accel.rescale %a, %b, %c {input_unsigned} : (tensor<1x4x4x8xi32>, tensor<8xi32>, tensor<8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @clamp_c2(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C2) no 'i8' lies between the bounds}}
  %0 = accel.clamp %a {low = 200.0, high = 300.0} : tensor<1x4x4x8xi8>
  return
}

// -----

func.func @pixel_map_c3(%a: tensor<1x1x1x8xi8>) {
  // expected-error @+1 {{(C3) the pad value}}
  %0 = accel.pixel_map %a images [0] lines [1 x pad, 0] columns [0] {pad_value = 300.0} : (tensor<1x1x1x8xi8>) -> tensor<1x2x1x8xi8>
  return
}

// -----

func.func @unroll_patches_c3(%a: tensor<1x1x1x8xi8>) {
  // expected-error @+1 {{(C3) the pad value}}
  %0 = accel.unroll_patches %a {kernel = array<i64: 1, 1>, pad_value = 0.5} : (tensor<1x1x1x8xi8>) -> tensor<1x1x1x8xi8>
  return
}

// -----

func.func @clamp_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) the low bound}}
  %0 = accel.clamp %a {low = 1.0, high = 0.0} : tensor<1x4x4x8xi8>
  return
}

// -----

func.func @table_c1(%a: tensor<1x4x4x8xi8>, %b: tensor<255xi8>) {
  // expected-error @+1 {{(C1) expected i8 through 256 x i8 to i8}}
  %0 = accel.table %a, %b : (tensor<1x4x4x8xi8>, tensor<255xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @activation_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) needs floats}}
  %0 = accel.activation sigmoid %a : tensor<1x4x4x8xi8>
  return
}

// -----

func.func @channel_map_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{in more than channels}}
  %0 = accel.channel_map %a [0 to 7] : (tensor<1x4x4x8xi8>) -> tensor<1x4x2x8xi8>
  return
}

// -----

func.func @channel_map_c2(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C2) expected 8 entries, each filler or below 8}}
  %0 = accel.channel_map %a [1 to 8] : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @channel_map_with_falling_run(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{expected a rising run of indices}}
  %0 = accel.channel_map %a [7 to 0] : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @shift_matmul_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) 'tensor<1x4x4x8xi8>' differs from}}
  %0 = accel.shift_matmul %a [0 to 7] : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @shift_matmul_c2(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C2) expected 8 entries}}
  %0 = accel.shift_matmul %a [0 to 6] : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @cyclic_shuffle_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) the amount 8 is outside [0, 8)}}
  %0 = accel.cyclic_shuffle %a by 8 : tensor<1x4x4x8xi8>
  return
}

// -----

func.func @arrange_weights_c1(%a: tensor<4x1x1x2xi8>) {
  // expected-error @+1 {{(C1) cannot arrange}}
  %0 = accel.arrange_weights %a outputs [0 to 2] inputs [0, 1] : (tensor<4x1x1x2xi8>) -> tensor<4x1x1x2xi8>
  return
}

// -----

func.func @arrange_weights_c2(%a: tensor<4x1x1x2xi8>) {
  // expected-error @+1 {{(C2) an entry is no trained channel}}
  %0 = accel.arrange_weights %a outputs [1 to 4] inputs [0, 1] : (tensor<4x1x1x2xi8>) -> tensor<4x1x1x2xi8>
  return
}

// -----

func.func @arrange_weights_c2_twice(%a: tensor<4x1x1x2xi8>) {
  // expected-error @+1 {{(C2) input channel 1 appears twice}}
  %0 = accel.arrange_weights %a outputs [0 to 3] inputs [1, 1] : (tensor<4x1x1x2xi8>) -> tensor<4x1x1x2xi8>
  return
}

// -----

func.func @arrange_weights_c3(%a: tensor<4x1x1x2xi8>) {
  // expected-error @+1 {{(C3) live cells lie outside the result's groups of 2}}
  %0 = accel.arrange_weights %a outputs [0 to 3] inputs [0, 2, 1, 3] {groups = 2} : (tensor<4x1x1x2xi8>) -> tensor<4x1x1x2xi8>
  return
}

// -----

func.func @pixel_map_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) changes the channels or the element type}}
  %0 = accel.pixel_map %a images [0] lines [0 to 3] columns [0 to 3] : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi32>
  return
}

// -----

func.func @pixel_map_c2(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C2) expected 4 entries on axis 1, each pad or below 4}}
  %0 = accel.pixel_map %a images [0] lines [1 to 4] columns [0 to 3] : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @pixel_concat_c1(%a: tensor<1x4x4x8xi8>, %b: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) the axis is 3}}
  %0 = accel.pixel_concat %a, %b along 3 : (tensor<1x4x4x8xi8>, tensor<1x4x4x8xi8>) -> tensor<1x4x4x16xi8>
  return
}

// -----

func.func @pixel_concat_c2(%a: tensor<1x4x4x8xi8>, %b: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C2) the operands do not add up}}
  %0 = accel.pixel_concat %a, %b along 1 : (tensor<1x4x4x8xi8>, tensor<1x4x4x8xi8>) -> tensor<1x7x4x8xi8>
  return
}

// -----

func.func @relayout_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) cannot turn}}
  %0 = accel.relayout %a : (tensor<1x4x4x8xi8>) -> tensor<127xi8>
  return
}

// -----

func.func @relayout_c2(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C2) expected a split of 128 elements}}
  %0 = accel.relayout %a {split = array<i64: 16, 8>, permutation = array<i64: 1, 1>} : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi8>
  return
}

// -----

func.func @unroll_patches_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) expected 32 channels}}
  %0 = accel.unroll_patches %a {kernel = array<i64: 2, 2>} : (tensor<1x4x4x8xi8>) -> tensor<1x3x3x8xi8>
  return
}

// -----

func.func @unroll_patches_c2(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C2) expected a result of shape 1, 3, 3, 32}}
  %0 = accel.unroll_patches %a {kernel = array<i64: 2, 2>} : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x32xi8>
  return
}

// -----

func.func @transfer_c1(%a: tensor<1x4x4x8xi8>) {
  // expected-error @+1 {{(C1) cannot go from core 1 to core 1}}
  %0 = accel.transfer %a from 1 to 1 : tensor<1x4x4x8xi8>
  return
}

// -----

func.func @dynamic_shape(%a: tensor<?x4x4x8xi8>) {
  // expected-error @+1 {{must be 4D statically shaped tensor}}
  %0 = accel.cyclic_shuffle %a by 1 : tensor<?x4x4x8xi8>
  return
}

// -----

func.func @host_c1(%a: tensor<4xi8>) {
  // expected-error @+1 {{(C1) the region must take the operands and yield the results}}
  %0 = accel.host %a : (tensor<4xi8>) -> tensor<4xi32> {
  ^bb0(%x: tensor<4xi8>):
    accel.yield %x : tensor<4xi8>
  }
  return
}

// -----

func.func @elementwise_c3_curve_on_integers(%x: tensor<1x2x2x4xi32>) -> tensor<1x2x2x4xi32> {
  // expected-error @+1 {{(C3) the element types do not suit exp}}
  %y = accel.elementwise exp %x : (tensor<1x2x2x4xi32>) -> tensor<1x2x2x4xi32>
  return %y : tensor<1x2x2x4xi32>
}

// -----

func.func @layer_yields_an_input(%x: tensor<1x4x4x16xf32>) {
  // expected-error @+1 {{(C1) the body must yield the result of its last op}}
  %y = accel.layer : tensor<1x4x4x16xf32> {
    %a = accel.activation tanh %x : tensor<1x4x4x16xf32>
    accel.yield %x : tensor<1x4x4x16xf32>
  }
  return
}

// -----

func.func @layer_with_two_roots(%x: tensor<1x4x4x16xf32>) {
  // expected-error @+1 {{(C2) no instruction does these ops together}}
  %y = accel.layer : tensor<1x4x4x16xf32> {
    %a = accel.elementwise exp %x : (tensor<1x4x4x16xf32>) -> tensor<1x4x4x16xf32>
    %b = accel.elementwise log %a : (tensor<1x4x4x16xf32>) -> tensor<1x4x4x16xf32>
    accel.yield %b : tensor<1x4x4x16xf32>
  }
  return
}

// -----

func.func @layer_of_a_foreign_op(%x: tensor<1x4x4x16xf32>) {
  // expected-error @+1 {{(C2) no instruction does these ops together}}
  %y = accel.layer : tensor<1x4x4x16xf32> {
    %a = math.exp %x : tensor<1x4x4x16xf32>
    accel.yield %a : tensor<1x4x4x16xf32>
  }
  return
}

// -----

func.func @layer_on_the_sender(%x: tensor<1x4x4x16xf32>) {
  // expected-error @+1 {{(C3) a transfer's layer is on the core that receives}}
  %y = accel.layer on 0 : tensor<1x4x4x16xf32> {
    %a = accel.transfer %x from 0 to 1 : tensor<1x4x4x16xf32>
    accel.yield %a : tensor<1x4x4x16xf32>
  }
  return
}
