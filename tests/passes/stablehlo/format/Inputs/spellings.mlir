module {
  func.func @types(%arg0: tensor<?x4xui2, #stablehlo.bounds<8, ?>>, %arg1: tuple<tensor<f8E4M3FN>, !stablehlo.token>, %arg2: tensor<2x!quant.uniform<i8:f32, 2.500000e-01:-3>>, %arg3: tensor<2x!quant.uniform<u8<1:255>:f32:0, {5.000000e-01:7,2.000000e+00}>>) {
    return
  }
  func.func @constants() {
    %c = stablehlo.constant dense<true> : tensor<9xi1>
    %c_0 = stablehlo.constant dense<false> : tensor<9xi1>
    %c_1 = stablehlo.constant dense<[true, false, false]> : tensor<3xi1>
    %c_2 = stablehlo.constant dense<> : tensor<0xi1>
    %c_3 = stablehlo.constant dense<18446744073709551615> : tensor<ui64>
    %cst = stablehlo.constant dense<[(1.000000e+00,-2.000000e+00), (0x7F800000,-0.000000e+00)]> : tensor<2xcomplex<f32>>
    %cst_4 = stablehlo.constant {my.byte = -3 : i8, my.half = 1.500000e+00 : f16} dense<2.500000e+00> : tensor<1000000x1000000xbf16>
    return
  }
  func.func @records(%arg0: tensor<2x2xf32>, %arg1: !stablehlo.token) {
    %0 = stablehlo.dot_general %arg0, %arg0, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %1 = stablehlo.exponential %0 {result_accuracy = #stablehlo.result_accuracy<atol = 1.000000e-05, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2x2xf32>
    %2 = "stablehlo.triangular_solve"(%0, %1) <{left_side = false, lower = false, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = true}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %3 = "stablehlo.all_gather"(%2) <{all_gather_dim = 0 : i64, channel_handle = #stablehlo.channel_handle<handle = 5, type = 0>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> : (tensor<2x2xf32>) -> tensor<4x2xf32>
    %4 = "stablehlo.send"(%3, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 0, type = 2>, is_host_transfer = true}> : (tensor<4x2xf32>, !stablehlo.token) -> !stablehlo.token
    %5 = stablehlo.custom_call @kernel(%0) {api_version = 4 : i32, backend_config = {mode = 76 : ui8}, called_computations = [@constants], operand_layouts = [dense<[0, 1]> : tensor<2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>], result_layouts = [dense<[0, 1]> : tensor<2xindex>]} : (tensor<2x2xf32>) -> tensor<2x2xf32>
    %c = stablehlo.constant dense<2> : tensor<1xi64>
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %6 = stablehlo.rng %cst, %cst, %c, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<2xf32>
    return
  }
}
