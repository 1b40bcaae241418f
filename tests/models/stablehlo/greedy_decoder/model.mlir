module @jit_model attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<i32>, %arg1: tensor<i32>) -> (tensor<10xi32> {jax.result_info = "result[0]"}, tensor<9x8xf32> {jax.result_info = "result[1]"}, tensor<9x8xf32> {jax.result_info = "result[2]"}) {
    %cst = stablehlo.constant dense<"0xCE6F2D3F10002E3E562207401C79B53ED4AD553EC61E763F9D2C843F10DB9A3FE42A913F3FFA2BBF5C09C4BFEEA39DBF709659BF4420E7BEEB8E67BE72E6D53F19D7DD3D5403E8BF79B00F3E44D78A3E09FC89BEE802D73DA5BE88BE9F31ED3E3181D53F00A0DE3EBA33C5BE41C8163FF291783DCA5A97BED3D8D83DE7AD833EB534C63E1D2FC1BF87754B3E49052B3FEC2EDE3E55401EBF57139ABEE84D82BE72F798BF575F133F574320BF94849D3F5D12F63E02DED73F8E5303BF3141CABF7B33B1BF6D599C3D4A8F0FC073B97B3F5B7BF13A0A8FD23F879AB53F39DD9D3FDDB50F3FC679643BA3AD19BFFB97663FA5E0C1BF47BCB1BF215FF6BEAB68633E4ACC5B3E410A3FBF10034C3F6E6C753E632BD0BE440B88BFC74AB73F9092983F29768FBF7AEEABBF4E64A3BF3571AA3F2DB0C4BEEF85953E7FAA183F5F0F523F144FAF3E130186BFB0E88E3FE3C3DB3E9DD4093F91EC003FC42E233FD5B588BDE038A83FAB74F6BE41FFB63D179288BFD68A6A3F6A92ABBFA4BD50BE6F566D3EC980F8BE17B344BEC06B51BEDA40243F445B4A3F834864BE5404F1BFFEF8B73F261B753F33102F3FF029B5BEE6FFFC3E82688A3FD9CC8CBFDBD1AA3F4A6E303FD16A20BEEEBC0DBD8DC509BF1BADAFBF597EBCBE47AA503F906F5D3D800881BF1D43763E65C44F3FAC85713FF8D4963EC1EFA13EC9FA01BE7C73F0BF557C63BE"> : tensor<16x8xf32>
    %cst_0 = stablehlo.constant dense<[[1.54944253, -0.416583836, 0.0773362741, 2.18580246, -0.523483217, -0.672073722, -0.78474456, -0.0120017743], [-1.79313302, 1.34017527, 1.67838538, 2.37373638, -1.26744509, 0.364433706, -2.30956507, -0.465408444], [0.823321819, -0.497464508, -0.59238553, 0.565917492, -0.405474097, 0.0155792264, 1.84566712, 9.556620e-01], [-0.296952784, 0.718504071, -1.67469347, 5.040860e-01, 1.61872137, 0.381019533, 0.407006979, -0.720350266], [0.822943449, -1.10062397, 0.30392921, -1.57058382, -0.608912587, 0.787235379, -1.37442076, -0.320875674], [-2.62039495, -2.1453104, 0.492106855, 0.313152283, -0.0101918317, 0.731447517, 0.549119353, -1.46412051], [0.966130375, -0.498637915, 0.280969381, 0.797191917, 1.19536269, -1.29370987, -0.853638887, -0.657037854], [-0.508155048, -0.40180859, 0.252900898, 0.433561027, -0.371235698, 0.792432188, -0.697624266, -0.660636663], [-0.482478529, 0.974069595, 0.663393557, 0.985013246, 0.43577975, -0.0738846287, -1.04210031, -0.200467601]]> : tensor<9x8xf32>
    %cst_1 = stablehlo.constant dense<"0xCA470E3E77FA203FB2E6CC3D6B1486BC41261E3F9F5B9B3E3C5F89BDD7804C3F043803BD8A8C803E6689FBBE8041C9BD62614CBEF2145FBE0F3F02BFFA18C13E1440DBBBD1E4CE3CEB478ABD338CC8BC5DC8A1BC9BDFBB3D320F92BE4D18153FFAB6793D1575E33E5A8D9CBE629BC6BD780740BF0DE5EA3E20C899BED529A4BEA1D82D3E0548BA3D055E8DBED245373FE50E393F93FE82BE14750C3F55B47E3DD8832BBCB5776FBCF4303DBEA69633BF6AA9E63D319372BEED2D173FA5C5673EE094F2BB630288BD024C27BF168DD03D3A01033E321113BFDBC48DBDAD7C213E5682673E40B2083FEFB44EBEEC9256BE5EA8FA3D86D1D3BD3A73D2BE0834723C473E5B3E301305BF75F9B5BEA62A2E3FFC5494BE58C1DABEF44CA4BE2359733DDF71973E2396A73E3136223FEC4AED3EE6C1103ED2BD04BCA47145BD4DC25DBE094EF03D3A0B1BBF5502533F52701FBFD4C4F83EA8F22F3F4FC2293F0856EB3E5459F53E78B8163FC538B23E5DAD51BE26FB1F3D74F6103FD30396BEFCA83BBE138C663E236BB2BE7B1BE63E82836DBEDC03E63E056502BEAB874EBE33E7B0BDDA68913EA9E802BF1D15AFBE9BF866BE7431A6BE3D3FEEBE7332AE3EF29B2BBEA65B44BE6A446EBD5E71853D8B67683E3E826FBE7809EA3D73B762BE0F9B2ABD4244EA3E5DF70ABEE2C1E6BE4E17B03EFBCD383E90A8C3BDBFDE02BF9CA833BFDC5D96BEFB3474BF1FAC3FBFC113B53EC07CBE3E77C2833BC492363F955DA03D302B89BE9D4CDBBD2767C53B0B498B3E892DAF3D360DFABE7A9AD6BEB58EE1BE2B6E07BF429325BFDE10EA3D980931BFA6412A3ED3991BBF82E0073FFF5D373F1755AB3E05693B3F8F13C0BE1D6E02BFB60C5DBEFED1E03DEFA12B3DE67D89BE1643D63E5BD309BEE93300BF9970073F6BD936BE3C7AB5BE0E2B8D3E9CA5523E5EB2D9BE72D8633E4434FC3B4D0338BE44FB9EBEC7E90ABF1D4177BE22FB90BE66091A3FE4CEC1BD086B0C3F8E09743EE5E7853E445A9BBEC6A971BEEBC8DFBE74D7113E36063F3E12702B3E8896393CA01F0E3F797249BE7F05263F4F84633E"> : tensor<8x24xf32>
    %cst_2 = stablehlo.constant dense<"0x1C62B6BEEE279B3E159D1FBF8A35A73EE182173EC233A2BEE1DD873E7123B8BE096E5B3E5534493E5D6239BFB1F4B13E5656C1BEB2C7163FDB1224BED8CC89BD7CC8A13E964A12BFC8CE503EFD73A43EE420993DD81FECBDD9CF04BFD0367F3EEB1F0CBF2981C03C54E1E63EA24E333FC0E1DA3EB28FF03E6A388ABCDB6CC73D281DCFBDEF59D53E6329623D9D6F4DBE034B9DBED363D13E06271BBFEAB24F3EC4579C3CC87884BE6B9E9F3D252952BF626BD73EECF5EC3DFB32703EE91AE03DBDECDB3EAF795C3DDFCD59BE51840FBE0F1E04BFF1415D3F98548BBD5A7ADABC5222143E65C337BEC47D41BDF3D327BF40C95A3E87BC46BF8388FCBEC82D50BE90CE233FA1E69E3DED16BF3DE23163BC21D48E3E206B543FAFAE3BBFE6F08B3EB424803E593D80BE3832C6BE2047113FF67B123F33127CBE5D9E343EB60A0BBFD180C33DEC24F5BDB4F78F3D79C778BE9063923DF2E9D7BD656F1E3FF8A0B9BE43A0DB3E9458CABE2B6064BE4C7B2EBDBDA7833E4F50DDBDC9C5823E8192C8BE78C60ABEC025B93E5844F73E94A3F2BE76BE3BBF5FA4F7BB4897B2BD3896093F700A5ABEDF5920BEEF3B403E4876033F3282013F5AC65FBEAEB5C5BEF3D8DE3CFF76983DECA1103EF8062FBE6110ADBECB4A0BBF7D0D01BE86CFB73E1ED7D43C6F209E3C3AFE19BF9C61173C6CCD503EB4A6073FDB41A93E3F630EBE512B3A3E"> : tensor<8x16xf32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %0 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<10xi32>
    %c_3 = stablehlo.constant dense<0> : tensor<i32>
    %1 = stablehlo.broadcast_in_dim %c_3, dims = [] : (tensor<i32>) -> tensor<1xi32>
    %2 = "stablehlo.scatter"(%0, %1, %arg0) <{indices_are_sorted = true, scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>, unique_indices = true}> ({
    ^bb0(%arg2: tensor<i32>, %arg3: tensor<i32>):
      stablehlo.return %arg3 : tensor<i32>
    }) : (tensor<10xi32>, tensor<1xi32>, tensor<i32>) -> tensor<10xi32>
    %cst_4 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %3 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<9x8xf32>
    %cst_5 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %4 = stablehlo.broadcast_in_dim %cst_5, dims = [] : (tensor<f32>) -> tensor<9x8xf32>
    %c_6 = stablehlo.constant dense<0> : tensor<i32>
    %5:9 = stablehlo.while(%iterArg = %arg1, %iterArg_7 = %cst, %iterArg_8 = %cst_0, %iterArg_9 = %cst_1, %iterArg_10 = %cst_2, %iterArg_11 = %c_6, %iterArg_12 = %2, %iterArg_13 = %3, %iterArg_14 = %4) : tensor<i32>, tensor<16x8xf32>, tensor<9x8xf32>, tensor<8x24xf32>, tensor<8x16xf32>, tensor<i32>, tensor<10xi32>, tensor<9x8xf32>, tensor<9x8xf32>
    cond {
      %6 = stablehlo.convert %iterArg_11 : tensor<i32>
      %7 = stablehlo.compare LT, %6, %iterArg, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %7 : tensor<i1>
    } do {
      %c_15 = stablehlo.constant dense<0> : tensor<i32>
      %6 = stablehlo.compare LT, %iterArg_11, %c_15, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %7 = stablehlo.convert %iterArg_11 : tensor<i32>
      %c_16 = stablehlo.constant dense<10> : tensor<i32>
      %8 = stablehlo.add %7, %c_16 : tensor<i32>
      %9 = stablehlo.select %6, %8, %iterArg_11 : tensor<i1>, tensor<i32>
      %10 = stablehlo.dynamic_slice %iterArg_12, %9, sizes = [1] : (tensor<10xi32>, tensor<i32>) -> tensor<1xi32>
      %11 = stablehlo.reshape %10 : (tensor<1xi32>) -> tensor<i32>
      %c_17 = stablehlo.constant dense<0> : tensor<i32>
      %12 = stablehlo.compare LT, %11, %c_17, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %c_18 = stablehlo.constant dense<16> : tensor<i32>
      %13 = stablehlo.add %11, %c_18 : tensor<i32>
      %14 = stablehlo.select %12, %13, %11 : tensor<i1>, tensor<i32>
      %c_19 = stablehlo.constant dense<0> : tensor<i32>
      %c_20 = stablehlo.constant dense<0> : tensor<i32>
      %15 = stablehlo.compare LT, %c_19, %c_20, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %c_21 = stablehlo.constant dense<0> : tensor<i32>
      %c_22 = stablehlo.constant dense<8> : tensor<i32>
      %16 = stablehlo.add %c_21, %c_22 : tensor<i32>
      %c_23 = stablehlo.constant dense<0> : tensor<i32>
      %17 = stablehlo.select %15, %16, %c_23 : tensor<i1>, tensor<i32>
      %18 = stablehlo.dynamic_slice %iterArg_7, %14, %17, sizes = [1, 8] : (tensor<16x8xf32>, tensor<i32>, tensor<i32>) -> tensor<1x8xf32>
      %19 = stablehlo.reshape %18 : (tensor<1x8xf32>) -> tensor<8xf32>
      %20 = stablehlo.convert %iterArg_11 : tensor<i32>
      %c_24 = stablehlo.constant dense<0> : tensor<i32>
      %21 = stablehlo.compare LT, %20, %c_24, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %c_25 = stablehlo.constant dense<9> : tensor<i32>
      %22 = stablehlo.add %20, %c_25 : tensor<i32>
      %23 = stablehlo.select %21, %22, %20 : tensor<i1>, tensor<i32>
      %c_26 = stablehlo.constant dense<0> : tensor<i32>
      %c_27 = stablehlo.constant dense<0> : tensor<i32>
      %24 = stablehlo.compare LT, %c_26, %c_27, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %c_28 = stablehlo.constant dense<0> : tensor<i32>
      %c_29 = stablehlo.constant dense<8> : tensor<i32>
      %25 = stablehlo.add %c_28, %c_29 : tensor<i32>
      %c_30 = stablehlo.constant dense<0> : tensor<i32>
      %26 = stablehlo.select %24, %25, %c_30 : tensor<i1>, tensor<i32>
      %27 = stablehlo.dynamic_slice %iterArg_8, %23, %26, sizes = [1, 8] : (tensor<9x8xf32>, tensor<i32>, tensor<i32>) -> tensor<1x8xf32>
      %28 = stablehlo.reshape %27 : (tensor<1x8xf32>) -> tensor<8xf32>
      %29 = stablehlo.add %19, %28 : tensor<8xf32>
      %30 = stablehlo.dot_general %29, %iterArg_9, contracting_dims = [0] x [0], precision = [DEFAULT, DEFAULT] : (tensor<8xf32>, tensor<8x24xf32>) -> tensor<24xf32>
      %31 = stablehlo.slice %30 [0:8] : (tensor<24xf32>) -> tensor<8xf32>
      %32 = stablehlo.slice %30 [8:16] : (tensor<24xf32>) -> tensor<8xf32>
      %33 = stablehlo.slice %30 [16:24] : (tensor<24xf32>) -> tensor<8xf32>
      %c_31 = stablehlo.constant dense<0> : tensor<i32>
      %34 = stablehlo.compare LT, %iterArg_11, %c_31, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %c_32 = stablehlo.constant dense<9> : tensor<i32>
      %35 = stablehlo.add %iterArg_11, %c_32 : tensor<i32>
      %36 = stablehlo.select %34, %35, %iterArg_11 : tensor<i1>, tensor<i32>
      %37 = stablehlo.convert %36 : tensor<i32>
      %38 = stablehlo.broadcast_in_dim %37, dims = [] : (tensor<i32>) -> tensor<1xi32>
      %39 = "stablehlo.scatter"(%iterArg_13, %38, %32) <{indices_are_sorted = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>, unique_indices = true}> ({
      ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
        stablehlo.return %arg3 : tensor<f32>
      }) : (tensor<9x8xf32>, tensor<1xi32>, tensor<8xf32>) -> tensor<9x8xf32>
      %c_33 = stablehlo.constant dense<0> : tensor<i32>
      %40 = stablehlo.compare LT, %iterArg_11, %c_33, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %c_34 = stablehlo.constant dense<9> : tensor<i32>
      %41 = stablehlo.add %iterArg_11, %c_34 : tensor<i32>
      %42 = stablehlo.select %40, %41, %iterArg_11 : tensor<i1>, tensor<i32>
      %43 = stablehlo.convert %42 : tensor<i32>
      %44 = stablehlo.broadcast_in_dim %43, dims = [] : (tensor<i32>) -> tensor<1xi32>
      %45 = "stablehlo.scatter"(%iterArg_14, %44, %33) <{indices_are_sorted = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>, unique_indices = true}> ({
      ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
        stablehlo.return %arg3 : tensor<f32>
      }) : (tensor<9x8xf32>, tensor<1xi32>, tensor<8xf32>) -> tensor<9x8xf32>
      %46 = stablehlo.iota dim = 0 : tensor<9xi32>
      %47 = stablehlo.convert %iterArg_11 : tensor<i32>
      %48 = stablehlo.broadcast_in_dim %47, dims = [] : (tensor<i32>) -> tensor<9xi32>
      %49 = stablehlo.compare LE, %46, %48, SIGNED : (tensor<9xi32>, tensor<9xi32>) -> tensor<9xi1>
      %50 = stablehlo.dot_general %39, %31, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<9x8xf32>, tensor<8xf32>) -> tensor<9xf32>
      %cst_35 = stablehlo.constant dense<0xFF800000> : tensor<f32>
      %51 = func.call @_where(%49, %50, %cst_35) : (tensor<9xi1>, tensor<9xf32>, tensor<f32>) -> tensor<9xf32>
      %cst_36 = stablehlo.constant dense<0xFF800000> : tensor<f32>
      %52 = stablehlo.reduce(%51 init: %cst_36) applies stablehlo.maximum across dimensions = [0] : (tensor<9xf32>, tensor<f32>) -> tensor<f32>
      %cst_37 = stablehlo.constant dense<0xFF800000> : tensor<f32>
      %53 = stablehlo.maximum %cst_37, %52 : tensor<f32>
      %54 = stablehlo.broadcast_in_dim %53, dims = [] : (tensor<f32>) -> tensor<1xf32>
      %55 = stablehlo.broadcast_in_dim %54, dims = [0] : (tensor<1xf32>) -> tensor<9xf32>
      %56 = stablehlo.subtract %51, %55 : tensor<9xf32>
      %57 = stablehlo.exponential %56 : tensor<9xf32>
      %cst_38 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
      %58 = stablehlo.reduce(%57 init: %cst_38) applies stablehlo.add across dimensions = [0] : (tensor<9xf32>, tensor<f32>) -> tensor<f32>
      %59 = stablehlo.broadcast_in_dim %58, dims = [] : (tensor<f32>) -> tensor<1xf32>
      %60 = stablehlo.broadcast_in_dim %59, dims = [0] : (tensor<1xf32>) -> tensor<9xf32>
      %61 = stablehlo.divide %57, %60 : tensor<9xf32>
      %62 = stablehlo.dot_general %61, %45, contracting_dims = [0] x [0], precision = [DEFAULT, DEFAULT] : (tensor<9xf32>, tensor<9x8xf32>) -> tensor<8xf32>
      %63 = stablehlo.add %29, %62 : tensor<8xf32>
      %64 = stablehlo.dot_general %63, %iterArg_10, contracting_dims = [0] x [0], precision = [DEFAULT, DEFAULT] : (tensor<8xf32>, tensor<8x16xf32>) -> tensor<16xf32>
      %65 = func.call @argmax(%64) : (tensor<16xf32>) -> tensor<i32>
      %c_39 = stablehlo.constant dense<1> : tensor<i32>
      %66 = stablehlo.add %iterArg_11, %c_39 : tensor<i32>
      %c_40 = stablehlo.constant dense<1> : tensor<i32>
      %67 = stablehlo.add %iterArg_11, %c_40 : tensor<i32>
      %c_41 = stablehlo.constant dense<0> : tensor<i32>
      %68 = stablehlo.compare LT, %67, %c_41, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %c_42 = stablehlo.constant dense<10> : tensor<i32>
      %69 = stablehlo.add %67, %c_42 : tensor<i32>
      %70 = stablehlo.select %68, %69, %67 : tensor<i1>, tensor<i32>
      %71 = stablehlo.convert %70 : tensor<i32>
      %72 = stablehlo.broadcast_in_dim %71, dims = [] : (tensor<i32>) -> tensor<1xi32>
      %73 = "stablehlo.scatter"(%iterArg_12, %72, %65) <{indices_are_sorted = true, scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>, unique_indices = true}> ({
      ^bb0(%arg2: tensor<i32>, %arg3: tensor<i32>):
        stablehlo.return %arg3 : tensor<i32>
      }) : (tensor<10xi32>, tensor<1xi32>, tensor<i32>) -> tensor<10xi32>
      stablehlo.return %iterArg, %iterArg_7, %iterArg_8, %iterArg_9, %iterArg_10, %66, %73, %39, %45 : tensor<i32>, tensor<16x8xf32>, tensor<9x8xf32>, tensor<8x24xf32>, tensor<8x16xf32>, tensor<i32>, tensor<10xi32>, tensor<9x8xf32>, tensor<9x8xf32>
    }
    return %5#6, %5#7, %5#8 : tensor<10xi32>, tensor<9x8xf32>, tensor<9x8xf32>
  }
  func.func private @_where(%arg0: tensor<9xi1>, %arg1: tensor<9xf32>, %arg2: tensor<f32>) -> tensor<9xf32> {
    %0 = stablehlo.convert %arg2 : tensor<f32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<9xf32>
    %2 = stablehlo.select %arg0, %arg1, %1 : tensor<9xi1>, tensor<9xf32>
    return %2 : tensor<9xf32>
  }
  func.func private @argmax(%arg0: tensor<16xf32>) -> tensor<i32> {
    %0 = stablehlo.iota dim = 0 : tensor<16xi32>
    %cst = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %1:2 = stablehlo.reduce(%arg0 init: %cst), (%0 init: %c) across dimensions = [0] : (tensor<16xf32>, tensor<16xi32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>)
     reducer(%arg1: tensor<f32>, %arg3: tensor<f32>) (%arg2: tensor<i32>, %arg4: tensor<i32>)  {
      %2 = stablehlo.compare GT, %arg1, %arg3, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %3 = stablehlo.compare NE, %arg1, %arg1, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %4 = stablehlo.or %2, %3 : tensor<i1>
      %5 = stablehlo.compare EQ, %arg1, %arg3, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %6 = stablehlo.compare LT, %arg2, %arg4, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %7 = stablehlo.and %5, %6 : tensor<i1>
      %8 = stablehlo.or %4, %7 : tensor<i1>
      %9 = stablehlo.select %4, %arg1, %arg3 : tensor<i1>, tensor<f32>
      %10 = stablehlo.select %8, %arg2, %arg4 : tensor<i1>, tensor<i32>
      stablehlo.return %9, %10 : tensor<f32>, tensor<i32>
    }
    return %1#1 : tensor<i32>
  }
}
