func.func @main(%arg2: tensor<1x7x3x10xf32>) -> (tensor<1x8x3x10xf32>) {
%8 = "tosa.const"() <{values = dense<"0xbb2a563ffc9afc3e1da18c3f324202bfb7eddf3f671619bfa85db7be6cb516bfd03372bf153cc53f"> : tensor<1x1x10x1xf32>}> : () -> tensor<1x1x10x1xf32>
%9 = "tosa.const"() <{values = dense<"0x7e163a3f"> : tensor<1xf32>}> : () -> tensor<1xf32>
%10 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xf32>}> : () -> tensor<1xf32>
%11 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xf32>}> : () -> tensor<1xf32>
%12 = tosa.depthwise_conv2d %arg2, %8, %9, %10, %11 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 1, 0, 0>, acc_type = f32} : (tensor<1x7x3x10xf32>, tensor<1x1x10x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x3x10xf32>
return %12 : tensor<1x8x3x10xf32>
}
