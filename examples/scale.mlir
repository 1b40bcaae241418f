// The failing model of docs/guides/debugging.md: `predict` picks a variable at run time.

!var = tensor<!tf_type.resource<tensor<f32>>>

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() <{sym_name = "day", is_mutable,
    type = tensor<f32>, value = dense<1.0> : tensor<f32>}> : () -> ()
  "tf_saved_model.global_tensor"() <{sym_name = "night", is_mutable,
    type = tensor<f32>, value = dense<0.5> : tensor<f32>}> : () -> ()

  func.func private @unused(%x: tensor<f32>) -> tensor<f32> {
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }

  func.func @set_day(%x: tensor<f32> {tf_saved_model.index_path = [0]},
                     %day: !var {tf_saved_model.bound_input = @day})
      attributes {tf_saved_model.exported_names = ["set_day"]} {
    "tf.AssignVariableOp"(%day, %x) : (!var, tensor<f32>) -> ()
    return
  }

  func.func @predict(%x: tensor<f32> {tf_saved_model.index_path = [0]},
                     %is_day: tensor<i1> {tf_saved_model.index_path = [1]},
                     %day: !var {tf_saved_model.bound_input = @day},
                     %night: !var {tf_saved_model.bound_input = @night})
      -> (tensor<f32> {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["predict"]} {
    %square = "tf.Square"(%x) : (tensor<f32>) -> tensor<f32>
    %again = "tf.Square"(%x) : (tensor<f32>) -> tensor<f32>
    %sum = "tf.AddV2"(%square, %again) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %handle = "tf.IfRegion"(%is_day) <{is_stateless = true}> ({
      "tf.Yield"(%day) : (!var) -> ()
    }, {
      "tf.Yield"(%night) : (!var) -> ()
    }) : (tensor<i1>) -> !var
    %scale = "tf.ReadVariableOp"(%handle) : (!var) -> tensor<f32>
    %y = "tf.Mul"(%sum, %scale) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
}
