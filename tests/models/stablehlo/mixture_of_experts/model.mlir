module @jit_model attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<6x8xf32>, %arg1: tensor<i32>) -> (tensor<6x8xf32> {jax.result_info = "result[0]"}, tensor<4xi32> {jax.result_info = "result[1]"}) {
    %cst = stablehlo.constant dense<[[-0.308288276, -0.161956385, 0.523704469, -0.541239381], [-0.19317022, -0.444846958, -0.502327263, 0.0642244294], [-0.628236353, -0.467219234, 0.361338407, 0.306490928], [-0.349076122, 0.262307197, -0.188364908, 0.155193642], [-0.0392968431, 0.305513769, -0.0373391546, 0.14241448], [0.307714731, 0.549168229, -0.365517378, -0.325814337], [-0.186498478, 0.248465165, 0.0534289554, 2.589240e-02], [-0.10904181, -5.698690e-01, 0.0297026522, 0.435874254]]> : tensor<8x4xf32>
    %cst_0 = stablehlo.constant dense<"0xFC54E23E4B6605BE615045BD79096ABEBEFF6E3EBBDE223DCA774F3E379845BE791BF03EF5FC2EBEFB928EBE248D273EDD0F9C3E7E95873EC025223EBBBC7ABD1BAEAA3D80F9823EBC58CA3E4B2CED3E63945EBE0A82E7BECCFE4A3EC29CC73DE853183E2FA9B03E668377BE87B5213E28CDDA3E31A3AABD51847E3E618BB23EFBDDE03D9AA5573E2E79A53D930D05BF04EE30BE9EDF7A3ED85E703DCF6F16BE82D5F5BE31E2303EA0DD86BE443919BD55780CBE0DC142BDAAE140BCDDC18ABCDF6C523E09B6A3BE8B9E5ABE879DC33E1D2A99BDF0389B3E59549B3E9264E8BD4029603E52813CBB680A35BE40E9563EF697F5BD208899BE9E1DF2BDD5A68D3EE3ED6DBC22C287BD0F50E4BEBD24D2BD2AD3AFBE672CF3BDBFAB763E59ADC4BE704105BE04DA163F791B6B3E5ADA7EBE7BD985BD893A6E3E985726BCB01244BE21ADCA3D55D5243E852D78BEA3711EBFD7CE873DDE87B6BE3E592EBF79A756BE7AB20C3E27C217BEACA30F3EEEECA33E2E5E78BC135603BDB09FDFBE99EDB5BE5A9D143EA649513F2694113EF8488BBE84D3EB3E24B37B3C67FBFE3CB094E9BE0F45143DA073BFBDDC3D9E3EC724743E2D0D603E013883BDCF1EB63C189DFA3DD221AC3DA089CABEC73FBD3E7840A93E58223D3EC3ACA73EC54F84BEDAFAE33E17551E3FACAADD3E9B3799BE7978D13EF5CD89BD76F78E3E676BD6BDE023093E133F573E4D55F0BE0B90AEBDC59CAC3EADAD31BF944AE63E726F7A3B9DC468BDD858293ECF860CBEF702003E042CF9BC22C904BE8F11C0BEC6778E3D431EE0BE94E6943CB419AF3E68D828BE707F78BEF4DFCE3EF0AF053E0C4684BE27872D3E61BF153E4A0E573E8F67903E5DF7463ECF04C0BE22C0BD3E4A4FA33EBFD4C13E95A6573E1F729EBEEBC5963EB23C3ABF3A08563EA5B4FA3DF57C21BE8018683D8CE1F0BB35F9FD3D11DEA83D37F2593E81E3E8BEA67334BE9A366FBDFFF9623EAFAFDF3B93BF25BE7984ABBCA5DC8EBEFE2A8EBE920B5ABE2C851B3F7F5A073F9110EEBE85D5603E0185CFBEEE9722BE293F42BE4F174CBEEF5F103FF3835C3E6936B7BE660B17BEF135703D76A5133F242573BD3C68B9BE70B07EBE8EF276BE580D42BCFF88AFBCDF3F343E9EB2AB3D9F100ABEFC29AABE1FE58DBD61C9A5BD7BC35BBE7B3892BB7B82A0BD8170B0BC906B663E60B98A3E3950663EB287913DD5619D3B4164C63DACAF973EB19AF2BD6D478BBE1D4AB9BEB4F62B3EE0322ABDA01BCFBE81E9D13DD8F0423EB2A91E3EF03052BE4040E9BD64D70E3F7C2E9CBE6603C63D27536CBEBA9B9FBE5AB7C9BD32010DBFC5290BBE7B652CBE95DCA8BD6C8B0ABF1429823D8A418FBE07FF02BDE59827BD4DBC0E3EB128EDBDCCE282BEF25805BEB735EABE60419C3E44FB363EE75589BDAF34FCBD58299CBC616F2E3F"> : tensor<4x8x8xf32>
    %0 = stablehlo.dot_general %arg0, %cst, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<6x8xf32>, tensor<8x4xf32>) -> tensor<6x4xf32>
    %values, %indices = chlo.top_k(%0, k = 2) : tensor<6x4xf32> -> (tensor<6x2xf32>, tensor<6x2xi32>)
    %c = stablehlo.constant dense<0> : tensor<i32>
    %1 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<6x2xi32>
    %2 = stablehlo.compare LT, %indices, %1, SIGNED : (tensor<6x2xi32>, tensor<6x2xi32>) -> tensor<6x2xi1>
    %c_1 = stablehlo.constant dense<4> : tensor<i32>
    %3 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i32>) -> tensor<6x2xi32>
    %4 = stablehlo.add %indices, %3 : tensor<6x2xi32>
    %5 = stablehlo.select %2, %4, %indices : tensor<6x2xi1>, tensor<6x2xi32>
    %6 = stablehlo.broadcast_in_dim %5, dims = [0, 1] : (tensor<6x2xi32>) -> tensor<6x2x1xi32>
    %7 = "stablehlo.gather"(%cst_0, %6) <{dimension_numbers = #stablehlo.gather<offset_dims = [2, 3], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 2>, indices_are_sorted = false, slice_sizes = array<i64: 1, 8, 8>}> : (tensor<4x8x8xf32>, tensor<6x2x1xi32>) -> tensor<6x2x8x8xf32>
    %cst_2 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %8 = stablehlo.reduce(%values init: %cst_2) applies stablehlo.maximum across dimensions = [1] : (tensor<6x2xf32>, tensor<f32>) -> tensor<6xf32>
    %cst_3 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %9 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %10 = stablehlo.maximum %9, %8 : tensor<6xf32>
    %11 = stablehlo.broadcast_in_dim %10, dims = [0] : (tensor<6xf32>) -> tensor<6x1xf32>
    %12 = stablehlo.broadcast_in_dim %11, dims = [0, 1] : (tensor<6x1xf32>) -> tensor<6x2xf32>
    %13 = stablehlo.subtract %values, %12 : tensor<6x2xf32>
    %14 = stablehlo.exponential %13 : tensor<6x2xf32>
    %cst_4 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %15 = stablehlo.reduce(%14 init: %cst_4) applies stablehlo.add across dimensions = [1] : (tensor<6x2xf32>, tensor<f32>) -> tensor<6xf32>
    %16 = stablehlo.broadcast_in_dim %15, dims = [0] : (tensor<6xf32>) -> tensor<6x1xf32>
    %17 = stablehlo.broadcast_in_dim %16, dims = [0, 1] : (tensor<6x1xf32>) -> tensor<6x2xf32>
    %18 = stablehlo.divide %14, %17 : tensor<6x2xf32>
    %19 = stablehlo.dot_general %18, %arg0, batching_dims = [0] x [0], contracting_dims = [] x [], precision = [DEFAULT, DEFAULT] : (tensor<6x2xf32>, tensor<6x8xf32>) -> tensor<6x2x8xf32>
    %20 = stablehlo.dot_general %7, %19, batching_dims = [0] x [0], contracting_dims = [2, 1] x [2, 1], precision = [DEFAULT, DEFAULT] : (tensor<6x2x8x8xf32>, tensor<6x2x8xf32>) -> tensor<6x8xf32>
    %c_5 = stablehlo.constant dense<0> : tensor<i32>
    %c_6 = stablehlo.constant dense<2> : tensor<i32>
    %21 = stablehlo.clamp %c_5, %arg1, %c_6 : tensor<i32>
    %22 = "stablehlo.case"(%21) ({
      %34 = func.call @relu(%20) : (tensor<6x8xf32>) -> tensor<6x8xf32>
      stablehlo.return %34 : tensor<6x8xf32>
    }, {
      %34 = stablehlo.tanh %20 : tensor<6x8xf32>
      stablehlo.return %34 : tensor<6x8xf32>
    }, {
      %34 = func.call @softplus(%20) : (tensor<6x8xf32>) -> tensor<6x8xf32>
      stablehlo.return %34 : tensor<6x8xf32>
    }) : (tensor<i32>) -> tensor<6x8xf32>
    %23 = stablehlo.reshape %indices : (tensor<6x2xi32>) -> tensor<12xi32>
    %c_7 = stablehlo.constant dense<0> : tensor<i32>
    %24 = stablehlo.broadcast_in_dim %c_7, dims = [] : (tensor<i32>) -> tensor<4xi32>
    %c_8 = stablehlo.constant dense<0> : tensor<i32>
    %25 = call @clip(%23, %c_8) : (tensor<12xi32>, tensor<i32>) -> tensor<12xi32>
    %c_9 = stablehlo.constant dense<0> : tensor<i32>
    %26 = stablehlo.broadcast_in_dim %c_9, dims = [] : (tensor<i32>) -> tensor<12xi32>
    %27 = stablehlo.compare LT, %25, %26, SIGNED : (tensor<12xi32>, tensor<12xi32>) -> tensor<12xi1>
    %c_10 = stablehlo.constant dense<4> : tensor<i32>
    %28 = stablehlo.broadcast_in_dim %c_10, dims = [] : (tensor<i32>) -> tensor<12xi32>
    %29 = stablehlo.add %25, %28 : tensor<12xi32>
    %30 = stablehlo.select %27, %29, %25 : tensor<12xi1>, tensor<12xi32>
    %31 = stablehlo.broadcast_in_dim %30, dims = [0] : (tensor<12xi32>) -> tensor<12x1xi32>
    %c_11 = stablehlo.constant dense<1> : tensor<i32>
    %32 = stablehlo.broadcast_in_dim %c_11, dims = [] : (tensor<i32>) -> tensor<12xi32>
    %33 = "stablehlo.scatter"(%24, %31, %32) <{indices_are_sorted = false, scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = false}> ({
    ^bb0(%arg2: tensor<i32>, %arg3: tensor<i32>):
      %34 = stablehlo.add %arg2, %arg3 : tensor<i32>
      stablehlo.return %34 : tensor<i32>
    }) : (tensor<4xi32>, tensor<12x1xi32>, tensor<12xi32>) -> tensor<4xi32>
    return %22, %33 : tensor<6x8xf32>, tensor<4xi32>
  }
  func.func private @relu(%arg0: tensor<6x8xf32>) -> tensor<6x8xf32> {
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %0 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<6x8xf32>
    %1 = stablehlo.maximum %arg0, %0 : tensor<6x8xf32>
    return %1 : tensor<6x8xf32>
  }
  func.func private @softplus(%arg0: tensor<6x8xf32>) -> tensor<6x8xf32> {
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %0 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<6x8xf32>
    %1 = stablehlo.maximum %arg0, %0 : tensor<6x8xf32>
    %2 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<6x8xf32>
    %3 = stablehlo.subtract %arg0, %2 : tensor<6x8xf32>
    %4 = stablehlo.compare NE, %3, %3, FLOAT : (tensor<6x8xf32>, tensor<6x8xf32>) -> tensor<6x8xi1>
    %5 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<6x8xf32>
    %6 = stablehlo.add %arg0, %5 : tensor<6x8xf32>
    %7 = stablehlo.abs %3 : tensor<6x8xf32>
    %8 = stablehlo.negate %7 : tensor<6x8xf32>
    %9 = stablehlo.exponential %8 : tensor<6x8xf32>
    %10 = stablehlo.log_plus_one %9 : tensor<6x8xf32>
    %11 = stablehlo.add %1, %10 : tensor<6x8xf32>
    %12 = stablehlo.select %4, %6, %11 : tensor<6x8xi1>, tensor<6x8xf32>
    return %12 : tensor<6x8xf32>
  }
  func.func private @clip(%arg0: tensor<12xi32>, %arg1: tensor<i32>) -> tensor<12xi32> {
    %0 = stablehlo.convert %arg1 : tensor<i32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<i32>) -> tensor<12xi32>
    %2 = stablehlo.maximum %1, %arg0 : tensor<12xi32>
    return %2 : tensor<12xi32>
  }
}
