// mlird compile tf-lower-globals.mlir -p tf-lower-globals
!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "total", type = tensor<f32>,
                                     value = dense<0.0> : tensor<f32>}> : () -> ()
  func.func @add(%x: tensor<f32> {tf_saved_model.index_path = [0]},
                 %total: !handle {tf_saved_model.bound_input = @total})
      attributes {tf_saved_model.exported_names = ["add"]} {
    "tf.AssignAddVariableOp"(%total, %x) : (!handle, tensor<f32>) -> ()
    return
  }
}
