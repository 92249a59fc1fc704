"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x3x7x7xf32>) -> tensor<1x4xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x3x7x7xf32>):
    %0 = "tosa.const"() <{values = dense_resource<torch_tensor_8_torch.float32_2> : tensor<8xf32>}> : () -> tensor<8xf32>
    %1 = "tosa.const"() <{values = dense_resource<torch_tensor_8_torch.float32> : tensor<8xf32>}> : () -> tensor<8xf32>
    %2 = "tosa.const"() <{values = dense_resource<torch_tensor_3_torch.float32> : tensor<3xf32>}> : () -> tensor<3xf32>
    %3 = "tosa.const"() <{values = dense_resource<torch_tensor_5_torch.float32> : tensor<5xf32>}> : () -> tensor<5xf32>
    %4 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
    %5 = "tosa.const_shape"() <{values = dense<[1, 2, 4, 7, 7]> : tensor<5xindex>}> : () -> !tosa.shape<5>
    %6 = "tosa.const_shape"() <{values = dense<[1, 8, 7, 7]> : tensor<4xindex>}> : () -> !tosa.shape<4>
    %7 = "tosa.const_shape"() <{values = dense<[1, 7, 7, 4]> : tensor<4xindex>}> : () -> !tosa.shape<4>
    %8 = "tosa.const_shape"() <{values = dense<[4, 3, 3, 4]> : tensor<4xindex>}> : () -> !tosa.shape<4>
    %9 = "tosa.const_shape"() <{values = dense<4> : tensor<1xindex>}> : () -> !tosa.shape<1>
    %10 = "tosa.const_shape"() <{values = dense<0> : tensor<4xindex>}> : () -> !tosa.shape<4>
    %11 = "tosa.const_shape"() <{values = dense<0> : tensor<1xindex>}> : () -> !tosa.shape<1>
    %12 = "tosa.const_shape"() <{values = dense<[0, 0, 0, 4]> : tensor<4xindex>}> : () -> !tosa.shape<4>
    %13 = "tosa.const_shape"() <{values = dense<[4, 0, 0, 0]> : tensor<4xindex>}> : () -> !tosa.shape<4>
    %14 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %15 = "tosa.const_shape"() <{values = dense<[1, 8, 1, 1]> : tensor<4xindex>}> : () -> !tosa.shape<4>
    %16 = "tosa.const_shape"() <{values = dense<[1, 8]> : tensor<2xindex>}> : () -> !tosa.shape<2>
    %17 = "tosa.const_shape"() <{values = dense<[1, 1, 8]> : tensor<3xindex>}> : () -> !tosa.shape<3>
    %18 = "tosa.const_shape"() <{values = dense<[1, 4]> : tensor<2xindex>}> : () -> !tosa.shape<2>
    %19 = "tosa.const"() <{values = dense<"0x8BDABCBA6E96503DE29905BEC56ED33D293A6EBDE2A1ABBD543222BE9CF21ABD58288F3DDB0711BEFC443CBEC5A4233ECCCD97BDE48302BE2D3A22BDC461533D0379A2BD0E78133E56E479BBB69AE93B221DFEBCFC401C3E09D19B3D43D2A63CD7E88BBCDD7DEC3DF270323EA2D036BEFD12E6BD9A30CBBDEC1FF8BD6966293E2EADF83D619047BD1CDFAF3D6317E73D88A299BD1C07BF3D54CCAEBD87442A3E9AD3253CFC8AE3BBDB78FFBD6511CABD3613FC3D416FB5BD395D053DA8E9433E28AE09BE8F0038BE206D9C3D299138BE34650EBE15FBD43CCB21043EC6246E3D6AE69A3DBA11E8BDE15ED83D0448233EF4E3123DF6FCC6BCA57D2B3EE2C918BED7C7F03B94E22D3EF29508BEADA5363DD9E01C3DE89ACBBD8C83F43D215E2BBE3456B23D72393D3EE807913CB1819E3DAEDD17BE2093F6BDF077E9BD887090BDC0A837BE1F182F3ECD7C903DC5F3E2BDE0D7153E9451C73D7664393EEC9444BE76130D3EDEC9043E0C8B133D5D5F933D9FDAABBDFCCA04BDC90B43BEA06546BD34B801BD0CADFFBD3ABA3BBE566BB4BD86CCC43D7BB262BB7091973DB5FC243D8C6714BEFF72E9BDF5BA19BEAA0218BE15BC2DBCB8460E3C335445BD1BB6EC3C4105E63C62FDBFBD4F69A1BD6CF53A3DEFE189BD5EDFE93DBAAB9A3D9E8521BE27D9EFBD11DF3C3C9CAD27BD7ED0323EA84FC0BDBD7F283D210D073E6D80BA3D366200BE512F26BEC2093DBEB1D021BC7F3044BDAC9BE9BD6A120D3E"> : tensor<5x3x3x3xf32>}> : () -> tensor<5x3x3x3xf32>
    %20 = "tosa.const"() <{values = dense<[[[[0.546892822, 0.366649687, 0.548144162]]], [[[-0.0417549238, -0.518646181, -0.273708612]]], [[[0.393120795, -0.00374266272, -0.286969841]]]]> : tensor<3x1x1x3xf32>}> : () -> tensor<3x1x1x3xf32>
    %21 = "tosa.const"() <{values = dense<"0x4B780ABD600906BD6C16163E38EA09BE7330BB3DD22519BE263A8BBDCB81923CF089B83D2E5C13BECF1C1A3ED6ED0EBDAC9824BE8BA5D5BCF63A773D1EC0F33DE8EAD43D00410D3B1F051ABE0B903E3D5C8C05BE260F9BBDF0F5D73D3303A43DA05210BD7B94803D4B8D9DBC0017713DBE668ABD279C19BEA05F98BD002A24BDF67D03BD004938BC6379083E8B910FBDABA40CBE464C693D106575BD0035AE3C10F3B83DB067CBBD96F40F3E107F05BE6F81073E564D6EBB80DB763D4EE7B2BD7B8CE93D80BFE53B00E3AC3CE6CF093EE6C4F0BD0608DC3D009EA2BA04810ABE2B93F33BA70201BE5BF306BD2B1444BC169EF0BD5B54EABDAB4DAB3C80D4283E0BE6BBBDFB32C6BD20E21BBDC09A763D96E5C6BD1EE9EE3DAB7E99BA80A09A3BC4E613BE6BDD183EE0C25BBD2075B43CC816A93D40CCD03DABE28B39A2200D3E0B20F3BDB3CBD7BDF8B9AF3D8B8E47BDE0C841BDE316993DE70C25BEC8A5CABDBB0B65BD8649F1BD03C7F63D067A7CBD4B30CABC68AA90BDCB200DBEEF2729BE56F3EE3AABC9483DAB8A163B68139A3D64C40C3E4069613D2B21E8BC16EEA3BD5672AA3CF709003E63C5B3BD16C9E3BD83A4C4BD9B9C393D8B529BBC4B15493D6E40C43D1380A1BD6094433D101C1CBDDBC2B43DFE73A0BD2BFDAD3B2BDFF2BB8BFD023E2C5C21BE4EADE5BD18E3CFBD769E773D207D133D1EF409BEE6E0663DB0FB63BDE08CBFBD1009083E00D6573D1BC53EBD8B2918BE4054DE3CAB5161BB20AE493D52A7153EDA960D3E808819BD3F4B0C3E6BAADDBD8BDB64BD7668D2BD1B0CEC3DB86FFDBD4E90813D2B99563CC618FEBD7653E33CB350E33DF05CEC3D1ED58B3D4362913D4E3AB2BD43CA193E908C65BD3E1C873D566FD73A769EC83DB3AEA4BDCBDDABBC18248D3D76F5B63C8046F53C12E90BBE1606563C53689F3DD84EB1BDC078D2BCC018643C3E0DA6BD2B4A1D3D6B186D3DA07BAA3CF36D0DBE0B10063DE61679BD522B06BE87C212BE3C422A3E80936FBD3B516FBD062F1A3DBEACD83D2C200C3EFE59053E80F1E6BDEEF0EBBDB846BF3DCBADF5BC7C5E28BE4E8B853D4068CDBDA6E2843D0B0E09BEC7E1003EAA6E193E5683F23C7ABC063ED7992A3E0BEBA43DFB39913D6BACB83DE63A153EAB12BA3D2BFD67BD461F203E8339043E8EF0D5BDA36CA63D86B9083EF6811CBD60DB433D5369EEBDC06918BEBEEFE8BD2CBC0B3E7609B13DBE25E53D369DDCBCDB56F43D7630D43D1EAAF23D43ACDDBDC2C6033E90ED6EBD6B649BBC4B05ED3D27C1173EF8C7A33D5B86C5BD7C0601BE40CE2EBDC0E29C3CC2E8033E7B89A6BDF82F963D5B0823BD6647DA3D2EE124BE580D183EB869C0BD40FB4A3C5ECAC1BDC6D6613D1E87BFBDD027A1BD975E0C3E879C2A3E225303BED0D91C3EC8958B3D56A8E13B56F50B3CFBC37D3D928F01BEAB65F1BD3BAAA33DAFDB103E9757233E702B64BDA850A93D9619333C8C99013E7B4E39BD96FA1BBE967EE3BD66D378BDC0B403BDEB50F4BCD69674BDD0E1BF3DCBA9823CF6A8FDBDE611153D1EF1C1BD6CD61D3E5BA491BD2F1A02BEA0F7D5BC6B33123CD6F5753DF393A93DCCE9103EBBC0D2BD2064F2BD6EF11ABE"> : tensor<8x3x3x4xf32>}> : () -> tensor<8x3x3x4xf32>
    %22 = "tosa.const"() <{values = dense<9.99999974E-6> : tensor<1xf32>}> : () -> tensor<1xf32>
    %23 = "tosa.const"() <{values = dense_resource<torch_tensor_8_torch.float32_1> : tensor<1x8x1x1xf32>}> : () -> tensor<1x8x1x1xf32>
    %24 = "tosa.const"() <{values = dense_resource<torch_tensor_8_torch.float32_3> : tensor<1x8x1x1xf32>}> : () -> tensor<1x8x1x1xf32>
    %25 = "tosa.const"() <{values = dense_resource<torch_tensor_8_torch.float32_4> : tensor<1x8x1x1xf32>}> : () -> tensor<1x8x1x1xf32>
    %26 = "tosa.const"() <{values = dense<3.000000e+00> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
    %27 = "tosa.const"() <{values = dense<0.166666672> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
    %28 = "tosa.const"() <{values = dense<0.111111112> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %29 = "tosa.const"() <{values = dense<[[[0.0161230657, 0.0190015268, 0.112700164, 0.203303456], [-0.318805844, 0.167660832, 0.189789861, -0.0398133881], [0.293212086, -0.283489406, 0.04925327, 0.123961635], [0.190368503, -0.101691328, -0.236556679, -0.346858114], [0.351430535, -0.347146124, -0.274116904, -0.301970392], [0.178619474, -0.137706399, -0.109077096, 0.164970815], [-0.233369619, 0.0762724727, 0.155195147, -2.002580e-01], [0.295069903, -0.277596593, 0.348743796, 1.700930e-01]]]> : tensor<1x8x4xf32>}> : () -> tensor<1x8x4xf32>
    %30 = "tosa.const"() <{values = dense_resource<torch_tensor_4_torch.float32> : tensor<1x4xf32>}> : () -> tensor<1x4xf32>
    %31 = "tosa.transpose"(%arg0) <{perms = array<i32: 0, 2, 3, 1>}> : (tensor<1x3x7x7xf32>) -> tensor<1x7x7x3xf32>
    %32 = "tosa.conv2d"(%31, %19, %3, %4, %4) <{acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}> : (tensor<1x7x7x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x5xf32>
    %33 = "tosa.transpose"(%32) <{perms = array<i32: 0, 3, 1, 2>}> : (tensor<1x7x7x5xf32>) -> tensor<1x5x7x7xf32>
    %34 = "tosa.conv2d"(%31, %20, %2, %4, %4) <{acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}> : (tensor<1x7x7x3xf32>, tensor<3x1x1x3xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x3xf32>
    %35 = "tosa.transpose"(%34) <{perms = array<i32: 0, 3, 1, 2>}> : (tensor<1x7x7x3xf32>) -> tensor<1x3x7x7xf32>
    %36 = "tosa.concat"(%33, %35) <{axis = 1 : i32}> : (tensor<1x5x7x7xf32>, tensor<1x3x7x7xf32>) -> tensor<1x8x7x7xf32>
    %37 = "tosa.clamp"(%36) <{max_val = 3.40282347E+38 : f32, min_val = 0.000000e+00 : f32, nan_mode = #tosa.nan_mode<PROPAGATE>}> : (tensor<1x8x7x7xf32>) -> tensor<1x8x7x7xf32>
    %38 = "tosa.reshape"(%37, %5) : (tensor<1x8x7x7xf32>, !tosa.shape<5>) -> tensor<1x2x4x7x7xf32>
    %39 = "tosa.transpose"(%38) <{perms = array<i32: 0, 2, 1, 3, 4>}> : (tensor<1x2x4x7x7xf32>) -> tensor<1x4x2x7x7xf32>
    %40 = "tosa.reshape"(%39, %6) : (tensor<1x4x2x7x7xf32>, !tosa.shape<4>) -> tensor<1x8x7x7xf32>
    %41 = "tosa.transpose"(%40) <{perms = array<i32: 0, 2, 3, 1>}> : (tensor<1x8x7x7xf32>) -> tensor<1x7x7x8xf32>
    %42 = "tosa.slice"(%41, %10, %7) : (tensor<1x7x7x8xf32>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x7x7x4xf32>
    %43 = "tosa.slice"(%21, %10, %8) : (tensor<8x3x3x4xf32>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<4x3x3x4xf32>
    %44 = "tosa.slice"(%1, %11, %9) : (tensor<8xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<4xf32>
    %45 = "tosa.conv2d"(%42, %43, %44, %4, %4) <{acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}> : (tensor<1x7x7x4xf32>, tensor<4x3x3x4xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x4xf32>
    %46 = "tosa.slice"(%41, %12, %7) : (tensor<1x7x7x8xf32>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x7x7x4xf32>
    %47 = "tosa.slice"(%21, %13, %8) : (tensor<8x3x3x4xf32>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<4x3x3x4xf32>
    %48 = "tosa.slice"(%1, %9, %9) : (tensor<8xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<4xf32>
    %49 = "tosa.conv2d"(%46, %47, %48, %4, %4) <{acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}> : (tensor<1x7x7x4xf32>, tensor<4x3x3x4xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x4xf32>
    %50 = "tosa.concat"(%45, %49) <{axis = 3 : i32}> : (tensor<1x3x3x4xf32>, tensor<1x3x3x4xf32>) -> tensor<1x3x3x8xf32>
    %51 = "tosa.transpose"(%50) <{perms = array<i32: 0, 3, 1, 2>}> : (tensor<1x3x3x8xf32>) -> tensor<1x8x3x3xf32>
    %52 = "tosa.add"(%22, %0) : (tensor<1xf32>, tensor<8xf32>) -> tensor<8xf32>
    %53 = "tosa.rsqrt"(%52) : (tensor<8xf32>) -> tensor<8xf32>
    %54 = "tosa.sub"(%51, %23) : (tensor<1x8x3x3xf32>, tensor<1x8x1x1xf32>) -> tensor<1x8x3x3xf32>
    %55 = "tosa.reshape"(%53, %15) : (tensor<8xf32>, !tosa.shape<4>) -> tensor<1x8x1x1xf32>
    %56 = "tosa.mul"(%54, %55, %14) : (tensor<1x8x3x3xf32>, tensor<1x8x1x1xf32>, tensor<1xi8>) -> tensor<1x8x3x3xf32>
    %57 = "tosa.mul"(%56, %24, %14) : (tensor<1x8x3x3xf32>, tensor<1x8x1x1xf32>, tensor<1xi8>) -> tensor<1x8x3x3xf32>
    %58 = "tosa.add"(%57, %25) : (tensor<1x8x3x3xf32>, tensor<1x8x1x1xf32>) -> tensor<1x8x3x3xf32>
    %59 = "tosa.add"(%58, %26) : (tensor<1x8x3x3xf32>, tensor<1x1x1x1xf32>) -> tensor<1x8x3x3xf32>
    %60 = "tosa.clamp"(%59) <{max_val = 6.000000e+00 : f32, min_val = 0.000000e+00 : f32, nan_mode = #tosa.nan_mode<PROPAGATE>}> : (tensor<1x8x3x3xf32>) -> tensor<1x8x3x3xf32>
    %61 = "tosa.mul"(%58, %60, %14) : (tensor<1x8x3x3xf32>, tensor<1x8x3x3xf32>, tensor<1xi8>) -> tensor<1x8x3x3xf32>
    %62 = "tosa.mul"(%61, %27, %14) : (tensor<1x8x3x3xf32>, tensor<1x1x1x1xf32>, tensor<1xi8>) -> tensor<1x8x3x3xf32>
    %63 = "tosa.reduce_sum"(%62) <{axis = 2 : i32}> : (tensor<1x8x3x3xf32>) -> tensor<1x8x1x3xf32>
    %64 = "tosa.reduce_sum"(%63) <{axis = 3 : i32}> : (tensor<1x8x1x3xf32>) -> tensor<1x8x1x1xf32>
    %65 = "tosa.reshape"(%64, %16) : (tensor<1x8x1x1xf32>, !tosa.shape<2>) -> tensor<1x8xf32>
    %66 = "tosa.mul"(%65, %28, %14) : (tensor<1x8xf32>, tensor<1x1xf32>, tensor<1xi8>) -> tensor<1x8xf32>
    %67 = "tosa.reshape"(%66, %17) : (tensor<1x8xf32>, !tosa.shape<3>) -> tensor<1x1x8xf32>
    %68 = "tosa.matmul"(%67, %29, %4, %4) : (tensor<1x1x8xf32>, tensor<1x8x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x4xf32>
    %69 = "tosa.reshape"(%68, %18) : (tensor<1x1x4xf32>, !tosa.shape<2>) -> tensor<1x4xf32>
    %70 = "tosa.add"(%69, %30) : (tensor<1x4xf32>, tensor<1x4xf32>) -> tensor<1x4xf32>
    "func.return"(%70) : (tensor<1x4xf32>) -> ()
  }) : () -> ()
}) : () -> ()

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_8_torch.float32_2: "0x040000000000803F0000803F0000803F0000803F0000803F0000803F0000803F0000803F",
      torch_tensor_8_torch.float32: "0x040000008C0F24BE80D425BEF07C0ABD1686E53D4C8821BE1FDB0D3E888A88BD36F1473D",
      torch_tensor_3_torch.float32: "0x040000003986E2BE0C520ABFDC7DF9BE",
      torch_tensor_5_torch.float32: "0x04000000E211A2BC6E43AF3BE10188BC44881F3DBD9BFA3D",
      torch_tensor_8_torch.float32_1: "0x04000000FD85C2BD78467FBD7380153DB7781C3DF563BF3DE0BD25BC3F2A98BD7194CCBD",
      torch_tensor_8_torch.float32_3: "0x040000000000803F0000803F0000803F0000803F0000803F0000803F0000803F0000803F",
      torch_tensor_8_torch.float32_4: "0x040000000000000000000000000000000000000000000000000000000000000000000000",
      torch_tensor_4_torch.float32: "0x0400000022937FBE5B5233BE881A95BE30ED3C3E"
    }
  }
#-}
