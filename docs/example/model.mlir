// A conv, an op of the machine's own, then a conv, a grouped conv of 2 x 24 channels and a conv.
!thin = tensor<1x8x8x20xf32>
!wide = tensor<1x8x8x48xf32>
!group = tensor<1x8x8x24xf32>
!one = tensor<1xf32>

func.func @main(%x: !thin) -> !thin {
  %zero = "tosa.const"() <{values = dense<0.0> : !one}> : () -> !one
  %w0 = "tosa.const"() <{values = dense<0.5> : tensor<20x1x1x20xf32>}> : () -> tensor<20x1x1x20xf32>
  %w1 = "tosa.const"() <{values = dense<1.0> : tensor<48x1x1x20xf32>}> : () -> tensor<48x1x1x20xf32>
  %w2 = "tosa.const"() <{values = dense<2.0> : tensor<24x3x3x24xf32>}> : () -> tensor<24x3x3x24xf32>
  %w3 = "tosa.const"() <{values = dense<3.0> : tensor<24x3x3x24xf32>}> : () -> tensor<24x3x3x24xf32>
  %w4 = "tosa.const"() <{values = dense<4.0> : tensor<20x1x1x48xf32>}> : () -> tensor<20x1x1x48xf32>
  %first = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %second = tosa.const_shape {values = dense<[0, 0, 0, 24]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %size = tosa.const_shape {values = dense<[1, 8, 8, 24]> : tensor<4xindex>} : () -> !tosa.shape<4>

  %a = tosa.conv2d %x, %w0, %zero, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (!thin, tensor<20x1x1x20xf32>, !one, !one, !one) -> !thin
  %clean = "npu.denoise"(%a) : (!thin) -> !thin
  %b = tosa.conv2d %clean, %w1, %zero, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (!thin, tensor<48x1x1x20xf32>, !one, !one, !one) -> !wide

  %b0 = tosa.slice %b, %first, %size : (!wide, !tosa.shape<4>, !tosa.shape<4>) -> !group
  %b1 = tosa.slice %b, %second, %size : (!wide, !tosa.shape<4>, !tosa.shape<4>) -> !group
  %c0 = tosa.conv2d %b0, %w2, %zero, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (!group, tensor<24x3x3x24xf32>, !one, !one, !one) -> !group
  %c1 = tosa.conv2d %b1, %w3, %zero, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (!group, tensor<24x3x3x24xf32>, !one, !one, !one) -> !group
  %c = tosa.concat %c0, %c1 {axis = 3 : i32} : (!group, !group) -> !wide

  %y = tosa.conv2d %c, %w4, %zero, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (!wide, tensor<20x1x1x48xf32>, !one, !one, !one) -> !thin
  return %y : !thin
}
