func.func @main(%arg0: tensor<1x1x2x1xi8>) -> (tensor<1x1x2x2xi8>) {
%2 = tosa.concat %arg0, %arg0 {axis = 3 : i32} : (tensor<1x1x2x1xi8>, tensor<1x1x2x1xi8>) -> tensor<1x1x2x2xi8>
%3 = tosa.const_shape {values = dense<[1, 2, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
%4 = tosa.reshape %2, %3 {} : (tensor<1x1x2x2xi8>, !tosa.shape<3>) -> tensor<1x2x2xi8>
%5 = tosa.transpose %4 {perms = array<i32: 0, 2, 1>} : (tensor<1x2x2xi8>) -> tensor<1x2x2xi8>
%6 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%7 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%8 = tosa.matmul %4, %5, %6, %7 {} : (tensor<1x2x2xi8>, tensor<1x2x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2xi32>
%9 = "tosa.const"() <{values = dense<"0xfcdf7e6b"> : tensor<1xi32>}> : () -> tensor<1xi32>
%10 = "tosa.const"() <{values = dense<"0x25"> : tensor<1xi8>}> : () -> tensor<1xi8>
%11 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%12 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%13 = tosa.rescale %8, %9, %10, %11, %12 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x2x2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x2x2xi8>
%14 = tosa.const_shape {values = dense<[1, 1, 2, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%15 = tosa.reshape %13, %14 {} : (tensor<1x2x2xi8>, !tosa.shape<4>) -> tensor<1x1x2x2xi8>
%16 = "tosa.const"() <{values = dense<"0xd4"> : tensor<1x1x1x1xi8>}> : () -> tensor<1x1x1x1xi8>
%17 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
%18 = tosa.const_shape {values = dense<[1, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
%19 = tosa.slice %15, %17, %18 {} : (tensor<1x1x2x2xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x1x2x1xi8>
%20 = "tosa.const"() <{values = dense<"0xd9ffffff"> : tensor<1xi32>}> : () -> tensor<1xi32>
%21 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%22 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%23 = tosa.conv2d %19, %16, %20, %21, %22 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x1x2x1xi8>, tensor<1x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x1xi32>
%24 = "tosa.const"() <{values = dense<"0x66"> : tensor<1x1x1x1xi8>}> : () -> tensor<1x1x1x1xi8>
%25 = tosa.const_shape {values = dense<[0, 0, 0, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
%26 = tosa.const_shape {values = dense<[1, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
%27 = tosa.slice %15, %25, %26 {} : (tensor<1x1x2x2xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x1x2x1xi8>
%28 = "tosa.const"() <{values = dense<"0x38040000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%29 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%30 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%31 = tosa.conv2d %27, %24, %28, %29, %30 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x1x2x1xi8>, tensor<1x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x1xi32>
%32 = tosa.concat %23, %31 {axis = 3 : i32} : (tensor<1x1x2x1xi32>, tensor<1x1x2x1xi32>) -> tensor<1x1x2x2xi32>
%33 = "tosa.const"() <{values = dense<"0x630bba5e"> : tensor<1xi32>}> : () -> tensor<1xi32>
%34 = "tosa.const"() <{values = dense<"0x25"> : tensor<1xi8>}> : () -> tensor<1xi8>
%35 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%36 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%37 = tosa.rescale %32, %33, %34, %35, %36 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x1x2x2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x2x2xi8>
return %37 : tensor<1x1x2x2xi8>
}
