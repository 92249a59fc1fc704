func.func @main(%arg0: tensor<2x37x4x4xi8>) -> (tensor<4x37x4x8xi8>, tensor<2x37x4x4xi8>) {
%0 = tosa.const_shape {values = dense<[2, 1, 1, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%1 = tosa.tile %arg0, %0 {} : (tensor<2x37x4x4xi8>, !tosa.shape<4>) -> tensor<4x37x4x8xi8>
%2 = tosa.const_shape {values = dense<[0, 0, 0, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
%3 = tosa.const_shape {values = dense<[4, 37, 4, 7]> : tensor<4xindex>} : () -> !tosa.shape<4>
%4 = tosa.slice %1, %2, %3 {} : (tensor<4x37x4x8xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<4x37x4x7xi8>
%5 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
%6 = tosa.const_shape {values = dense<[4, 37, 4, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
%7 = tosa.slice %1, %5, %6 {} : (tensor<4x37x4x8xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<4x37x4x1xi8>
%8 = tosa.concat %4, %7 {axis = 3 : i32} : (tensor<4x37x4x7xi8>, tensor<4x37x4x1xi8>) -> tensor<4x37x4x8xi8>
%9 = tosa.const_shape {values = dense<[2, 37, 4, 2, 2]> : tensor<5xindex>} : () -> !tosa.shape<5>
%10 = tosa.reshape %arg0, %9 {} : (tensor<2x37x4x4xi8>, !tosa.shape<5>) -> tensor<2x37x4x2x2xi8>
%11 = tosa.transpose %10 {perms = array<i32: 0, 1, 2, 4, 3>} : (tensor<2x37x4x2x2xi8>) -> tensor<2x37x4x2x2xi8>
%12 = tosa.const_shape {values = dense<[2, 37, 4, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
%13 = tosa.reshape %11, %12 {} : (tensor<2x37x4x2x2xi8>, !tosa.shape<4>) -> tensor<2x37x4x4xi8>
%14 = "tosa.const"() <{values = dense<"0x90ed3d6303134e34644543a634ac684306700ad5265a579a39cf104a46d076b4f4ce4bf08339b599961f65baa37d97fc37297f55bb33d886e69019861d12b05ce004ea9e38a55a735554df1c3597e4969cb1e635e15b7e58e91eef7b8efad7d42bb2a900dbf477c8ebd56d7a284ad41c65a374dbef1f72f1449280be79118818fb6e1e2f2b5b7e1b20ac35c06c3725b44d0215764ff2398b47da673d80c44006d9f4bd7283f50f51d04461e851bb3ee1f9aa29d2ee0f3e1190a66b3ed3b46e7d2a8d2bfa4f3105c36f94f66f194bd3317a79d0df24c103c3806f127ac62f70a1bf6eec20ce869ec169a340df00f7df76d49b0e1d0d72eae4318269537e7098a0"> : tensor<256xi8>}> : () -> tensor<256xi8>
%15 = tosa.table %13, %14 {} : (tensor<2x37x4x4xi8>, tensor<256xi8>) -> tensor<2x37x4x4xi8>
return %8, %15 : tensor<4x37x4x8xi8>, tensor<2x37x4x4xi8>
}
