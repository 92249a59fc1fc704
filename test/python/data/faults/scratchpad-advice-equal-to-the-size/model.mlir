func.func @main(%arg0: tensor<1x2x5x16xi32>) -> (tensor<1x2x5x8xi8>, tensor<1x2x5x16xi8>) {
%0 = "tosa.const"() <{values = dense<"0x9d6c8a55"> : tensor<1xi32>}> : () -> tensor<1xi32>
%1 = "tosa.const"() <{values = dense<"0x2b"> : tensor<1xi8>}> : () -> tensor<1xi8>
%2 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%3 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%4 = tosa.rescale %arg0, %0, %1, %2, %3 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x2x5x16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x2x5x16xi8>
%5 = tosa.clamp %4 {min_val = 0 : i8, max_val = 127 : i8} : (tensor<1x2x5x16xi8>) -> tensor<1x2x5x16xi8>
%6 = "tosa.const"() <{values = dense<"0xbf667d3caec7a9a634bb61f2624f58259e99f59777b0fe09961d89d4e79eb74f82f4552a75de869f175789763f2035e632d4732e7f465e47795369dfde521a71fce4eb74278f29336a9ea8d33787cf54008bd6f4d45b7d78b3ddab74c47d2a347103897cb07b5e2e805b7e8d4c1a6e9185ad2dbe7356ce8815c05a7d06a63be762b874d0333bc6913b0b6902a9a8995f59464a439d0dddd83440de4e543335ae13394973d645a97ea05ac2eddb3fe96e48e1b8eec67bf54ce5e88e10eccde8e097d5d166d00e4f0fceb3bd29a030589f6894262a9f8eefa890d8d112bb7ab83069ec3eb967a6f3f53da384799c544ab8d49ad5af1f096c430c027330dc547612"> : tensor<256xi8>}> : () -> tensor<256xi8>
%7 = tosa.table %5, %6 {} : (tensor<1x2x5x16xi8>, tensor<256xi8>) -> tensor<1x2x5x16xi8>
%8 = "tosa.const"() <{values = dense<"0xff50"> : tensor<1x1x1x2xi8>}> : () -> tensor<1x1x1x2xi8>
%9 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
%10 = tosa.const_shape {values = dense<[1, 2, 5, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%11 = tosa.slice %7, %9, %10 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x2xi8>
%12 = "tosa.const"() <{values = dense<"0x1ef2ffff"> : tensor<1xi32>}> : () -> tensor<1xi32>
%13 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%14 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%15 = tosa.conv2d %11, %8, %12, %13, %14 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x2xi8>, tensor<1x1x1x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x1xi32>
%16 = "tosa.const"() <{values = dense<"0xe9ca"> : tensor<1x1x1x2xi8>}> : () -> tensor<1x1x1x2xi8>
%17 = tosa.const_shape {values = dense<[0, 0, 0, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%18 = tosa.const_shape {values = dense<[1, 2, 5, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%19 = tosa.slice %7, %17, %18 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x2xi8>
%20 = "tosa.const"() <{values = dense<"0x94090000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%21 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%22 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%23 = tosa.conv2d %19, %16, %20, %21, %22 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x2xi8>, tensor<1x1x1x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x1xi32>
%24 = "tosa.const"() <{values = dense<"0x28ff"> : tensor<1x1x1x2xi8>}> : () -> tensor<1x1x1x2xi8>
%25 = tosa.const_shape {values = dense<[0, 0, 0, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
%26 = tosa.const_shape {values = dense<[1, 2, 5, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%27 = tosa.slice %7, %25, %26 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x2xi8>
%28 = "tosa.const"() <{values = dense<"0x34f4ffff"> : tensor<1xi32>}> : () -> tensor<1xi32>
%29 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%30 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%31 = tosa.conv2d %27, %24, %28, %29, %30 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x2xi8>, tensor<1x1x1x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x1xi32>
%32 = "tosa.const"() <{values = dense<"0x00d8"> : tensor<1x1x1x2xi8>}> : () -> tensor<1x1x1x2xi8>
%33 = tosa.const_shape {values = dense<[0, 0, 0, 6]> : tensor<4xindex>} : () -> !tosa.shape<4>
%34 = tosa.const_shape {values = dense<[1, 2, 5, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%35 = tosa.slice %7, %33, %34 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x2xi8>
%36 = "tosa.const"() <{values = dense<"0xf61b0000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%37 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%38 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%39 = tosa.conv2d %35, %32, %36, %37, %38 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x2xi8>, tensor<1x1x1x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x1xi32>
%40 = "tosa.const"() <{values = dense<"0xa6ee"> : tensor<1x1x1x2xi8>}> : () -> tensor<1x1x1x2xi8>
%41 = tosa.const_shape {values = dense<[0, 0, 0, 8]> : tensor<4xindex>} : () -> !tosa.shape<4>
%42 = tosa.const_shape {values = dense<[1, 2, 5, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%43 = tosa.slice %7, %41, %42 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x2xi8>
%44 = "tosa.const"() <{values = dense<"0xcc1a0000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%45 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%46 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%47 = tosa.conv2d %43, %40, %44, %45, %46 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x2xi8>, tensor<1x1x1x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x1xi32>
%48 = "tosa.const"() <{values = dense<"0x20e2"> : tensor<1x1x1x2xi8>}> : () -> tensor<1x1x1x2xi8>
%49 = tosa.const_shape {values = dense<[0, 0, 0, 10]> : tensor<4xindex>} : () -> !tosa.shape<4>
%50 = tosa.const_shape {values = dense<[1, 2, 5, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%51 = tosa.slice %7, %49, %50 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x2xi8>
%52 = "tosa.const"() <{values = dense<"0x88180000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%53 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%54 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%55 = tosa.conv2d %51, %48, %52, %53, %54 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x2xi8>, tensor<1x1x1x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x1xi32>
%56 = "tosa.const"() <{values = dense<"0xb84c"> : tensor<1x1x1x2xi8>}> : () -> tensor<1x1x1x2xi8>
%57 = tosa.const_shape {values = dense<[0, 0, 0, 12]> : tensor<4xindex>} : () -> !tosa.shape<4>
%58 = tosa.const_shape {values = dense<[1, 2, 5, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%59 = tosa.slice %7, %57, %58 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x2xi8>
%60 = "tosa.const"() <{values = dense<"0x08160000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%61 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%62 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%63 = tosa.conv2d %59, %56, %60, %61, %62 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x2xi8>, tensor<1x1x1x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x1xi32>
%64 = "tosa.const"() <{values = dense<"0xf5b2"> : tensor<1x1x1x2xi8>}> : () -> tensor<1x1x1x2xi8>
%65 = tosa.const_shape {values = dense<[0, 0, 0, 14]> : tensor<4xindex>} : () -> !tosa.shape<4>
%66 = tosa.const_shape {values = dense<[1, 2, 5, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%67 = tosa.slice %7, %65, %66 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x2xi8>
%68 = "tosa.const"() <{values = dense<"0x65e5ffff"> : tensor<1xi32>}> : () -> tensor<1xi32>
%69 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%70 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%71 = tosa.conv2d %67, %64, %68, %69, %70 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x2xi8>, tensor<1x1x1x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x1xi32>
%72 = tosa.concat %15, %23, %31, %39, %47, %55, %63, %71 {axis = 3 : i32} : (tensor<1x2x5x1xi32>, tensor<1x2x5x1xi32>, tensor<1x2x5x1xi32>, tensor<1x2x5x1xi32>, tensor<1x2x5x1xi32>, tensor<1x2x5x1xi32>, tensor<1x2x5x1xi32>, tensor<1x2x5x1xi32>) -> tensor<1x2x5x8xi32>
%73 = "tosa.const"() <{values = dense<"0x7ecf0c49"> : tensor<1xi32>}> : () -> tensor<1xi32>
%74 = "tosa.const"() <{values = dense<"0x25"> : tensor<1xi8>}> : () -> tensor<1xi8>
%75 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%76 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%77 = tosa.rescale %72, %73, %74, %75, %76 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x2x5x8xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x2x5x8xi8>
%78 = "tosa.const"() <{values = dense<"0xe7867449"> : tensor<1xi32>}> : () -> tensor<1xi32>
%79 = "tosa.const"() <{values = dense<"0x2b"> : tensor<1xi8>}> : () -> tensor<1xi8>
%80 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%81 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%82 = tosa.rescale %arg0, %78, %79, %80, %81 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x2x5x16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x2x5x16xi8>
%83 = "tosa.const"() <{values = dense<"0xca2e2fe00c4c469dca0cb3f74487eb4fdcc7bc32761d7fc6d169dd000e866e77e6ef77a971c24667000cda40d8b566d0221717b55c67123baca667cdb835101c"> : tensor<8x1x1x8xi8>}> : () -> tensor<8x1x1x8xi8>
%84 = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
%85 = tosa.const_shape {values = dense<[1, 2, 5, 8]> : tensor<4xindex>} : () -> !tosa.shape<4>
%86 = tosa.slice %82, %84, %85 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x8xi8>
%87 = "tosa.const"() <{values = dense<"0x93f6ffffd4ffffff071200007bf6ffffa1eaffff11150000500c00000ee2ffff"> : tensor<8xi32>}> : () -> tensor<8xi32>
%88 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%89 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%90 = tosa.conv2d %86, %83, %87, %88, %89 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x8xi8>, tensor<8x1x1x8xi8>, tensor<8xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x8xi32>
%91 = "tosa.const"() <{values = dense<"0x4e7ab637c5ffcc52db1774b51ebe74d4e73b9ceaed665dbdf9d71353e72d36c34973d5dda759fd8cfcfdc30f847df4db0ba6e7b59c9d5f6e0681174ed04457e1"> : tensor<8x1x1x8xi8>}> : () -> tensor<8x1x1x8xi8>
%92 = tosa.const_shape {values = dense<[0, 0, 0, 8]> : tensor<4xindex>} : () -> !tosa.shape<4>
%93 = tosa.const_shape {values = dense<[1, 2, 5, 8]> : tensor<4xindex>} : () -> !tosa.shape<4>
%94 = tosa.slice %82, %92, %93 {} : (tensor<1x2x5x16xi8>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x2x5x8xi8>
%95 = "tosa.const"() <{values = dense<"0xdb0f000034ebffff33e9ffff6ef6ffff63e6ffff9cfdffffe7efffff10f1ffff"> : tensor<8xi32>}> : () -> tensor<8xi32>
%96 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%97 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%98 = tosa.conv2d %94, %91, %95, %96, %97 {stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32} : (tensor<1x2x5x8xi8>, tensor<8x1x1x8xi8>, tensor<8xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x5x8xi32>
%99 = tosa.concat %90, %98 {axis = 3 : i32} : (tensor<1x2x5x8xi32>, tensor<1x2x5x8xi32>) -> tensor<1x2x5x16xi32>
%100 = "tosa.const"() <{values = dense<"0x477efe70"> : tensor<1xi32>}> : () -> tensor<1xi32>
%101 = "tosa.const"() <{values = dense<"0x27"> : tensor<1xi8>}> : () -> tensor<1xi8>
%102 = "tosa.const"() <{values = dense<"0x00000000"> : tensor<1xi32>}> : () -> tensor<1xi32>
%103 = "tosa.const"() <{values = dense<"0x00"> : tensor<1xi8>}> : () -> tensor<1xi8>
%104 = tosa.rescale %99, %100, %101, %102, %103 {scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false, rounding_mode = SINGLE_ROUND} : (tensor<1x2x5x16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x2x5x16xi8>
return %77, %104 : tensor<1x2x5x8xi8>, tensor<1x2x5x16xi8>
}
