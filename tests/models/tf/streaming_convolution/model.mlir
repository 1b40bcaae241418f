module attributes {tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 2129 : i32}, tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node1__kernel", type = tensor<4x3x8xf32>, value = dense<[[[0.218689695, 0.274058133, -0.422761798, 0.462777585, 0.0825598537, 0.469827771, -3.571170e-02, -0.238902643], [0.403103232, 0.29349643, -0.202789083, -0.204007804, -0.139313802, 0.339553982, 0.0997340306, -0.118149303], [0.0309529323, -0.100047931, -0.520659268, 0.119544521, 0.0362709388, 0.00325067691, 4.170680e-01, 0.205979452]], [[0.0402042307, 0.347848445, 0.0642373711, -0.465350777, 7.437130e-02, 0.325695068, -0.137401938, 0.287879527], [0.22404328, 0.180110231, 0.0842716917, -0.14637357, 0.0868985131, -0.171380267, -0.536651611, 0.0458193645], [-0.309290826, -0.0732825845, -0.35721615, 0.109414101, 0.134134009, -0.242420197, 0.362906426, 0.0269964058]], [[0.467642128, -0.301574141, 0.378434628, -0.333515257, 0.560264528, 0.301523954, 0.233733788, 5.873160e-02], [-0.287818104, -0.0626513883, -0.0436964035, 0.398699135, 0.390895367, 0.249040797, 0.45800969, -0.0618230291], [-0.221910864, -0.242460802, -0.305474699, -0.516455293, -0.194362149, -0.491380304, -0.0636186301, 0.311584085]], [[-0.44358778, -0.0917812437, -0.405696362, 0.171293691, -0.280856848, 0.568263769, 0.0643783882, 0.553807318], [-0.540521681, -0.250078648, -0.152988419, 0.270967841, -0.275849164, -1.06368351, -0.357402354, -0.0429290645], [0.447770655, -0.13838546, 0.277471215, -0.0876179487, -0.143351585, -0.479077935, -0.270107895, -0.44025439]]]> : tensor<4x3x8xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node2__history", type = tensor<1x3x3xf32>, value = dense<0.000000e+00> : tensor<1x3x3xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  func.func @__inference_feed_56490(%arg0: tensor<1x?x3xf32> {tf._user_specified_name = "frames", tf_saved_model.index_path = [0]}, %arg1: tensor<!tf_type.resource<tensor<1x3x3xf32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node2__history}, %arg2: tensor<!tf_type.resource<tensor<4x3x8xf32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node1__kernel}) -> (tensor<1x?x4xf32> {tf_saved_model.index_path = []}) attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<1x?x3>, #tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful, tf_saved_model.exported_names = ["feed"]} {
    %0 = "tf.Cast"(%arg1) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<1x3x3xf32>>>) -> tensor<!tf_type.resource>
    %1 = "tf.Cast"(%arg2) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<4x3x8xf32>>>) -> tensor<!tf_type.resource>
    %2 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.ReadVariableOp"(%0) {device = ""} : (tensor<!tf_type.resource>) -> tensor<1x3x3xf32>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Const"() <{value = dense<-3> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_4, %control_5 = tf_executor.island wraps "tf.Const"() <{value = dense<0> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_6, %control_7 = tf_executor.island wraps "tf.ReadVariableOp"(%1) {device = ""} : (tensor<!tf_type.resource>) -> tensor<4x3x8xf32>
      %outputs_8, %control_9 = tf_executor.island wraps "tf.ExpandDims"(%outputs_6, %outputs_4) {device = ""} : (tensor<4x3x8xf32>, tensor<i32>) -> tensor<1x4x3x8xf32>
      %outputs_10, %control_11 = tf_executor.island wraps "tf.ConcatV2"(%outputs_0, %arg0, %outputs) {device = ""} : (tensor<1x3x3xf32>, tensor<1x?x3xf32>, tensor<i32>) -> tensor<1x?x3xf32>
      %outputs_12, %control_13 = tf_executor.island wraps "tf.ExpandDims"(%outputs_10, %outputs_2) {device = ""} : (tensor<1x?x3xf32>, tensor<i32>) -> tensor<1x1x?x3xf32>
      %outputs_14, %control_15 = tf_executor.island wraps "tf.Conv2D"(%outputs_12, %outputs_8) <{data_format = "NHWC", dilations = [1, 1, 1, 1], explicit_paddings = [], padding = "VALID", strides = [1, 1, 1, 1], use_cudnn_on_gpu = true}> {device = ""} : (tensor<1x1x?x3xf32>, tensor<1x4x3x8xf32>) -> tensor<1x1x?x8xf32>
      %outputs_16, %control_17 = tf_executor.island wraps "tf.Squeeze"(%outputs_14) <{squeeze_dims = [-3]}> {device = ""} : (tensor<1x1x?x8xf32>) -> tensor<1x?x8xf32>
      %outputs_18, %control_19 = tf_executor.island wraps "tf.Const"() <{value = dense<-1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_20:2, %control_21 = tf_executor.island wraps "tf.Split"(%outputs_18, %outputs_16) {device = ""} : (tensor<i32>, tensor<1x?x8xf32>) -> (tensor<1x?x4xf32>, tensor<1x?x4xf32>)
      %outputs_22, %control_23 = tf_executor.island wraps "tf.Sigmoid"(%outputs_20#1) {device = ""} : (tensor<1x?x4xf32>) -> tensor<1x?x4xf32>
      %outputs_24, %control_25 = tf_executor.island wraps "tf.Mul"(%outputs_20#0, %outputs_22) {device = ""} : (tensor<1x?x4xf32>, tensor<1x?x4xf32>) -> tensor<1x?x4xf32>
      %outputs_26, %control_27 = tf_executor.island wraps "tf.Const"() <{value = dense<[0, -3]> : tensor<2xi32>}> {device = ""} : () -> tensor<2xi32>
      %outputs_28, %control_29 = tf_executor.island wraps "tf.Const"() <{value = dense<0> : tensor<2xi32>}> {device = ""} : () -> tensor<2xi32>
      %outputs_30, %control_31 = tf_executor.island wraps "tf.Const"() <{value = dense<1> : tensor<2xi32>}> {device = ""} : () -> tensor<2xi32>
      %outputs_32, %control_33 = tf_executor.island wraps "tf.StridedSlice"(%outputs_10, %outputs_26, %outputs_28, %outputs_30) <{begin_mask = 1 : i64, ellipsis_mask = 0 : i64, end_mask = 3 : i64, new_axis_mask = 0 : i64, shrink_axis_mask = 0 : i64}> {device = ""} : (tensor<1x?x3xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x?x3xf32>
      %control_34 = tf_executor.island(%control_1) wraps "tf.AssignVariableOp"(%0, %outputs_32) <{validate_shape = true}> {device = ""} : (tensor<!tf_type.resource>, tensor<1x?x3xf32>) -> ()
      %control_35 = tf_executor.island(%control_1, %control_34, %control_7) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_36, %control_37 = tf_executor.island(%control_35) wraps "tf.Identity"(%outputs_24) {device = ""} : (tensor<1x?x4xf32>) -> tensor<1x?x4xf32>
      tf_executor.fetch %outputs_36, %control_1, %control_34, %control_7 : tensor<1x?x4xf32>, !tf_executor.control, !tf_executor.control, !tf_executor.control
    }
    return %2 : tensor<1x?x4xf32>
  }
  func.func @__inference_reset_56560(%arg0: tensor<!tf_type.resource<tensor<1x3x3xf32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node2__history}) -> (tensor<1x3x3xf32> {tf_saved_model.index_path = []}) attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>], tf.signature.is_stateful, tf_saved_model.exported_names = ["reset"]} {
    %0 = "tf.Cast"(%arg0) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<1x3x3xf32>>>) -> tensor<!tf_type.resource>
    %1 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.ReadVariableOp"(%0) {device = ""} : (tensor<!tf_type.resource>) -> tensor<1x3x3xf32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Identity"(%outputs) {device = ""} : (tensor<1x3x3xf32>) -> tensor<1x3x3xf32>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Const"() <{value = dense<0.000000e+00> : tensor<1x3x3xf32>}> {device = ""} : () -> tensor<1x3x3xf32>
      %control_4 = tf_executor.island(%control) wraps "tf.AssignVariableOp"(%0, %outputs_2) <{validate_shape = true}> {device = ""} : (tensor<!tf_type.resource>, tensor<1x3x3xf32>) -> ()
      %control_5 = tf_executor.island(%control, %control_4) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_6, %control_7 = tf_executor.island(%control_5) wraps "tf.Identity"(%outputs_0) {device = ""} : (tensor<1x3x3xf32>) -> tensor<1x3x3xf32>
      tf_executor.fetch %outputs_6, %control, %control_4 : tensor<1x3x3xf32>, !tf_executor.control, !tf_executor.control
    }
    return %1 : tensor<1x3x3xf32>
  }
}
