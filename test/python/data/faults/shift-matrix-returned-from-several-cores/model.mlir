func.func @main(%arg0: tensor<1x1x1x4xi8>) -> (tensor<1x1x1x4xi8>) {
%0 = tosa.clamp %arg0 {min_val = 0 : i8, max_val = 127 : i8} : (tensor<1x1x1x4xi8>) -> tensor<1x1x1x4xi8>
%1 = tosa.const_shape {values = dense<[1, 1, 1, 2, 2]> : tensor<5xindex>} : () -> !tosa.shape<5>
%2 = tosa.reshape %0, %1 {} : (tensor<1x1x1x4xi8>, !tosa.shape<5>) -> tensor<1x1x1x2x2xi8>
%3 = tosa.transpose %2 {perms = array<i32: 0, 1, 2, 4, 3>} : (tensor<1x1x1x2x2xi8>) -> tensor<1x1x1x2x2xi8>
%4 = tosa.const_shape {values = dense<[1, 1, 1, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
%5 = tosa.reshape %3, %4 {} : (tensor<1x1x1x2x2xi8>, !tosa.shape<4>) -> tensor<1x1x1x4xi8>
return %5 : tensor<1x1x1x4xi8>
}
