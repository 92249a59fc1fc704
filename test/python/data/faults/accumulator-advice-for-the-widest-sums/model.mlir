func.func @main(%arg0: tensor<1x1x1x1xi8>, %arg2: tensor<1x1x1x1xi8>) -> (tensor<1x1x1x3xi8>) {
%10 = "tosa.const"() <{values = dense<"0x5dd569"> : tensor<3x1x1x1xi8>}> : () -> tensor<3x1x1x1xi8>
%11 = "tosa.const"() <{values = dense<"0xa70a0000d80200007c0d0000"> : tensor<3xi32>}> : () -> tensor<3xi32>
%12 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%13 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%14 = tosa.conv2d %arg0, %10, %11, %12, %13 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x1x1x1xi8>, tensor<3x1x1x1xi8>, tensor<3xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x3xi32>
%15 = "tosa.const"() <{values = dense<"0x75b5e16e"> : tensor<1xi32>}> : () -> tensor<1xi32>
%16 = "tosa.const"() <{values = dense<"0x23"> : tensor<1xi8>}> : () -> tensor<1xi8>
%17 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%18 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%19 = tosa.rescale %14, %15, %16, %17, %18 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x1x1x3xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x1x3xi8>
%20 = "tosa.const"() <{values = dense<"0x66bdc067"> : tensor<1xi32>}> : () -> tensor<1xi32>
%21 = "tosa.const"() <{values = dense<"0x12"> : tensor<1xi8>}> : () -> tensor<1xi8>
%22 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%23 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%24 = tosa.rescale %19, %20, %21, %22, %23 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x1x1x3xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1x1x1x3xi32>
%25 = "tosa.const"() <{values = dense<"0x64601e44"> : tensor<1xi32>}> : () -> tensor<1xi32>
%26 = "tosa.const"() <{values = dense<"0x11"> : tensor<1xi8>}> : () -> tensor<1xi8>
%27 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%28 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%29 = tosa.rescale %arg2, %25, %26, %27, %28 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1x1x1x1xi32>
%30 = tosa.add %24, %29 {} : (tensor<1x1x1x3xi32>, tensor<1x1x1x1xi32>) -> tensor<1x1x1x3xi32>
%31 = "tosa.const"() <{values = dense<"0xe324e176"> : tensor<1xi32>}> : () -> tensor<1xi32>
%32 = "tosa.const"() <{values = dense<"0x2d"> : tensor<1xi8>}> : () -> tensor<1xi8>
%33 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%34 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%35 = tosa.rescale %30, %31, %32, %33, %34 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x1x1x3xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x1x3xi8>
return %35 : tensor<1x1x1x3xi8>
}
