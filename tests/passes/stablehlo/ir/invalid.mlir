// RUN: mlird-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @+1 {{one shape}}
  %0 = stablehlo.add %x, %s : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%s: tensor<f32>, %i: tensor<i32>) {
  // expected-error @+1 {{one element type}}
  %0 = stablehlo.add %s, %i : (tensor<f32>, tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @f(%s: tensor<f32>) {
  // expected-error @+1 {{expected the types of 2 operand(s) and one result}}
  %0 = stablehlo.add %s, %s : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%s: tensor<f32>, %i: tensor<i32>) {
  // expected-error @+1 {{expects its right operand to be}}
  %0 = stablehlo.compare LT, %s, %i : (tensor<f32>, tensor<i32>) -> tensor<i1>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{but its value has}}
  %0 = "stablehlo.constant"() <{value = dense<1> : tensor<i32>}> : () -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected a format such as e5m10}}
  %0 = stablehlo.reduce_precision %x, format = half : tensor<4xf32>
  return
}

// -----

func.func @f(%m: tensor<2x3xf32>) {
  // expected-error @+1 {{has 0 twice in its dims}}
  %0 = stablehlo.transpose %m, dims = [0, 0] : (tensor<2x3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{has 2 in its dims, which is out of range for rank 2}}
  %0 = stablehlo.broadcast_in_dim %x, dims = [2] : (tensor<4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{expects 4 elements in its result, but got 6}}
  %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{has the range 0:5:1, which does not fit}}
  %0 = stablehlo.slice %x [0:5] : (tensor<4xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{has the range 0:4:0, which does not fit}}
  %0 = stablehlo.slice %x [0:4:0] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%i: tensor<i32>, %m: tensor<2x3xf32>) {
  // expected-error @+1 {{expects 2 start indices, but got 1}}
  %0 = stablehlo.dynamic_slice %m, %i, sizes = [1, 1] : (tensor<2x3xf32>, tensor<i32>) -> tensor<1x1xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %i: tensor<i32>) {
  // expected-error @+1 {{takes 5 elements of a dimension of 4}}
  %0 = stablehlo.dynamic_slice %x, %i, sizes = [5] : (tensor<4xf32>, tensor<i32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %i: tensor<i32>, %m: tensor<2x3xf32>) {
  // expected-error @+1 {{expects 1 dimensions in its slice, but got 2}}
  %0 = stablehlo.dynamic_update_slice %x, %m, %i : (tensor<4xf32>, tensor<2x3xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{expects its result to be ('tensor<8xf32>')}}
  %0 = stablehlo.concatenate %x, %x, dim = 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @+1 {{pads a dimension to a size that is out of range}}
  %0 = stablehlo.pad %x, %s, low = [0], high = [0], interior = [9223372036854775807] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %m: tensor<2x3xf32>) {
  // expected-error @+1 {{has contracting dims that do not match}}
  %0 = stablehlo.dot_general %m, %x, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{has no field 'dims'}}
  %0 = stablehlo.dot_general %x, %x, dims = [0] x [0] : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @f(%m: tensor<2x3xf32>) {
  // expected-error @+1 {{expected b, f and the spatial dimensions from 0 up, once each}}
  %0 = stablehlo.convolution(%m, %m) dim_numbers = [b, 1]x[i, o]->[b, f], window = {} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @+1 {{applies 'stablehlo.subtract', which is no commutative}}
  %0 = stablehlo.reduce(%x init: %s) applies stablehlo.subtract across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%s: tensor<f32>, %m: tensor<2x3xf32>) {
  // expected-error @+1 {{expects its results to be ('tensor<3xf32>')}}
  %0 = stablehlo.reduce(%m init: %s) applies stablehlo.add across dimensions = [0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{expects 2 region argument(s), but got 0}}
  %0 = "stablehlo.sort"(%x) ({ stablehlo.return }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%i: tensor<i32>) {
  // expected-error @+1 {{expects the results of its condition to be ('tensor<i1>')}}
  %0 = stablehlo.while(%a = %i) : tensor<i32> cond { stablehlo.return %a : tensor<i32> } do { stablehlo.return %a : tensor<i32> }
  return
}

// -----

func.func @f(%s: tensor<f32>, %i: tensor<i32>) {
  // expected-error @+1 {{expects the results of each branch to be}}
  %0 = "stablehlo.case"(%i) ({ stablehlo.return %s : tensor<f32> }) : (tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%i: tensor<i32>) {
  // expected-error @+1 {{has no branches}}
  %0 = "stablehlo.case"(%i) : (tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{has the decomposition @absent, which is not a function}}
  %0 = stablehlo.composite "a.b" %x {decomposition = @absent} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected a well-formed sharding}}
  %0 = sdy.sharding_constraint %x <@mesh, [{]> : tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{expects a #sdy.sharding, but got 1}}
  %0 = "sdy.sharding_constraint"(%x) <{sharding = 1}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}
