func.func @main(%arg0: tensor<3x33x3x1xi8>, %arg1: tensor<1x1x1x1xi8>) -> (tensor<1x33x3x1xi8>) {
%0 = tosa.clamp %arg0 {min_val = 0 : i8, max_val = 127 : i8} : (tensor<3x33x3x1xi8>) -> tensor<3x33x3x1xi8>
%1 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
%2 = tosa.const_shape {values = dense<[1, 33, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
%3 = tosa.slice %0, %1, %2 {} : (tensor<3x33x3x1xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x33x3x1xi8>
%4 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%5 = tosa.mul %3, %arg1, %4 {} : (tensor<1x33x3x1xi8>, tensor<1x1x1x1xi8>, tensor<1xi8>) -> tensor<1x33x3x1xi32>
%6 = "tosa.const"() <{values = dense<"0x3279e94b"> : tensor<1xi32>}> : () -> tensor<1xi32>
%7 = "tosa.const"() <{values = dense<"0x24"> : tensor<1xi8>}> : () -> tensor<1xi8>
%8 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%9 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%10 = tosa.rescale %5, %6, %7, %8, %9 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x33x3x1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x33x3x1xi8>
return %10 : tensor<1x33x3x1xi8>
}
