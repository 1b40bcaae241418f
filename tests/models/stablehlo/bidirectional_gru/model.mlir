module @jit_model attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<7x2x5xf32>) -> (tensor<7x2x12xf32> {jax.result_info = "result"}) {
    %cst = stablehlo.constant dense<[[0.211223707, 0.410469562, -0.185232654, -1.22248268, -0.1651465, -0.225551054, 0.316368312, -0.254333198, -0.125746965, 0.786560475, -0.635818124, -0.162104279, 0.0764507577, -0.530486643, -0.1727909, 0.434419841, -0.0856448412, -0.651039063], [-0.656353116, -0.494792044, -0.679709911, -0.365818977, -0.193212971, -0.385980099, -0.779873251, -0.262297541, 0.225692615, -1.20990396, 0.963172078, 0.644462287, 0.203580171, 0.378341913, 0.412011087, -0.435367018, -0.781724393, 0.904944419], [0.279820353, -0.873229682, 0.175057352, -0.405439258, -0.353584617, 0.853122473, 0.849999368, -0.0946385934, 0.219850704, 0.110314324, -0.434637308, -0.276069462, -0.417184204, 0.592133939, 0.00447367551, 0.385426909, -0.0938528552, 0.261718512], [-0.158784807, 1.05325162, 0.214371324, -0.290110707, 0.0793935061, -0.198938653, 0.0266011991, -0.283308238, -0.297391564, -0.19515872, 0.692401587, -0.0159906354, 0.464922071, 0.303490758, 0.687693357, 0.0226720348, -0.723855495, -0.794167697], [-0.185088649, -0.357470065, -0.206425563, -0.229821131, -0.0332267135, 0.717613995, -0.584220886, -0.304285347, 0.00315935281, 0.0123372031, 0.266069025, 0.340978086, -0.442338496, 0.615918695, -0.771900415, 0.288605452, 0.162649632, -0.119780526]]> : tensor<5x18xf32>
    %cst_0 = stablehlo.constant dense<"0x3F9315BF4B2CEA3E8BA0043FD17777BF2D19C83EF77FDBBA7DF331BF3E6FC33E8A56213FF5858F3EA358D63EE253303E2D49893C6A1EE0BD92CD2A3E8CDCC83EE4F4E1BD0C08DDBDAFBF04BF5F7CA13E74AE543EEC36F9BE839D94BE4D3BC33E89B5623E9726363ED4D7B93E49873E3FCD10823E8A362C3EBADA0E3E752D2D3F45DD50BC4332CC3D1E395E3E116B563E9D0DE13D2EAE213DD561A63ECB2515BE0C4408BFEE7A1E3FC5948EBC21C7203F736B3E3C31E59E3ECA2789BE1F12A9BDDA3EBE3D7560093FED7AE4BD86028F3DE4531E3ECFEBA2BE01258F3FCD90A93E2B3679BEF05C41BF6724A83DF2C3DEBE7B6FA63EA01FA73DA4EEC8BD0B8D843E5D2397BE3AE1843EE30343BEBD4DD2BEEACE9EBE92E752BE698E20BF44B4D3BD8A2E59BEF5F75F3CCD9A3A3E8B1CDE3E4E87E93EAABAA4BE22DBA8BE74F4F93D1C499BBEE8BA43BED701073EB495953E87CEFA3E56D5BC3D41F5D7BEF3DFB93E6E077D3E791EFFBC948D993E6583A8BD33375EBEC2E69ABE7E21A23ECFED06BFA356E63EEC31D93E4767463D90D132BF976E67BDAC0F2CBFB1C3AC3D96E29A3E3F6071BF897627BFFE06E0BD5287A8BD"> : tensor<6x18xf32>
    %cst_1 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %0 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<2x6xf32>
    %cst_2 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %1 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<7x2x6xf32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %2:6 = stablehlo.while(%iterArg = %arg0, %iterArg_6 = %cst, %iterArg_7 = %cst_0, %iterArg_8 = %c, %iterArg_9 = %0, %iterArg_10 = %1) : tensor<7x2x5xf32>, tensor<5x18xf32>, tensor<6x18xf32>, tensor<i32>, tensor<2x6xf32>, tensor<7x2x6xf32>
    cond {
      %c_11 = stablehlo.constant dense<7> : tensor<i32>
      %7 = stablehlo.compare LT, %iterArg_8, %c_11, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %7 : tensor<i1>
    } do {
      %7 = func.call @dynamic_index_in_dim(%iterArg, %iterArg_8) : (tensor<7x2x5xf32>, tensor<i32>) -> tensor<2x5xf32>
      %8:2 = func.call @closed_call(%iterArg_6, %iterArg_7, %iterArg_9, %7) : (tensor<5x18xf32>, tensor<6x18xf32>, tensor<2x6xf32>, tensor<2x5xf32>) -> (tensor<2x6xf32>, tensor<2x6xf32>)
      %9 = func.call @dynamic_update_index_in_dim(%iterArg_10, %8#1, %iterArg_8) : (tensor<7x2x6xf32>, tensor<2x6xf32>, tensor<i32>) -> tensor<7x2x6xf32>
      %c_11 = stablehlo.constant dense<1> : tensor<i32>
      %10 = stablehlo.add %iterArg_8, %c_11 : tensor<i32>
      stablehlo.return %iterArg, %iterArg_6, %iterArg_7, %10, %8#0, %9 : tensor<7x2x5xf32>, tensor<5x18xf32>, tensor<6x18xf32>, tensor<i32>, tensor<2x6xf32>, tensor<7x2x6xf32>
    }
    %cst_3 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %3 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<2x6xf32>
    %cst_4 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %4 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<7x2x6xf32>
    %c_5 = stablehlo.constant dense<0> : tensor<i32>
    %5:6 = stablehlo.while(%iterArg = %arg0, %iterArg_6 = %cst, %iterArg_7 = %cst_0, %iterArg_8 = %c_5, %iterArg_9 = %3, %iterArg_10 = %4) : tensor<7x2x5xf32>, tensor<5x18xf32>, tensor<6x18xf32>, tensor<i32>, tensor<2x6xf32>, tensor<7x2x6xf32>
    cond {
      %c_11 = stablehlo.constant dense<7> : tensor<i32>
      %7 = stablehlo.compare LT, %iterArg_8, %c_11, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %7 : tensor<i1>
    } do {
      %c_11 = stablehlo.constant dense<7> : tensor<i32>
      %7 = stablehlo.subtract %c_11, %iterArg_8 : tensor<i32>
      %c_12 = stablehlo.constant dense<1> : tensor<i32>
      %8 = stablehlo.subtract %7, %c_12 : tensor<i32>
      %9 = func.call @dynamic_index_in_dim(%iterArg, %8) : (tensor<7x2x5xf32>, tensor<i32>) -> tensor<2x5xf32>
      %10:2 = func.call @closed_call(%iterArg_6, %iterArg_7, %iterArg_9, %9) : (tensor<5x18xf32>, tensor<6x18xf32>, tensor<2x6xf32>, tensor<2x5xf32>) -> (tensor<2x6xf32>, tensor<2x6xf32>)
      %11 = func.call @dynamic_update_index_in_dim(%iterArg_10, %10#1, %8) : (tensor<7x2x6xf32>, tensor<2x6xf32>, tensor<i32>) -> tensor<7x2x6xf32>
      %c_13 = stablehlo.constant dense<1> : tensor<i32>
      %12 = stablehlo.add %iterArg_8, %c_13 : tensor<i32>
      stablehlo.return %iterArg, %iterArg_6, %iterArg_7, %12, %10#0, %11 : tensor<7x2x5xf32>, tensor<5x18xf32>, tensor<6x18xf32>, tensor<i32>, tensor<2x6xf32>, tensor<7x2x6xf32>
    }
    %6 = stablehlo.concatenate %2#5, %5#5, dim = 2 : (tensor<7x2x6xf32>, tensor<7x2x6xf32>) -> tensor<7x2x12xf32>
    return %6 : tensor<7x2x12xf32>
  }
  func.func private @dynamic_index_in_dim(%arg0: tensor<7x2x5xf32>, %arg1: tensor<i32>) -> tensor<2x5xf32> {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %c_0 = stablehlo.constant dense<0> : tensor<i32>
    %0 = stablehlo.dynamic_slice %arg0, %arg1, %c, %c_0, sizes = [1, 2, 5] : (tensor<7x2x5xf32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<1x2x5xf32>
    %1 = stablehlo.reshape %0 : (tensor<1x2x5xf32>) -> tensor<2x5xf32>
    return %1 : tensor<2x5xf32>
  }
  func.func private @closed_call(%arg0: tensor<5x18xf32>, %arg1: tensor<6x18xf32>, %arg2: tensor<2x6xf32>, %arg3: tensor<2x5xf32>) -> (tensor<2x6xf32>, tensor<2x6xf32>) {
    %0 = stablehlo.dot_general %arg3, %arg0, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x5xf32>, tensor<5x18xf32>) -> tensor<2x18xf32>
    %1 = stablehlo.slice %0 [0:2, 0:6] : (tensor<2x18xf32>) -> tensor<2x6xf32>
    %2 = stablehlo.slice %0 [0:2, 6:12] : (tensor<2x18xf32>) -> tensor<2x6xf32>
    %3 = stablehlo.slice %0 [0:2, 12:18] : (tensor<2x18xf32>) -> tensor<2x6xf32>
    %4 = stablehlo.dot_general %arg2, %arg1, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x6xf32>, tensor<6x18xf32>) -> tensor<2x18xf32>
    %5 = stablehlo.slice %4 [0:2, 0:6] : (tensor<2x18xf32>) -> tensor<2x6xf32>
    %6 = stablehlo.slice %4 [0:2, 6:12] : (tensor<2x18xf32>) -> tensor<2x6xf32>
    %7 = stablehlo.slice %4 [0:2, 12:18] : (tensor<2x18xf32>) -> tensor<2x6xf32>
    %8 = stablehlo.add %2, %6 : tensor<2x6xf32>
    %9 = stablehlo.negate %8 : tensor<2x6xf32>
    %10 = stablehlo.exponential %9 : tensor<2x6xf32>
    %cst = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %11 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<2x6xf32>
    %12 = stablehlo.add %11, %10 : tensor<2x6xf32>
    %cst_0 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %13 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<2x6xf32>
    %14 = stablehlo.divide %13, %12 : tensor<2x6xf32>
    %15 = stablehlo.multiply %14, %arg2 : tensor<2x6xf32>
    %cst_1 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %16 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<2x6xf32>
    %17 = stablehlo.subtract %16, %14 : tensor<2x6xf32>
    %18 = stablehlo.add %1, %5 : tensor<2x6xf32>
    %19 = stablehlo.negate %18 : tensor<2x6xf32>
    %20 = stablehlo.exponential %19 : tensor<2x6xf32>
    %cst_2 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %21 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<2x6xf32>
    %22 = stablehlo.add %21, %20 : tensor<2x6xf32>
    %cst_3 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %23 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<2x6xf32>
    %24 = stablehlo.divide %23, %22 : tensor<2x6xf32>
    %25 = stablehlo.multiply %24, %7 : tensor<2x6xf32>
    %26 = stablehlo.add %3, %25 : tensor<2x6xf32>
    %27 = stablehlo.tanh %26 : tensor<2x6xf32>
    %28 = stablehlo.multiply %17, %27 : tensor<2x6xf32>
    %29 = stablehlo.add %15, %28 : tensor<2x6xf32>
    return %29, %29 : tensor<2x6xf32>, tensor<2x6xf32>
  }
  func.func private @dynamic_update_index_in_dim(%arg0: tensor<7x2x6xf32>, %arg1: tensor<2x6xf32>, %arg2: tensor<i32>) -> tensor<7x2x6xf32> {
    %0 = stablehlo.broadcast_in_dim %arg1, dims = [1, 2] : (tensor<2x6xf32>) -> tensor<1x2x6xf32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %c_0 = stablehlo.constant dense<0> : tensor<i32>
    %1 = stablehlo.dynamic_update_slice %arg0, %0, %arg2, %c, %c_0 : (tensor<7x2x6xf32>, tensor<1x2x6xf32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<7x2x6xf32>
    return %1 : tensor<7x2x6xf32>
  }
}
