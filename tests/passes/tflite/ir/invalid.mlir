// RUN: mlird-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{expected 2 operands}}
  %0 = tfl.add %x : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{expects region 0 to yield ('tensor<*xi1>'), but got ('tensor<f32>')}}
  %0 = "tfl.while"(%x) ({
  ^bb0(%a: tensor<f32>):
    "tfl.yield"(%a) : (tensor<f32>) -> ()
  }, {
  ^bb0(%a: tensor<f32>):
    "tfl.yield"(%a) : (tensor<f32>) -> ()
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%c: tensor<i1>) {
  // expected-error @+1 {{expects its regions to end in 'tfl.yield'}}
  %0 = "tfl.if"(%c) ({ "tfl.yield"(%c) : (tensor<i1>) -> () }, {}) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

// The short form, as TensorFlow writes it, has the results of its op and a token.
func.func @f(%x: tensor<f32>) {
  // expected-note @+1 {{prior use here}}
  %0:2 = tfl.control_node controls "tfl.abs"(%x) : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{'tensor<f32>' vs '!tfl.control'}}
  %1 = tfl.pow %0#0, %0#1 : tensor<f32>
  return
}
