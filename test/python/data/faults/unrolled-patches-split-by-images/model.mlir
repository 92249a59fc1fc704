func.func @main(%arg0: tensor<3x1x1x1xf16>) -> (tensor<3x1x1x1xf16>) {
%0 = "tosa.const"() <{values = dense<"0xd3b4b830"> : tensor<1x1x2x1xf16>}> : () -> tensor<1x1x2x1xf16>
%1 = "tosa.const"() <{values = dense<"0xa6c0"> : tensor<1xf16>}> : () -> tensor<1xf16>
%2 = "tosa.const"() <{values = dense<"0x0000"> : tensor<1xf16>}> : () -> tensor<1xf16>
%3 = "tosa.const"() <{values = dense<"0x0000"> : tensor<1xf16>}> : () -> tensor<1xf16>
%4 = tosa.conv2d %arg0, %0, %1, %2, %3 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 1>, acc_type = f32} : (tensor<3x1x1x1xf16>, tensor<1x1x2x1xf16>, tensor<1xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<3x1x1x1xf16>
return %4 : tensor<3x1x1x1xf16>
}
