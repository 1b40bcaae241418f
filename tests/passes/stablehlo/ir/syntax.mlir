// Each op is printed as it is written here, also after a trip through the
// generic form or through bytecode.
// RUN: grep -v '^ *//' %s | grep . > %t.expected
// RUN: mlird compile %s | grep . | diff %t.expected -
// RUN: mlird-opt %s --mlir-print-op-generic | mlird compile - | grep . | diff %t.expected -
// RUN: mlird-opt %s --mlir-print-debuginfo | mlird compile - | grep . | diff %t.expected -
// RUN: mlird compile %s --emit bytecode | mlird compile - | grep . | diff %t.expected -

module {
  sdy.mesh @mesh = <["a"=2, "b"=2], device_ids=[3, 2, 1, 0]> {note}
  func.func @elementwise(%arg0: tensor<4xf32>, %arg1: tensor<?xf32>, %arg2: tensor<i1>) {
    %c = stablehlo.constant dense<-1> : tensor<i32>
    %cst = stablehlo.constant {note} dense<1.000000e+00> : tensor<f32>
    %cst_0 = stablehlo.constant() <{value = dense<1> : tensor<i8>}> : () -> tensor<!quant.uniform<i8:f32, 5.000000e-01>>
    %0 = stablehlo.add %arg0, %arg0 : tensor<4xf32>
    %1 = stablehlo.add %arg0, %arg1 : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
    %2 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<atol = 1.000000e-03, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
    %3 = stablehlo.complex %arg0, %arg0 : tensor<4xcomplex<f32>>
    %4 = stablehlo.abs %3 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
    %5 = stablehlo.compare LT, %arg0, %0, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %6 = stablehlo.compare EQ, %c, %c : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %7 = stablehlo.select %arg2, %arg0, %0 : tensor<i1>, tensor<4xf32>
    %8 = stablehlo.clamp %cst, %arg0, %cst : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %9 = stablehlo.reduce_precision %arg0, format = e5m10 : tensor<4xf32>
    %10 = chlo.erf_inv %arg0 : tensor<4xf32> -> tensor<4xf32>
    %11 = chlo.zeta %arg0, %0 : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
    %12 = chlo.broadcast_add %arg0, %cst {broadcast_dimensions = array<i64>} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %13 = chlo.broadcast_compare %arg0, %cst {comparison_direction = #chlo<comparison_direction LT>} : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
    %14 = chlo.broadcast_select %arg2, %arg0, %cst : (tensor<i1>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %15 = chlo.constant dense<1.000000e+00> : tensor<f32>
    %values, %indices = chlo.top_k(%arg0, k = 2, is_stable = false) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
    return
  }
  func.func @shapes(%arg0: tensor<4x6xf32>, %arg1: tensor<i32>, %arg2: tensor<f32>, %arg3: tensor<2xi32>) {
    %0 = stablehlo.iota dim = 1 : tensor<4x6xi32>
    %1 = stablehlo.slice %arg0 [1:3, 0:6:4] : (tensor<4x6xf32>) -> tensor<2x2xf32>
    %2 = stablehlo.dynamic_slice %arg0, %arg1, %arg1, sizes = [1, 6] : (tensor<4x6xf32>, tensor<i32>, tensor<i32>) -> tensor<1x6xf32>
    %3 = stablehlo.dynamic_update_slice %arg0, %2, %arg1, %arg1 : (tensor<4x6xf32>, tensor<1x6xf32>, tensor<i32>, tensor<i32>) -> tensor<4x6xf32>
    %4 = stablehlo.concatenate %arg0, %2, dim = 0 : (tensor<4x6xf32>, tensor<1x6xf32>) -> tensor<5x6xf32>
    %5 = stablehlo.pad %1, %arg2, low = [-1, 0], high = [0, 2], interior = [1, 0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x4xf32>
    %6 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<4x6xf32>) -> tensor<6x4xf32>
    %7 = stablehlo.reverse %arg0, dims = [1] : tensor<4x6xf32>
    %8 = stablehlo.dynamic_broadcast_in_dim %arg2, %arg3, dims = [] : (tensor<f32>, tensor<2xi32>) -> tensor<?x?xf32>
    %9 = stablehlo.get_dimension_size %8, dim = 1 : (tensor<?x?xf32>) -> tensor<i32>
    %10 = stablehlo.set_dimension_size %arg0, %9, dim = 0 : (tensor<4x6xf32>, tensor<i32>) -> tensor<?x6xf32, #stablehlo.bounds<4, ?>>
    %11 = stablehlo.dynamic_iota %arg3, dim = 0 : (tensor<2xi32>) -> tensor<?x?xi32>
    %12 = "stablehlo.gather"(%arg0, %arg3) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, from_the_future, slice_sizes = array<i64: 1, 6>}> : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<2x6xf32>
    return
  }
  func.func @numeric(%arg0: tensor<2x3x3xf32>, %arg1: tensor<2xui64>) {
    %0 = stablehlo.dot_general %arg0, %arg0, batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [DEFAULT, HIGHEST], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2x3x3xf32>, tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
    %1 = stablehlo.convolution(%arg0, %arg0) dim_numbers = [b, 0, f]x[o, i, 0]->[0, f, b], window = {stride = [1], pad = [[1, -1]], lhs_dilate = [1], rhs_dilate = [1], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGH>]} : (tensor<2x3x3xf32>, tensor<2x3x3xf32>) -> tensor<1x2x2xf32>
    %2 = stablehlo.cholesky %arg0, lower = true : tensor<2x3x3xf32>
    %3 = stablehlo.fft %arg0, type = RFFT, length = [3] : (tensor<2x3x3xf32>) -> tensor<2x3x2xcomplex<f32>>
    %output_state, %output = stablehlo.rng_bit_generator %arg1, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<ui64>)
    %4 = "stablehlo.triangular_solve"(%arg0, %arg0) <{left_side = true, lower = false, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = true}> : (tensor<2x3x3xf32>, tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
    return
  }
  func.func @regions(%arg0: tensor<4xf32>, %arg1: tensor<f32>, %arg2: tensor<i1>) {
    %0 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.maximum across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
    %1:2 = stablehlo.reduce(%arg0 init: %arg1), (%arg0 init: %0) across dimensions = [0] {note} : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
     reducer(%arg3: tensor<f32>, %arg5: tensor<f32>) (%arg4: tensor<f32>, %arg6: tensor<f32>)  {
      stablehlo.return %arg5, %arg4 : tensor<f32>, tensor<f32>
    }
    %2:2 = stablehlo.while(%iterArg = %arg2, %iterArg_0 = %arg0) : tensor<i1>, tensor<4xf32> attributes {note}
    cond {
      stablehlo.return %iterArg : tensor<i1>
    } do {
      stablehlo.return %arg2, %iterArg_0 : tensor<i1>, tensor<4xf32>
    }
    %outputs, %carries = chlo.scan(%arg0) inits (%arg1) dimension=0 attributes {is_reverse = true} {
    ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
      stablehlo.return %arg3, %arg4 : tensor<f32>, tensor<f32>
    } : (tensor<4xf32>, tensor<f32>) -> (tensor<4xf32>, tensor<f32>)
    return
  }
  func.func @calls(%arg0: tensor<4xf32>) -> tensor<4xf32> {
    %0 = stablehlo.composite "my.op" %arg0 {composite_attributes = {k = 1 : i64}, decomposition = @calls, version = 2 : i32} : (tensor<4xf32>) -> tensor<4xf32>
    %1 = stablehlo.create_token : !stablehlo.token
    %2 = stablehlo.after_all %1, %1 : !stablehlo.token
    %3 = stablehlo.custom_call @"a b"(%2, %0) {api_version = 2 : i32, has_side_effect = true} : (!stablehlo.token, tensor<4xf32>) -> !stablehlo.future<tensor<f32>>
    %4 = stablehlo.tuple %0, %2 : tuple<tensor<4xf32>, !stablehlo.token>
    %5 = stablehlo.get_tuple_element %4[0] : (tuple<tensor<4xf32>, !stablehlo.token>) -> tensor<4xf32>
    %6:2 = stablehlo.optimization_barrier %5, %2 : tensor<4xf32>, !stablehlo.token
    stablehlo.optimization_barrier()
    return %6#0 : tensor<4xf32>
  }
  func.func @devices(%arg0: tensor<4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"a"}]>}) {
    %0 = sdy.sharding_constraint %arg0 <@mesh, [{"a":(1)2, ?}p1], replicated={"b"}> : tensor<4xf32>
    sdy.sharding_group %0 group_id=3 : tensor<4xf32>
    %1 = sdy.manual_computation(%0) in_shardings=[<@mesh, [{"a"}]>] out_shardings=[<@mesh, [{"a"}]>] manual_axes={"a"} (%arg1: tensor<2xf32>) {
      %2 = stablehlo.partition_id : tensor<ui32>
      sdy.return %arg1 : tensor<2xf32>
    } : (tensor<4xf32>) -> tensor<4xf32>
    return
  }
}
