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
