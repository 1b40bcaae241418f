// `read` picks one of two variables at run time, so the first command fails.
//
//   mlird compile examples/two_handles.mlir -p tf-lower-globals
//   mlird compile examples/two_handles.mlir -p 'tf-lower-globals{ambiguous=dispatch}'

!handle = tensor<!tf_type.resource<tensor<f32>>>

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() <{sym_name = "__a", is_mutable,
    type = tensor<f32>, value = dense<1.0> : tensor<f32>
  }> {tf_saved_model.exported_names = ["a"]} : () -> ()
  "tf_saved_model.global_tensor"() <{sym_name = "__b", is_mutable,
    type = tensor<f32>, value = dense<2.0> : tensor<f32>
  }> {tf_saved_model.exported_names = ["b"]} : () -> ()

  func.func @read(%flag: tensor<i1> {tf_saved_model.index_path = [0]},
                  %a: !handle {tf_saved_model.bound_input = @__a},
                  %b: !handle {tf_saved_model.bound_input = @__b})
      -> (tensor<f32> {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["read"]} {
    %handle = "tf.IfRegion"(%flag) <{is_stateless = true}> ({
      "tf.Yield"(%a) : (!handle) -> ()
    }, {
      "tf.Yield"(%b) : (!handle) -> ()
    }) : (tensor<i1>) -> !handle
    %value = "tf.ReadVariableOp"(%handle) : (!handle) -> tensor<f32>
    return %value : tensor<f32>
  }
}
