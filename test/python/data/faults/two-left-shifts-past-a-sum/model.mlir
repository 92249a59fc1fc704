func.func @main(%arg5: tensor<1x1x20x1xi1>) -> (tensor<1x1x20x1xi16>) {
%20 = tosa.cast %arg5 {} : (tensor<1x1x20x1xi1>) -> tensor<1x1x20x1xi16>
%21 = tosa.cast %arg5 {} : (tensor<1x1x20x1xi1>) -> tensor<1x1x20x1xi16>
%22 = "tosa.const"() <{values = dense<"0x00000040"> : tensor<1xi32>}> : () -> tensor<1xi32>
%23 = "tosa.const"() <{values = dense<"0x11"> : tensor<1xi8>}> : () -> tensor<1xi8>
%24 = "tosa.const"() <{values = dense<"0x0000"> : tensor<1xi16>}> : () -> tensor<1xi16>
%25 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%26 = tosa.rescale %20, %22, %23, %24, %25 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x1x20x1xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi32>) -> tensor<1x1x20x1xi32>
%27 = "tosa.const"() <{values = dense<"0x00000040"> : tensor<1xi32>}> : () -> tensor<1xi32>
%28 = "tosa.const"() <{values = dense<"0x0b"> : tensor<1xi8>}> : () -> tensor<1xi8>
%29 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%30 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%31 = tosa.rescale %26, %27, %28, %29, %30 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x1x20x1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x1x20x1xi32>
%32 = "tosa.const"() <{values = dense<"0x8abe8b59"> : tensor<1xi32>}> : () -> tensor<1xi32>
%33 = "tosa.const"() <{values = dense<"0x0a"> : tensor<1xi8>}> : () -> tensor<1xi8>
%34 = "tosa.const"() <{values = dense<"0x0000"> : tensor<1xi16>}> : () -> tensor<1xi16>
%35 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%36 = tosa.rescale %21, %32, %33, %34, %35 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x1x20x1xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi32>) -> tensor<1x1x20x1xi32>
%37 = tosa.add %31, %36 {} : (tensor<1x1x20x1xi32>, tensor<1x1x20x1xi32>) -> tensor<1x1x20x1xi32>
%38 = "tosa.const"() <{values = dense<"0xed8fc75d"> : tensor<1xi32>}> : () -> tensor<1xi32>
%39 = "tosa.const"() <{values = dense<"0x0f"> : tensor<1xi8>}> : () -> tensor<1xi8>
%40 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%41 = "tosa.const"() <{values = dense<"0x0000"> : tensor<1xi16>}> : () -> tensor<1xi16>
%42 = tosa.rescale %37, %38, %39, %40, %41 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x1x20x1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi16>) -> tensor<1x1x20x1xi16>
return %42 : tensor<1x1x20x1xi16>
}
