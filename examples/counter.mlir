// A SavedModel with one variable, `count`. Each call of `step` adds 1 to it.
//
//   mlird compile examples/counter.mlir -p tf-lower-globals

!handle = tensor<!tf_type.resource<tensor<i32>>>

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() <{
    is_mutable, sym_name = "__count", type = tensor<i32>, value = dense<0> : tensor<i32>
  }> {tf_saved_model.exported_names = ["count"]} : () -> ()

  func.func @step(%count: !handle {tf_saved_model.bound_input = @__count})
      -> (tensor<i32> {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["step"]} {
    %one = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
    "tf.AssignAddVariableOp"(%count, %one) : (!handle, tensor<i32>) -> ()
    %value = "tf.ReadVariableOp"(%count) : (!handle) -> tensor<i32>
    return %value : tensor<i32>
  }
}
