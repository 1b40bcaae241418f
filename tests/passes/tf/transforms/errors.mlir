// RUN: mlird-opt %s --split-input-file --verify-diagnostics --tf-lower-globals

// The error is in a callee, once, and its note leads back to the caller.
!h = tensor<!tf_type.resource<tensor<f32>>>
// expected-note@+1 {{'zebra' is defined here}}
"tf_saved_model.global_tensor"() <{sym_name = "a", type = tensor<f32>, value = dense<1.0> : tensor<f32>}> {tf_saved_model.exported_names = ["zebra"]} : () -> ()
// expected-note@+1 {{'b' is defined here}}
"tf_saved_model.global_tensor"() <{sym_name = "b", type = tensor<f32>, value = dense<1.0> : tensor<f32>}> : () -> ()
func.func @main(%p: i1, %a: !h {tf_saved_model.bound_input = @a}, %b: !h {tf_saved_model.bound_input = @b}) {
  // expected-note@+1 {{their handles meet at this 'cf.cond_br'}}
  cf.cond_br %p, ^join(%a : !h), ^join(%b : !h)
^join(%h: !h):
  %same = "tf.Identity"(%h) : (!h) -> !h
  call @read(%same, %a) : (!h, !h) -> ()
  call @read(%same, %b) : (!h, !h) -> ()
  return
}
func.func private @read(%h: !h, %other: !h) {
  // expected-error@+2 {{cannot prove resource op uses a single global tensor: potential global tensors: 'b', 'zebra'}}
  // expected-note@+1 {{ambiguous=dispatch}}
  %0 = "tf.ReadVariableOp"(%h) : (!h) -> tensor<f32>
  return
}

// -----

// One run finds them all.
!h = tensor<!tf_type.resource<tensor<f32>>>
"tf_saved_model.global_tensor"() <{sym_name = "a", type = tensor<f32>, value = dense<1.0> : tensor<f32>}> : () -> ()
func.func private @external(!h)
// expected-error@+1 {{unsupported resource: argument #2 of 'main' is not bound to a global tensor}}
func.func @main(%p: i1, %x: tensor<f32>, %unbound: !h, %a: !h {tf_saved_model.bound_input = @a}) -> !h {
  %either = arith.select %p, %unbound, %a : !h
  %0 = "tf.ReadVariableOp"(%either) : (!h) -> tensor<f32>
  // expected-error@+1 {{unsupported resource: the result of 'tf.HashTableV2' is not a variable}}
  %table = "tf.HashTableV2"() : () -> !h
  %1 = "tf.LookupTableSizeV2"(%table) : (!h) -> tensor<i64>
  // expected-error@+1 {{unsupported resource: the result of 'tf.VarHandleOp' is a variable without a shared name}}
  %2 = "tf.VarHandleOp"() <{shared_name = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"}> : () -> !h
  // expected-error@+1 {{unsupported resource op 'tf.Mystery': unknown op operating on resource for global tensor 'a'}}
  "tf.Mystery"(%a) : (!h) -> ()
  // expected-error@+1 {{unsupported resource op 'func.call': unknown op operating on resource for global tensor 'a'}}
  call @external(%a) : (!h) -> ()
  // expected-error@+1 {{'tf.AssignVariableOp' writes to immutable global tensor 'a'}}
  "tf.AssignVariableOp"(%a, %x) : (!h, tensor<f32>) -> ()
  // expected-error@+1 {{'tf.AssignVariableOp' must take 1 handle(s) and 1 other tensor(s)}}
  "tf.AssignVariableOp"(%a) : (!h) -> ()
  // expected-error@+1 {{'tf.ReadVariableOp' uses tensor<2xf32> with global tensor 'a' of type tensor<f32>}}
  %3 = "tf.ReadVariableOp"(%a) : (!h) -> tensor<2xf32>
  // expected-error@+1 {{unsupported resource: 'main' returns the handle of global tensor 'a'}}
  return %a : !h
}

// -----

!h = tensor<!tf_type.resource<tensor<f32>>>
func.func @main() {
  %h = call @forever() : () -> !h
  // expected-error@+1 {{unsupported resource: no variable reaches 'tf.ReadVariableOp'}}
  %0 = "tf.ReadVariableOp"(%h) : (!h) -> tensor<f32>
  return
}
func.func private @forever() -> !h {
  %h = call @forever() : () -> !h
  return %h : !h
}

// -----

func.func @main(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    // expected-error@+1 {{'tf_executor.Switch' is TensorFlow 1 control flow}}
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    tf_executor.fetch %s#0 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

!h = tensor<!tf_type.resource<tensor<f32>>>
func.func @main() -> tensor<f32> {
  // expected-warning@+1 {{variable 'bias' is read, but the module never gives it a value}}
  %h = "tf.VarHandleOp"() <{shared_name = "bias"}> : () -> !h
  %0 = "tf.ReadVariableOp"(%h) : (!h) -> tensor<f32>
  return %0 : tensor<f32>
}
