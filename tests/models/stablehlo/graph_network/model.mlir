module @jit_model attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<9x6xf32>, %arg1: tensor<20xi32>, %arg2: tensor<20xi32>) -> (tensor<9x6xf32> {jax.result_info = "result"}) {
    %cst = stablehlo.constant dense<[[-0.32823205, 0.179753706, -0.0633051246, -0.183264717, 0.0813964307, 0.228933915], [-0.555887043, 0.156756923, -0.0993193238, 0.275205076, -0.350654721, -0.0262965076], [0.324421674, -0.0600376055, 0.132967234, 0.0485396385, -0.457681507, 0.0113972481], [-0.15875046, -0.13057594, -0.035089545, -0.101661637, -0.217806175, 0.332364798], [-4.211710e-02, 0.0616510659, -0.0613117181, -0.276658952, 0.11318057, 0.319778562], [0.0358795933, 0.191194803, 0.383676022, -0.356505632, 0.591154277, 0.34419167], [0.337138712, -0.319746614, 0.351045519, -0.320640057, 0.093330875, -2.406620e-01], [0.123289078, -0.553663909, 0.0821729227, 0.288874328, -0.309327781, 0.247534782], [0.135459885, -0.0609194525, -0.359661132, -0.148923695, -0.340706646, -0.108688124], [-0.303793311, -0.0924114063, 0.52251637, -0.275859028, 0.159516454, -0.103626929], [-0.197479382, 0.0236894544, 0.212219179, -0.108373187, -0.457445025, 0.0718404502], [0.26001817, 0.264727324, -0.459989369, -0.390642077, 0.265180618, -0.421978116]]> : tensor<12x6xf32>
    %cst_0 = stablehlo.constant dense<[[-0.401267588, -2.056670e-01, -0.447497576, -1.01055658, -0.102086879, -0.37542218], [0.0803054273, -0.254340261, 0.0279536247, 0.0459042415, -0.232535943, -0.00141517818], [0.479210228, 0.779752552, 0.28385523, -0.173547789, -0.0962768793, -0.503082693], [-0.375131547, 0.448934197, 0.126569077, -0.284588665, -0.218104273, -0.184069827], [1.59141457, 0.0179901328, 0.460131377, 4.395970e-01, 0.219976977, -1.12596786], [-0.344397545, 0.620565653, 0.216808841, -0.838505089, 0.481051564, 0.727658689]]> : tensor<6x6xf32>
    %cst_1 = stablehlo.constant dense<[[0.406050742, -0.174901202, -0.12522383, -0.152676135, -0.360012472, -0.429937571], [0.0348994806, -0.410992593, -0.0650380775, 0.0257995911, 0.110942923, 0.385724157], [-0.596020162, -0.24766627, -0.109182738, -0.0527096502, 0.732978761, -0.178371221], [0.0901803374, 0.0875462815, -0.436409771, -0.151186392, 0.388842374, 0.0270051435], [0.248890325, 0.190592453, 0.138551265, 0.428432673, 0.459821492, -0.089644134], [-3.945240e-01, 0.300885767, 0.322007865, 0.581820786, -0.185843945, -0.278552145], [0.0772024691, -0.123245262, -0.29944244, -0.113810249, -0.314849406, 0.230962828], [-0.377869874, 0.0479722768, -0.159088805, 0.686397552, -0.113335639, 0.257861137], [-0.878023624, 0.28687945, 0.439023167, -0.140430748, 0.169489458, -0.0366089493], [-0.100431032, 0.207642987, -0.0463358499, 0.352113247, -0.259708494, -0.717358291], [0.0606514774, -0.246051028, -0.333547205, 0.13590987, 0.0613158494, 0.0576454289], [0.0718737692, -0.239418745, 0.094891034, 0.152751118, -6.823070e-02, -0.0781038478]]> : tensor<12x6xf32>
    %cst_2 = stablehlo.constant dense<[[-0.0530105382, -0.277843088, -0.163624585, -0.291699439, -0.08501897, 0.794577658], [0.423039734, 0.381456733, -0.164357424, 0.130258664, -0.433200866, 0.0372790098], [-0.00184693781, 0.0442543551, -0.0581146702, 0.423790812, 0.519539595, -1.02911854], [0.0861751139, 0.311757505, 0.142221227, -0.228326619, 0.00762342662, -0.0266960301], [0.262664944, -0.0328694172, -0.770181775, -3.366480e-01, 0.208627909, 0.0232655108], [-0.528826773, 0.180169135, 0.121406138, 0.71210438, -0.406291515, 0.651071548]]> : tensor<6x6xf32>
    %cst_3 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %0 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<20xf32>
    %cst_4 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %1 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<9xf32>
    %2 = stablehlo.broadcast_in_dim %arg2, dims = [0] : (tensor<20xi32>) -> tensor<20x1xi32>
    %3 = "stablehlo.scatter"(%1, %2, %0) <{indices_are_sorted = false, scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = false}> ({
    ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
      %64 = stablehlo.add %arg3, %arg4 : tensor<f32>
      stablehlo.return %64 : tensor<f32>
    }) : (tensor<9xf32>, tensor<20x1xi32>, tensor<20xf32>) -> tensor<9xf32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %4 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<20xi32>
    %5 = stablehlo.compare LT, %arg1, %4, SIGNED : (tensor<20xi32>, tensor<20xi32>) -> tensor<20xi1>
    %c_5 = stablehlo.constant dense<9> : tensor<i32>
    %6 = stablehlo.broadcast_in_dim %c_5, dims = [] : (tensor<i32>) -> tensor<20xi32>
    %7 = stablehlo.add %arg1, %6 : tensor<20xi32>
    %8 = stablehlo.select %5, %7, %arg1 : tensor<20xi1>, tensor<20xi32>
    %9 = stablehlo.broadcast_in_dim %8, dims = [0] : (tensor<20xi32>) -> tensor<20x1xi32>
    %10 = "stablehlo.gather"(%arg0, %9) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 1, 6>}> : (tensor<9x6xf32>, tensor<20x1xi32>) -> tensor<20x6xf32>
    %c_6 = stablehlo.constant dense<0> : tensor<i32>
    %11 = stablehlo.broadcast_in_dim %c_6, dims = [] : (tensor<i32>) -> tensor<20xi32>
    %12 = stablehlo.compare LT, %arg2, %11, SIGNED : (tensor<20xi32>, tensor<20xi32>) -> tensor<20xi1>
    %c_7 = stablehlo.constant dense<9> : tensor<i32>
    %13 = stablehlo.broadcast_in_dim %c_7, dims = [] : (tensor<i32>) -> tensor<20xi32>
    %14 = stablehlo.add %arg2, %13 : tensor<20xi32>
    %15 = stablehlo.select %12, %14, %arg2 : tensor<20xi1>, tensor<20xi32>
    %16 = stablehlo.broadcast_in_dim %15, dims = [0] : (tensor<20xi32>) -> tensor<20x1xi32>
    %17 = "stablehlo.gather"(%arg0, %16) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 1, 6>}> : (tensor<9x6xf32>, tensor<20x1xi32>) -> tensor<20x6xf32>
    %18 = call @atleast_1d(%10) : (tensor<20x6xf32>) -> tensor<20x6xf32>
    %19 = call @atleast_1d(%17) : (tensor<20x6xf32>) -> tensor<20x6xf32>
    %20 = stablehlo.concatenate %18, %19, dim = 1 : (tensor<20x6xf32>, tensor<20x6xf32>) -> tensor<20x12xf32>
    %21 = stablehlo.dot_general %20, %cst, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<20x12xf32>, tensor<12x6xf32>) -> tensor<20x6xf32>
    %22 = call @elu(%21) : (tensor<20x6xf32>) -> tensor<20x6xf32>
    %cst_8 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %23 = stablehlo.broadcast_in_dim %cst_8, dims = [] : (tensor<f32>) -> tensor<9x6xf32>
    %24 = stablehlo.broadcast_in_dim %arg2, dims = [0] : (tensor<20xi32>) -> tensor<20x1xi32>
    %25 = "stablehlo.scatter"(%23, %24, %22) <{indices_are_sorted = false, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = false}> ({
    ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
      %64 = stablehlo.add %arg3, %arg4 : tensor<f32>
      stablehlo.return %64 : tensor<f32>
    }) : (tensor<9x6xf32>, tensor<20x1xi32>, tensor<20x6xf32>) -> tensor<9x6xf32>
    %26 = stablehlo.dot_general %arg0, %cst_0, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<9x6xf32>, tensor<6x6xf32>) -> tensor<9x6xf32>
    %cst_9 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %27 = stablehlo.broadcast_in_dim %cst_9, dims = [] : (tensor<f32>) -> tensor<9xf32>
    %28 = stablehlo.maximum %3, %27 : tensor<9xf32>
    %29 = stablehlo.broadcast_in_dim %28, dims = [0] : (tensor<9xf32>) -> tensor<9x1xf32>
    %30 = stablehlo.broadcast_in_dim %29, dims = [0, 1] : (tensor<9x1xf32>) -> tensor<9x6xf32>
    %31 = stablehlo.divide %25, %30 : tensor<9x6xf32>
    %32 = stablehlo.add %26, %31 : tensor<9x6xf32>
    %33 = stablehlo.tanh %32 : tensor<9x6xf32>
    %c_10 = stablehlo.constant dense<0> : tensor<i32>
    %34 = stablehlo.broadcast_in_dim %c_10, dims = [] : (tensor<i32>) -> tensor<20xi32>
    %35 = stablehlo.compare LT, %arg1, %34, SIGNED : (tensor<20xi32>, tensor<20xi32>) -> tensor<20xi1>
    %c_11 = stablehlo.constant dense<9> : tensor<i32>
    %36 = stablehlo.broadcast_in_dim %c_11, dims = [] : (tensor<i32>) -> tensor<20xi32>
    %37 = stablehlo.add %arg1, %36 : tensor<20xi32>
    %38 = stablehlo.select %35, %37, %arg1 : tensor<20xi1>, tensor<20xi32>
    %39 = stablehlo.broadcast_in_dim %38, dims = [0] : (tensor<20xi32>) -> tensor<20x1xi32>
    %40 = "stablehlo.gather"(%33, %39) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 1, 6>}> : (tensor<9x6xf32>, tensor<20x1xi32>) -> tensor<20x6xf32>
    %c_12 = stablehlo.constant dense<0> : tensor<i32>
    %41 = stablehlo.broadcast_in_dim %c_12, dims = [] : (tensor<i32>) -> tensor<20xi32>
    %42 = stablehlo.compare LT, %arg2, %41, SIGNED : (tensor<20xi32>, tensor<20xi32>) -> tensor<20xi1>
    %c_13 = stablehlo.constant dense<9> : tensor<i32>
    %43 = stablehlo.broadcast_in_dim %c_13, dims = [] : (tensor<i32>) -> tensor<20xi32>
    %44 = stablehlo.add %arg2, %43 : tensor<20xi32>
    %45 = stablehlo.select %42, %44, %arg2 : tensor<20xi1>, tensor<20xi32>
    %46 = stablehlo.broadcast_in_dim %45, dims = [0] : (tensor<20xi32>) -> tensor<20x1xi32>
    %47 = "stablehlo.gather"(%33, %46) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 1, 6>}> : (tensor<9x6xf32>, tensor<20x1xi32>) -> tensor<20x6xf32>
    %48 = call @atleast_1d(%40) : (tensor<20x6xf32>) -> tensor<20x6xf32>
    %49 = call @atleast_1d(%47) : (tensor<20x6xf32>) -> tensor<20x6xf32>
    %50 = stablehlo.concatenate %48, %49, dim = 1 : (tensor<20x6xf32>, tensor<20x6xf32>) -> tensor<20x12xf32>
    %51 = stablehlo.dot_general %50, %cst_1, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<20x12xf32>, tensor<12x6xf32>) -> tensor<20x6xf32>
    %52 = call @elu(%51) : (tensor<20x6xf32>) -> tensor<20x6xf32>
    %cst_14 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %53 = stablehlo.broadcast_in_dim %cst_14, dims = [] : (tensor<f32>) -> tensor<9x6xf32>
    %54 = stablehlo.broadcast_in_dim %arg2, dims = [0] : (tensor<20xi32>) -> tensor<20x1xi32>
    %55 = "stablehlo.scatter"(%53, %54, %52) <{indices_are_sorted = false, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = false}> ({
    ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
      %64 = stablehlo.add %arg3, %arg4 : tensor<f32>
      stablehlo.return %64 : tensor<f32>
    }) : (tensor<9x6xf32>, tensor<20x1xi32>, tensor<20x6xf32>) -> tensor<9x6xf32>
    %56 = stablehlo.dot_general %33, %cst_2, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<9x6xf32>, tensor<6x6xf32>) -> tensor<9x6xf32>
    %cst_15 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %57 = stablehlo.broadcast_in_dim %cst_15, dims = [] : (tensor<f32>) -> tensor<9xf32>
    %58 = stablehlo.maximum %3, %57 : tensor<9xf32>
    %59 = stablehlo.broadcast_in_dim %58, dims = [0] : (tensor<9xf32>) -> tensor<9x1xf32>
    %60 = stablehlo.broadcast_in_dim %59, dims = [0, 1] : (tensor<9x1xf32>) -> tensor<9x6xf32>
    %61 = stablehlo.divide %55, %60 : tensor<9x6xf32>
    %62 = stablehlo.add %56, %61 : tensor<9x6xf32>
    %63 = stablehlo.tanh %62 : tensor<9x6xf32>
    return %63 : tensor<9x6xf32>
  }
  func.func private @atleast_1d(%arg0: tensor<20x6xf32>) -> tensor<20x6xf32> {
    return %arg0 : tensor<20x6xf32>
  }
  func.func private @elu(%arg0: tensor<20x6xf32>) -> tensor<20x6xf32> {
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %0 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<20x6xf32>
    %1 = stablehlo.compare GT, %arg0, %0, FLOAT : (tensor<20x6xf32>, tensor<20x6xf32>) -> tensor<20x6xi1>
    %cst_0 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %2 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<20x6xf32>
    %3 = stablehlo.compare GT, %arg0, %2, FLOAT : (tensor<20x6xf32>, tensor<20x6xf32>) -> tensor<20x6xi1>
    %cst_1 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %4 = call @_where(%3, %cst_1, %arg0) : (tensor<20x6xi1>, tensor<f32>, tensor<20x6xf32>) -> tensor<20x6xf32>
    %5 = stablehlo.exponential_minus_one %4 : tensor<20x6xf32>
    %cst_2 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %6 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<20x6xf32>
    %7 = stablehlo.multiply %6, %5 : tensor<20x6xf32>
    %8 = call @_where_0(%1, %arg0, %7) : (tensor<20x6xi1>, tensor<20x6xf32>, tensor<20x6xf32>) -> tensor<20x6xf32>
    return %8 : tensor<20x6xf32>
  }
  func.func private @_where(%arg0: tensor<20x6xi1>, %arg1: tensor<f32>, %arg2: tensor<20x6xf32>) -> tensor<20x6xf32> {
    %0 = stablehlo.convert %arg1 : tensor<f32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<20x6xf32>
    %2 = stablehlo.select %arg0, %1, %arg2 : tensor<20x6xi1>, tensor<20x6xf32>
    return %2 : tensor<20x6xf32>
  }
  func.func private @_where_0(%arg0: tensor<20x6xi1>, %arg1: tensor<20x6xf32>, %arg2: tensor<20x6xf32>) -> tensor<20x6xf32> {
    %0 = stablehlo.select %arg0, %arg1, %arg2 : tensor<20x6xi1>, tensor<20x6xf32>
    return %0 : tensor<20x6xf32>
  }
}
