// RUN: mlird-opt %s --split-input-file --verify-diagnostics

func.func @f(%p: tensor<i1>) {
  // expected-error@+1 {{calls @missing, which is no function}}
  "tf.If"(%p) <{then_branch = @missing, else_branch = @f}> : (tensor<i1>) -> ()
  return
}

// -----

func.func @f(%p: tensor<i1>) {
  // expected-error@+1 {{needs 0 arguments of @f, but there are 1}}
  "tf.StatefulPartitionedCall"() <{f = @f}> : () -> ()
  return
}

// -----

func.func @f(%p: tensor<i1>) {
  // expected-error@+1 {{needs 'tensor<!tf_type.resource>' as #0 of the yielded values, not 'tensor<i1>'}}
  %0 = "tf.IfRegion"(%p) ({ "tf.Yield"(%p) : (tensor<i1>) -> () },
                          { "tf.Yield"(%p) : (tensor<i1>) -> () }) : (tensor<i1>) -> tensor<!tf_type.resource>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs its first region to yield a condition}}
  "tf.WhileRegion"() ({ "tf.Yield"() : () -> () }, { "tf.Yield"() : () -> () }) : () -> ()
  return
}

// -----

func.func @f() {
  tf_executor.graph {
    // expected-error@+1 {{must be in an island}}
    "tf.NoOp"() : () -> ()
    tf_executor.fetch
  }
  return
}

// -----

// expected-error@+1 {{has type 'tensor<2xf32>', but a value of type 'tensor<3xf32>'}}
"tf_saved_model.global_tensor"() <{sym_name = "a", type = tensor<2xf32>, value = dense<0.0> : tensor<3xf32>}> : () -> ()

// -----

// expected-error@+1 {{to be a list of strings}}
func.func private @f() attributes {tf_saved_model.exported_names = [1]}

// -----

// expected-error@+1 {{needs a name that is not empty}}
"tf_saved_model.global_tensor"() <{sym_name = "", type = tensor<f32>, value = dense<1.0> : tensor<f32>}> : () -> ()
