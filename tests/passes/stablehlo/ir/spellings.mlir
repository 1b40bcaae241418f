// Other spellings that StableHLO reads are printed in its usual one.
// RUN: mlird-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: (%arg0: tensor<?x2xf32, #stablehlo.bounds<5, ?>>) -> tensor<?x2xf32, #stablehlo.bounds<5, ?>>
func.func @bounds(%x: tensor<?x2xf32, #stablehlo.bounds<5,?>>)
    -> tensor<?x2xf32, #stablehlo.type_extensions<bounds = [5, ?]>> {
  return %x : tensor<?x2xf32, #stablehlo.bounds<5, ?>>
}

// CHECK: a = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>
// CHECK-SAME: b = #stablehlo.gather<offset_dims = [1, 2], index_vector_dim = 3>
// CHECK-SAME: c = #stablehlo.scatter<inserted_window_dims = [0]>
// CHECK-SAME: d = #stablehlo.conv<[f, 0, b]x[o, i, 0]->[0, b, f]>
func.func private @records() attributes {
  a = #stablehlo.dot<rhs_contracting_dimensions = [0], lhs_contracting_dimensions = [1],>,
  b = #stablehlo.gather<index_vector_dim = 3, offset_dims = [1, 2], start_index_map = [],>,
  c = #stablehlo.scatter<inserted_window_dims = [0], index_vector_dim = 0,>,
  d = #stablehlo.conv<raw input_batch_dimension = 2, input_spatial_dimensions = [1],
    kernel_input_feature_dimension = 1, kernel_spatial_dimensions = [2],
    output_batch_dimension = 1, output_feature_dimension = 2, output_spatial_dimensions = [0]>}

// -----

// expected-error @+1 {{the field 'offset_dims' is unknown or repeats}}
func.func private @f() attributes {a = #stablehlo.gather<offset_dims = [0], offset_dims = [1]>}

// -----

// expected-error @+1 {{the field 'offset_dims' is unknown or repeats}}
func.func private @f() attributes {a = #stablehlo.dot<offset_dims = [0]>}

// -----

// expected-error @+1 {{expected each layout to name the dimensions from 0 to 1, once each}}
func.func private @f() attributes {a = #stablehlo.conv<raw input_feature_dimension = 5>}
