// RUN: mlird-opt %s --split-input-file --stablehlo-unroll-loops | FileCheck %s

// The counter goes through a barrier, and the slice's unknown start is clamped.
// CHECK-LABEL: @barrier
// CHECK-NOT: stablehlo.while
// CHECK-COUNT-2: stablehlo.slice %{{.*}} [0:4]
func.func @barrier(%x: tensor<4xf32>, %k: tensor<i32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %a = %x) : tensor<i32>, tensor<4xf32>
  cond {
    %p = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  } do {
    %b = stablehlo.dynamic_slice %a, %k, sizes = [4] : (tensor<4xf32>, tensor<i32>) -> tensor<4xf32>
    %held = stablehlo.optimization_barrier %i : tensor<i32>
    %j = stablehlo.add %held, %one : tensor<i32>
    stablehlo.return %j, %b : tensor<i32>, tensor<4xf32>
  }
  return %r#1 : tensor<4xf32>
}

// -----

// An op that we do not know names a function among its properties.
// CHECK-LABEL: @named_by_property
// CHECK: <{computation = @[[FIRST:send_on_[0-9]]]}>
// CHECK-NOT: @[[FIRST]]}
// CHECK: return
// CHECK-DAG: handle = 2
// CHECK-DAG: handle = 3
func.func @named_by_property(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %a = %x) : tensor<i32>, tensor<4xf32>
  cond {
    %p = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  } do {
    %b = "stablehlo.other"(%a) <{computation = @send_on}> : (tensor<4xf32>) -> tensor<4xf32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %b : tensor<i32>, tensor<4xf32>
  }
  return %r#1 : tensor<4xf32>
}

func.func private @send_on(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "stablehlo.collective_permute"(%x) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>}> : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// CHECK-LABEL: @still_named
// CHECK: func.func private @negate
func.func @still_named(%x: tensor<4xf32>) -> tensor<4xf32> {
  "stablehlo.other"() <{computation = @negate}> : () -> ()
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %a = %x) : tensor<i32>, tensor<4xf32>
  cond {
    %p = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  } do {
    %b = func.call @negate(%a) : (tensor<4xf32>) -> tensor<4xf32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %b : tensor<i32>, tensor<4xf32>
  }
  return %r#1 : tensor<4xf32>
}

func.func private @negate(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.negate %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
