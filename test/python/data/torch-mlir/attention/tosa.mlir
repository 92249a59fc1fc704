"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x5x8xf32>) -> tensor<1x5x8xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x5x8xf32>):
    %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %1 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
    %2 = "tosa.const_shape"() <{values = dense<[1, 5, 8]> : tensor<3xindex>}> : () -> !tosa.shape<3>
    %3 = "tosa.const_shape"() <{values = dense<[5, 24]> : tensor<2xindex>}> : () -> !tosa.shape<2>
    %4 = "tosa.const_shape"() <{values = dense<[1, 5, 24]> : tensor<3xindex>}> : () -> !tosa.shape<3>
    %5 = "tosa.const_shape"() <{values = dense<0> : tensor<3xindex>}> : () -> !tosa.shape<3>
    %6 = "tosa.const_shape"() <{values = dense<[0, 0, 8]> : tensor<3xindex>}> : () -> !tosa.shape<3>
    %7 = "tosa.const_shape"() <{values = dense<[0, 0, 16]> : tensor<3xindex>}> : () -> !tosa.shape<3>
    %8 = "tosa.const"() <{values = dense<1.250000e-01> : tensor<1x1x1xf64>}> : () -> tensor<1x1x1xf64>
    %9 = "tosa.const"() <{values = dense<1.250000e-01> : tensor<1x1x1xf32>}> : () -> tensor<1x1x1xf32>
    %10 = "tosa.const"() <{values = dense<9.99999974E-6> : tensor<1x1x1xf32>}> : () -> tensor<1x1x1xf32>
    %11 = "tosa.const"() <{values = dense_resource<torch_tensor_8_torch.float32> : tensor<1x1x8xf32>}> : () -> tensor<1x1x8xf32>
    %12 = "tosa.const"() <{values = dense_resource<torch_tensor_8_torch.float32_1> : tensor<1x1x8xf32>}> : () -> tensor<1x1x8xf32>
    %13 = "tosa.const"() <{values = dense<"0xAEACA7BEC6F5D5BDBFE130BEA0E354BEB98588BE6F293DBE188205BE2E8898BD95496ABED5A6DBBDF721CEBDD6F78F3E2A9F9CBE8F8F1BBEF9E8963EE57F27BEEE00A5BEE10410BE49BA6ABE6310983E0288B5BD0BFCDEBD37C157BD958B213E63587F3E9450F23DB403003D74C437BE36BF92BE6171A03DABA2B13E98B8A1BDCAAFAA3EE23370BE66E395BE4A8A8C3E73A0A73E574A25BEFFB31FBE843EAB3E5B12B6BC4733A9BE2A1DAD3EA62379BE6C069DBDB6B6913EF2B465BC6784773E6370353EA653D0BD79D0513ED65BA63E1D3689BEDD0AA6BD97BEABBED70D663EF445A1BD877ED7BC0232A4BEE2C358BDC77CAB3E3EAD3D3EA66B003EFF5FAB3D6D5D633E595E88BE798652BECF0398BEA81A853E021BAFBE9BED773EB98965BD214C563EA2D55F3E2E1610BD73D6C2BD6C7DDFBA406E2FBE4589ADBE4F6F8A3C4A0482BD83D1953E0E74B53DED9D9FBE676FA33EF07927BE99729D3EFA9DB0BE981DBC3D92E81C3E75E3943E0B4023BE95498CBE9FB650BD77EAC3BD94F895BEF83C993E0AE6C8BD7E5CDC3D4B0E7DBAF591B8BD97F4463DAC5FB23E393EB0BED2D68D3EC303F3BDC64EDBBCC192A3BE88B498BEE34F32BE0295363E8323CEBDDAF4E43D315E56BE9C0090BE45186A3D36D0193DFA5C7EBD09B09E3E2963333EF01E43BE6AF706BE55A3AEBDF7672FBE89F86CBE3AD8943EE80E65BEB3BB55BEA3F6353E34DFA7BE2DD336BE1004A93E0C9B08BE3058FDBC90074D3DE59B76BEAA7E063DFBC24F3DFB2CAEBDB3ACA63E743BAA3EA0A9EA3DBC0C71BE3298D83D64A5E43D2849B63DF1C9FD3DB6B5B43E6ADA01BE4FC474BE91D28A3D93D6F6BDB486993EF268143EEE5B923D840A203E41FF78BE29320BBD86059A3E91B59E3E8CF9063E8A1EE73D10F0443E6CD62CBE7EFE46BDA7090E3E60B41CBD416E113E8328143EAE69003E1D2183BED2CBB03EF1CC883D077D863C1AF8F9BC0D2F363E526B513E9737B03EC57C093EB9D01D3E496BAB3E9A028DBE84AB423D22286FBD426CB0BDE811CD3C08EC13BEAA79013EE18C8C3E5DFD8A3E41909BBC77545FBE"> : tensor<1x8x24xf32>}> : () -> tensor<1x8x24xf32>
    %14 = "tosa.const"() <{values = dense_resource<torch_tensor_24_torch.float32> : tensor<1x24xf32>}> : () -> tensor<1x24xf32>
    %15 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<1x1x1xf32>}> : () -> tensor<1x1x1xf32>
    %16 = "tosa.const"() <{values = dense<5.000000e-01> : tensor<1x1x1xf32>}> : () -> tensor<1x1x1xf32>
    %17 = "tosa.const"() <{values = dense<0.707106769> : tensor<1x1x1xf32>}> : () -> tensor<1x1x1xf32>
    %18 = "tosa.cast"(%arg0) : (tensor<1x5x8xf32>) -> tensor<1x5x8xf64>
    %19 = "tosa.reduce_sum"(%18) <{axis = 2 : i32}> : (tensor<1x5x8xf64>) -> tensor<1x5x1xf64>
    %20 = "tosa.mul"(%19, %8, %0) : (tensor<1x5x1xf64>, tensor<1x1x1xf64>, tensor<1xi8>) -> tensor<1x5x1xf64>
    %21 = "tosa.sub"(%18, %20) : (tensor<1x5x8xf64>, tensor<1x5x1xf64>) -> tensor<1x5x8xf64>
    %22 = "tosa.mul"(%21, %21, %0) : (tensor<1x5x8xf64>, tensor<1x5x8xf64>, tensor<1xi8>) -> tensor<1x5x8xf64>
    %23 = "tosa.reduce_sum"(%22) <{axis = 2 : i32}> : (tensor<1x5x8xf64>) -> tensor<1x5x1xf64>
    %24 = "tosa.mul"(%23, %8, %0) : (tensor<1x5x1xf64>, tensor<1x1x1xf64>, tensor<1xi8>) -> tensor<1x5x1xf64>
    %25 = "tosa.cast"(%24) : (tensor<1x5x1xf64>) -> tensor<1x5x1xf32>
    %26 = "tosa.reduce_sum"(%arg0) <{axis = 2 : i32}> : (tensor<1x5x8xf32>) -> tensor<1x5x1xf32>
    %27 = "tosa.mul"(%26, %9, %0) : (tensor<1x5x1xf32>, tensor<1x1x1xf32>, tensor<1xi8>) -> tensor<1x5x1xf32>
    %28 = "tosa.add"(%25, %10) : (tensor<1x5x1xf32>, tensor<1x1x1xf32>) -> tensor<1x5x1xf32>
    %29 = "tosa.rsqrt"(%28) : (tensor<1x5x1xf32>) -> tensor<1x5x1xf32>
    %30 = "tosa.sub"(%arg0, %27) : (tensor<1x5x8xf32>, tensor<1x5x1xf32>) -> tensor<1x5x8xf32>
    %31 = "tosa.mul"(%30, %29, %0) : (tensor<1x5x8xf32>, tensor<1x5x1xf32>, tensor<1xi8>) -> tensor<1x5x8xf32>
    %32 = "tosa.mul"(%31, %11, %0) : (tensor<1x5x8xf32>, tensor<1x1x8xf32>, tensor<1xi8>) -> tensor<1x5x8xf32>
    %33 = "tosa.add"(%32, %12) : (tensor<1x5x8xf32>, tensor<1x1x8xf32>) -> tensor<1x5x8xf32>
    %34 = "tosa.matmul"(%33, %13, %1, %1) : (tensor<1x5x8xf32>, tensor<1x8x24xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x24xf32>
    %35 = "tosa.reshape"(%34, %3) : (tensor<1x5x24xf32>, !tosa.shape<2>) -> tensor<5x24xf32>
    %36 = "tosa.add"(%35, %14) : (tensor<5x24xf32>, tensor<1x24xf32>) -> tensor<5x24xf32>
    %37 = "tosa.reshape"(%36, %4) : (tensor<5x24xf32>, !tosa.shape<3>) -> tensor<1x5x24xf32>
    %38 = "tosa.slice"(%37, %5, %2) : (tensor<1x5x24xf32>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<1x5x8xf32>
    %39 = "tosa.slice"(%37, %6, %2) : (tensor<1x5x24xf32>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<1x5x8xf32>
    %40 = "tosa.slice"(%37, %7, %2) : (tensor<1x5x24xf32>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<1x5x8xf32>
    %41 = "tosa.transpose"(%39) <{perms = array<i32: 0, 2, 1>}> : (tensor<1x5x8xf32>) -> tensor<1x8x5xf32>
    %42 = "tosa.matmul"(%38, %41, %1, %1) : (tensor<1x5x8xf32>, tensor<1x8x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x5xf32>
    %43 = "tosa.reduce_max"(%42) <{axis = 2 : i32, nan_mode = #tosa.nan_mode<PROPAGATE>}> : (tensor<1x5x5xf32>) -> tensor<1x5x1xf32>
    %44 = "tosa.sub"(%42, %43) : (tensor<1x5x5xf32>, tensor<1x5x1xf32>) -> tensor<1x5x5xf32>
    %45 = "tosa.exp"(%44) : (tensor<1x5x5xf32>) -> tensor<1x5x5xf32>
    %46 = "tosa.reduce_sum"(%45) <{axis = 2 : i32}> : (tensor<1x5x5xf32>) -> tensor<1x5x1xf32>
    %47 = "tosa.reciprocal"(%46) : (tensor<1x5x1xf32>) -> tensor<1x5x1xf32>
    %48 = "tosa.mul"(%45, %47, %0) : (tensor<1x5x5xf32>, tensor<1x5x1xf32>, tensor<1xi8>) -> tensor<1x5x5xf32>
    %49 = "tosa.matmul"(%48, %40, %1, %1) : (tensor<1x5x5xf32>, tensor<1x5x8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x8xf32>
    %50 = "tosa.mul"(%49, %17, %0) : (tensor<1x5x8xf32>, tensor<1x1x1xf32>, tensor<1xi8>) -> tensor<1x5x8xf32>
    %51 = "tosa.erf"(%50) : (tensor<1x5x8xf32>) -> tensor<1x5x8xf32>
    %52 = "tosa.add"(%51, %15) : (tensor<1x5x8xf32>, tensor<1x1x1xf32>) -> tensor<1x5x8xf32>
    %53 = "tosa.mul"(%16, %52, %0) : (tensor<1x1x1xf32>, tensor<1x5x8xf32>, tensor<1xi8>) -> tensor<1x5x8xf32>
    %54 = "tosa.mul"(%49, %53, %0) : (tensor<1x5x8xf32>, tensor<1x5x8xf32>, tensor<1xi8>) -> tensor<1x5x8xf32>
    %55 = "tosa.add"(%arg0, %54) : (tensor<1x5x8xf32>, tensor<1x5x8xf32>) -> tensor<1x5x8xf32>
    "func.return"(%55) : (tensor<1x5x8xf32>) -> ()
  }) : () -> ()
}) : () -> ()

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_8_torch.float32: "0x040000000000803F0000803F0000803F0000803F0000803F0000803F0000803F0000803F",
      torch_tensor_8_torch.float32_1: "0x040000000000000000000000000000000000000000000000000000000000000000000000",
      torch_tensor_24_torch.float32: "0x04000000A901693E1074AB3E1551FB3CB114A9BEC1257E3E8E3786BEF771A63D5171523D847229BEDA1EFC3DDCE8A1BE5DEAA43DC78365BE23981CBD44463A3DEA379A3E6ABC2CBE5EEF673EF2F637BD35F12BBEAFA19DBEAC16A6BE11C9B03EA595B4BD"
    }
  }
#-}
