func.func @main(%arg0: tensor<1x3x2x4xf16>) -> (tensor<1x4x3x17xf16>, tensor<1x4x2x17xf16>) {
%0 = "tosa.const"() <{values = dense<"0x0000"> : tensor<1xf16>}> : () -> tensor<1xf16>
%1 = tosa.const_shape {values = dense<[0, 0, 1, 0, 0, 0, 13, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
%2 = tosa.pad %arg0, %1, %0 {} : (tensor<1x3x2x4xf16>, !tosa.shape<8>, tensor<1xf16>) -> tensor<1x4x2x17xf16>
%3 = tosa.const_shape {values = dense<[1, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
%4 = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
%5 = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
%6 = tosa.resize %2, %3, %4, %5 {mode = NEAREST_NEIGHBOR} : (tensor<1x4x2x17xf16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x3x17xf16>
%7 = "tosa.const"() <{values = dense<"0x3ebcea329c3a79b96e332531ab3c653a13b806bc1f35cf37a23cfa30073e07ba01b9"> : tensor<1x1x1x17xf16>}> : () -> tensor<1x1x1x17xf16>
%8 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%9 = tosa.mul %2, %7, %8 {} : (tensor<1x4x2x17xf16>, tensor<1x1x1x17xf16>, tensor<1xi8>) -> tensor<1x4x2x17xf16>
%10 = "tosa.const"() <{values = dense<"0x3640a3b93f3add361737b5b5adbae83f832520bb94378fbd8b38c6b30a371e3efe36"> : tensor<1x1x1x17xf16>}> : () -> tensor<1x1x1x17xf16>
%11 = tosa.add %9, %10 {} : (tensor<1x4x2x17xf16>, tensor<1x1x1x17xf16>) -> tensor<1x4x2x17xf16>
return %6, %11 : tensor<1x4x3x17xf16>, tensor<1x4x2x17xf16>
}
