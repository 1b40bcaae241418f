module attributes {tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 2129 : i32}, tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node1__layer", type = tensor<6x6xf32>, value = dense<[[-0.285779357, 0.302011639, 0.0570532978, -0.282059789, 5.204310e-02, 0.561822295], [0.606940925, -0.612132668, -0.136821404, -0.102342173, 0.350769937, 0.469483316], [-0.889457643, -0.46666041, -0.426636606, -1.19996929, -0.413056821, -0.0441811606], [-0.733456492, -0.926071643, 0.135832116, -0.729149818, -0.106667824, -0.753050148], [0.483392745, 0.194423661, 0.0124473395, 4.703430e-01, -1.11332941, -0.154140472], [-0.377947122, 0.505627453, -0.0183801353, -0.140694872, -0.864227175, -0.657570183]]> : tensor<6x6xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node2__exits", type = tensor<i32>, value = dense<0> : tensor<i32>}> {tf_saved_model.exported_names = []} : () -> ()
  func.func @__inference_classify_61830(%arg0: tensor<6xf32> {tf._user_specified_name = "x", tf_saved_model.index_path = [0]}, %arg1: tensor<f32> {tf._user_specified_name = "confidence", tf_saved_model.index_path = [1]}, %arg2: tensor<!tf_type.resource<tensor<6x6xf32>>> {tf._user_specified_name = "input_5", tf_saved_model.bound_input = @__sm_node1__layer}, %arg3: tensor<!tf_type.resource<tensor<i32>>> {tf._user_specified_name = "input_0", tf_saved_model.bound_input = @__sm_node2__exits}) -> (tensor<6xf32> {tf_saved_model.index_path = [0]}, tensor<i32> {tf_saved_model.index_path = [1]}, tensor<i32> {tf_saved_model.index_path = [2]}) attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<6>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful, tf_saved_model.exported_names = ["classify"]} {
    %0 = "tf.Cast"(%arg2) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<6x6xf32>>>) -> tensor<!tf_type.resource>
    %1 = "tf.Cast"(%arg3) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<!tf_type.resource>
    %2:3 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<0> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Const"() <{value = dense<6> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Const"() <{value = dense<0> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_4, %control_5 = tf_executor.island wraps "tf.Const"() <{value = dense<-1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_6:6, %control_7 = tf_executor.island wraps "tf.While"(%outputs_2, %outputs_4, %outputs, %arg0, %arg1, %0) <{body = @while_body_60950, cond = @while_cond_60940, is_stateless = false, parallel_iterations = 10 : i64, shape_invariant}> {_lower_using_switch_merge = true, _num_original_outputs = 6 : i64, _read_only_resource_inputs = [5], device = ""} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<6xf32>, tensor<f32>, tensor<!tf_type.resource>) -> (tensor<i32>, tensor<i32>, tensor<i32>, tensor<6xf32>, tensor<f32>, tensor<!tf_type.resource>)
      %outputs_8, %control_9 = tf_executor.island wraps "tf.Less"(%outputs_6#2, %outputs_0) {device = ""} : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %outputs_10, %control_11 = tf_executor.island wraps "tf.If"(%outputs_8, %1, %outputs_6#3) <{else_branch = @cond_false_61580, is_stateless = false, then_branch = @cond_true_61570}> {_lower_using_switch_merge = true, _read_only_resource_inputs = [], device = ""} : (tensor<i1>, tensor<!tf_type.resource>, tensor<6xf32>) -> tensor<6xf32>
      %outputs_12, %control_13 = tf_executor.island(%control_11) wraps "tf.ReadVariableOp"(%1) {device = ""} : (tensor<!tf_type.resource>) -> tensor<i32>
      %outputs_14, %control_15 = tf_executor.island wraps "tf.Identity"(%outputs_12) {device = ""} : (tensor<i32>) -> tensor<i32>
      %control_16 = tf_executor.island(%control_7, %control_11, %control_13) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_17, %control_18 = tf_executor.island(%control_16) wraps "tf.Identity"(%outputs_6#2) {device = ""} : (tensor<i32>) -> tensor<i32>
      %outputs_19, %control_20 = tf_executor.island(%control_16) wraps "tf.Identity"(%outputs_14) {device = ""} : (tensor<i32>) -> tensor<i32>
      %outputs_21, %control_22 = tf_executor.island wraps "tf.Identity"(%outputs_10) {device = ""} : (tensor<6xf32>) -> tensor<6xf32>
      %outputs_23, %control_24 = tf_executor.island(%control_16) wraps "tf.Identity"(%outputs_21) {device = ""} : (tensor<6xf32>) -> tensor<6xf32>
      tf_executor.fetch %outputs_23, %outputs_17, %outputs_19, %control_7, %control_11, %control_13 : tensor<6xf32>, tensor<i32>, tensor<i32>, !tf_executor.control, !tf_executor.control, !tf_executor.control
    }
    return %2#0, %2#1, %2#2 : tensor<6xf32>, tensor<i32>, tensor<i32>
  }
  func.func private @cond_false_61580(%arg0: tensor<!tf_type.resource>, %arg1: tensor<6xf32> {tf._user_specified_name = "while"}) -> tensor<6xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<6>]} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<0> : tensor<1xi32>}> {device = ""} : () -> tensor<1xi32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Const"() <{value = dense<9.99999996E-13> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Square"(%arg1) {device = ""} : (tensor<6xf32>) -> tensor<6xf32>
      %outputs_4, %control_5 = tf_executor.island wraps "tf.Sum"(%outputs_2, %outputs) <{keep_dims = true}> {device = ""} : (tensor<6xf32>, tensor<1xi32>) -> tensor<1xf32>
      %outputs_6, %control_7 = tf_executor.island wraps "tf.Maximum"(%outputs_4, %outputs_0) {device = ""} : (tensor<1xf32>, tensor<f32>) -> tensor<1xf32>
      %outputs_8, %control_9 = tf_executor.island wraps "tf.Rsqrt"(%outputs_6) {device = ""} : (tensor<1xf32>) -> tensor<1xf32>
      %outputs_10, %control_11 = tf_executor.island wraps "tf.Mul"(%arg1, %outputs_8) {device = ""} : (tensor<6xf32>, tensor<1xf32>) -> tensor<6xf32>
      %outputs_12, %control_13 = tf_executor.island wraps "tf.Identity"(%outputs_10) {device = ""} : (tensor<6xf32>) -> tensor<6xf32>
      tf_executor.fetch %outputs_12 : tensor<6xf32>
    }
    return %0 : tensor<6xf32>
  }
  func.func private @cond_true_61570(%arg0: tensor<!tf_type.resource> {tf._user_specified_name = "resource"}, %arg1: tensor<6xf32> {tf._user_specified_name = "while"}) -> tensor<6xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<6>], tf.signature.is_stateful} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %control_0 = tf_executor.island wraps "tf.AssignAddVariableOp"(%arg0, %outputs) {device = ""} : (tensor<!tf_type.resource>, tensor<i32>) -> ()
      %control_1 = tf_executor.island(%control_0) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_2, %control_3 = tf_executor.island(%control_1) wraps "tf.Identity"(%arg1) {device = ""} : (tensor<6xf32>) -> tensor<6xf32>
      tf_executor.fetch %outputs_2, %control_0 : tensor<6xf32>, !tf_executor.control
    }
    return %0 : tensor<6xf32>
  }
  func.func private @while_body_60950(%arg0: tensor<i32> {tf._user_specified_name = "while/loop_counter"}, %arg1: tensor<i32> {tf._user_specified_name = "while/maximum_iterations"}, %arg2: tensor<i32>, %arg3: tensor<6xf32>, %arg4: tensor<f32> {tf._user_specified_name = "confidence"}, %arg5: tensor<!tf_type.resource> {tf._user_specified_name = "resource"}) -> (tensor<i32>, tensor<i32>, tensor<i32>, tensor<6xf32>, tensor<f32>, tensor<!tf_type.resource>) attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<6>, #tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful} {
    %0:6 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<-1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Const"() <{value = dense<1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Const"() <{value = dense<1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_4, %control_5 = tf_executor.island wraps "tf.ReadVariableOp"(%arg5) {device = ""} : (tensor<!tf_type.resource>) -> tensor<6x6xf32>
      %control_6 = tf_executor.island(%control_5) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_7, %control_8 = tf_executor.island wraps "tf.AddV2"(%arg2, %outputs_0) {device = ""} : (tensor<i32>, tensor<i32>) -> tensor<i32>
      %outputs_9, %control_10 = tf_executor.island(%control_6) wraps "tf.Identity"(%outputs_7) {device = ""} : (tensor<i32>) -> tensor<i32>
      %outputs_11, %control_12 = tf_executor.island wraps "tf.ExpandDims"(%arg3, %outputs) {device = ""} : (tensor<6xf32>, tensor<i32>) -> tensor<6x1xf32>
      %outputs_13, %control_14 = tf_executor.island wraps "tf.MatMul"(%outputs_4, %outputs_11) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> {device = ""} : (tensor<6x6xf32>, tensor<6x1xf32>) -> tensor<6x1xf32>
      %outputs_15, %control_16 = tf_executor.island wraps "tf.Squeeze"(%outputs_13) <{squeeze_dims = [-1]}> {device = ""} : (tensor<6x1xf32>) -> tensor<6xf32>
      %outputs_17, %control_18 = tf_executor.island wraps "tf.Softplus"(%outputs_15) {device = ""} : (tensor<6xf32>) -> tensor<6xf32>
      %outputs_19, %control_20 = tf_executor.island wraps "tf.AddV2"(%arg3, %outputs_17) {device = ""} : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
      %outputs_21, %control_22 = tf_executor.island(%control_6) wraps "tf.Identity"(%outputs_19) {device = ""} : (tensor<6xf32>) -> tensor<6xf32>
      %outputs_23, %control_24 = tf_executor.island wraps "tf.AddV2"(%arg0, %outputs_2) {device = ""} : (tensor<i32>, tensor<i32>) -> tensor<i32>
      %outputs_25, %control_26 = tf_executor.island(%control_6) wraps "tf.Identity"(%outputs_23) {device = ""} : (tensor<i32>) -> tensor<i32>
      %outputs_27, %control_28 = tf_executor.island(%control_6) wraps "tf.Identity"(%arg1) {device = ""} : (tensor<i32>) -> tensor<i32>
      tf_executor.fetch %outputs_25, %outputs_27, %outputs_9, %outputs_21, %arg4, %arg5, %control_5 : tensor<i32>, tensor<i32>, tensor<i32>, tensor<6xf32>, tensor<f32>, tensor<!tf_type.resource>, !tf_executor.control
    }
    return %0#0, %0#1, %0#2, %0#3, %0#4, %0#5 : tensor<i32>, tensor<i32>, tensor<i32>, tensor<6xf32>, tensor<f32>, tensor<!tf_type.resource>
  }
  func.func private @while_cond_60940(%arg0: tensor<i32> {tf._user_specified_name = "while/loop_counter"}, %arg1: tensor<i32> {tf._user_specified_name = "while/maximum_iterations"}, %arg2: tensor<i32>, %arg3: tensor<6xf32>, %arg4: tensor<f32> {tf._user_specified_name = "confidence"}, %arg5: tensor<*x!tf_type.resource>) -> tensor<i1> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<6>, #tf_type.shape<>, #tf_type.shape<*>]} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<6> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Less"(%arg2, %outputs) {device = ""} : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.If"(%outputs_0, %arg3, %arg4, %outputs_0) <{else_branch = @while_cond_false_61060, is_stateless = true, then_branch = @while_cond_true_61050}> {Tcond = i1, Tin = [f32, f32, i1], Tout = [i1], _lower_using_switch_merge = true, _read_only_resource_inputs = [], device = "", output_shapes = [#tf_type.shape<>]} : (tensor<i1>, tensor<6xf32>, tensor<f32>, tensor<i1>) -> tensor<i1>
      %outputs_4, %control_5 = tf_executor.island wraps "tf.Identity"(%outputs_2) {device = ""} : (tensor<i1>) -> tensor<i1>
      %outputs_6, %control_7 = tf_executor.island wraps "tf.Identity"(%outputs_4) {device = ""} : (tensor<i1>) -> tensor<i1>
      tf_executor.fetch %outputs_6 : tensor<i1>
    }
    return %0 : tensor<i1>
  }
  func.func private @while_cond_false_61060(%arg0: tensor<6xf32>, %arg1: tensor<f32>, %arg2: tensor<i1> {tf._user_specified_name = "while/Less"}) -> tensor<i1> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<6>, #tf_type.shape<>, #tf_type.shape<>]} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Identity"(%arg2) {device = ""} : (tensor<i1>) -> tensor<i1>
      tf_executor.fetch %outputs : tensor<i1>
    }
    return %0 : tensor<i1>
  }
  func.func private @while_cond_true_61050(%arg0: tensor<6xf32> {tf._user_specified_name = "while/Placeholder_1"}, %arg1: tensor<f32> {tf._user_specified_name = "confidence"}, %arg2: tensor<i1>) -> tensor<i1> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<6>, #tf_type.shape<>, #tf_type.shape<>]} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<0> : tensor<1xi32>}> {device = ""} : () -> tensor<1xi32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Softmax"(%arg0) {device = ""} : (tensor<6xf32>) -> tensor<6xf32>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Max"(%outputs_0, %outputs) <{keep_dims = false}> {device = ""} : (tensor<6xf32>, tensor<1xi32>) -> tensor<f32>
      %outputs_4, %control_5 = tf_executor.island wraps "tf.Less"(%outputs_2, %arg1) {device = ""} : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %outputs_6, %control_7 = tf_executor.island wraps "tf.Identity"(%outputs_4) {device = ""} : (tensor<i1>) -> tensor<i1>
      tf_executor.fetch %outputs_6 : tensor<i1>
    }
    return %0 : tensor<i1>
  }
}
