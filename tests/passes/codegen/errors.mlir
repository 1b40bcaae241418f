// RUN: mlird-opt %s --lower-to-llvm --split-input-file --verify-diagnostics

func.func @"a.b"() {
  return
}
// expected-error @+1 {{entry points "a.b" and "a_b" would both be exported as}}
func.func @a_b() {
  return
}

// -----

// expected-error @+1 {{the module has no public function to export}}
module {
  func.func private @hidden() {
    return
  }
}

// -----

// expected-error @+1 {{entry point 'main' needs ranked tensors}}
func.func @main(%x: tensor<*xf32>) {
  return
}

// -----

func.func @main() -> tensor<2xf32> {
  // expected-error @+1 {{resource 'elided' has 0 bytes}}
  %0 = arith.constant dense_resource<elided> : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// expected-error @+1 {{the value of global 'weights' is not a constant}}
ml_program.global private @weights(#ml_program.extern<tensor<2xf32>>) : tensor<2xf32>
func.func @main() -> tensor<2xf32> {
  %0 = ml_program.global_load_const @weights : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @main(%x: f32) {
  // expected-error @+1 {{needs MLIR's runtime library}}
  vector.print %x : f32
  return
}

// -----

func.func @main(%x: tensor<4xf32>, %zero: f32) -> tensor<?xf32> {
  %minus = arith.constant -1 : index
  // expected-error @+1 {{pads by a negative amount}}
  %0 = tensor.pad %x low[%minus] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @main(%x: tensor<?xf32>) -> index {
  %one = arith.constant 1 : index
  // expected-error @+1 {{asks for dimension 1 of 'tensor<?xf32>', which has rank 1}}
  %0 = tensor.dim %x, %one : tensor<?xf32>
  return %0 : index
}

// -----

func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{'affine.for' op on tensors cannot be made into native code}}
  %0 = affine.for %i = 0 to 3 iter_args(%y = %x) -> tensor<4xf32> {
    %sum = arith.addf %y, %x : tensor<4xf32>
    affine.yield %sum : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}
