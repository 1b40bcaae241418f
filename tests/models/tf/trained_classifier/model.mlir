module attributes {tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 2129 : i32}, tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node3__step", type = tensor<f32>, value = dense<0.000000e+00> : tensor<f32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node7__weights.0", type = tensor<5x8xf32>, value = dense<[[0.209480673, -0.321382493, 0.480101615, -0.0135865146, 0.131692499, -0.0974573493, -0.288893759, -0.0159425884], [-0.365055233, 0.167391792, -5.470370e-01, 0.254403174, 0.441809684, -0.411197215, -0.171638548, 0.149642751], [0.0717239827, 1.17693949, 0.0956812724, -0.207001448, -0.351979584, -0.107035205, -0.0918908491, -0.841704308], [-0.36638692, -0.0314993598, 0.203297511, -0.275762349, 0.892281353, -1.611460e-02, 0.0171411745, -1.12409413], [0.160643443, 0.0030092753, 0.1591423, 0.302948058, 0.50015831, -0.128214598, 0.0211839955, 0.487824291]]> : tensor<5x8xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node8__weights.1", type = tensor<8xf32>, value = dense<[0.530966818, 0.730647146, 6.212120e-01, 0.800132334, 0.185023174, -0.301293194, -0.404461712, 0.142171144]> : tensor<8xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node9__weights.2", type = tensor<8x3xf32>, value = dense<[[0.228599012, 0.0832570642, -8.571780e-01], [-0.10446208, 0.549379945, 0.514846623], [-0.340265036, 0.768979847, -0.303910136], [0.272488594, -0.734970986, -0.0726353154], [-0.335201025, -0.172836229, 0.676344872], [-0.051539056, 0.548456967, -0.675365626], [0.441372633, -0.346267432, 0.88419336], [0.499607027, -0.579930365, 0.37754944]]> : tensor<8x3xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node15__moments.0.0", type = tensor<5x8xf32>, value = dense<0.000000e+00> : tensor<5x8xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node16__moments.0.1", type = tensor<5x8xf32>, value = dense<0.000000e+00> : tensor<5x8xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node17__moments.1.0", type = tensor<8xf32>, value = dense<0.000000e+00> : tensor<8xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node18__moments.1.1", type = tensor<8xf32>, value = dense<0.000000e+00> : tensor<8xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node19__moments.2.0", type = tensor<8x3xf32>, value = dense<0.000000e+00> : tensor<8x3xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node20__moments.2.1", type = tensor<8x3xf32>, value = dense<0.000000e+00> : tensor<8x3xf32>}> {tf_saved_model.exported_names = []} : () -> ()
  func.func @__inference_predict_50680(%arg0: tensor<?x5xf32> {tf._user_specified_name = "x", tf_saved_model.index_path = [0]}, %arg1: tensor<!tf_type.resource<tensor<5x8xf32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node7__weights.0}, %arg2: tensor<!tf_type.resource<tensor<8xf32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node8__weights.1}, %arg3: tensor<!tf_type.resource<tensor<8x3xf32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node9__weights.2}) -> (tensor<?x3xf32> {tf_saved_model.index_path = []}) attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<?x5>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful, tf_saved_model.exported_names = ["predict"]} {
    %0 = "tf.Cast"(%arg1) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<5x8xf32>>>) -> tensor<!tf_type.resource>
    %1 = "tf.Cast"(%arg2) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<8xf32>>>) -> tensor<!tf_type.resource>
    %2 = "tf.Cast"(%arg3) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<8x3xf32>>>) -> tensor<!tf_type.resource>
    %3 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.ReadVariableOp"(%1) {device = ""} : (tensor<!tf_type.resource>) -> tensor<8xf32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.ReadVariableOp"(%2) {device = ""} : (tensor<!tf_type.resource>) -> tensor<8x3xf32>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.ReadVariableOp"(%0) {device = ""} : (tensor<!tf_type.resource>) -> tensor<5x8xf32>
      %control_4 = tf_executor.island(%control_3, %control, %control_1) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_5, %control_6 = tf_executor.island wraps "tf.MatMul"(%arg0, %outputs_2) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> {device = ""} : (tensor<?x5xf32>, tensor<5x8xf32>) -> tensor<?x8xf32>
      %outputs_7, %control_8 = tf_executor.island wraps "tf.AddV2"(%outputs_5, %outputs) {device = ""} : (tensor<?x8xf32>, tensor<8xf32>) -> tensor<?x8xf32>
      %outputs_9, %control_10 = tf_executor.island wraps "tf.Tanh"(%outputs_7) {device = ""} : (tensor<?x8xf32>) -> tensor<?x8xf32>
      %outputs_11, %control_12 = tf_executor.island wraps "tf.MatMul"(%outputs_9, %outputs_0) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> {device = ""} : (tensor<?x8xf32>, tensor<8x3xf32>) -> tensor<?x3xf32>
      %outputs_13, %control_14 = tf_executor.island(%control_4) wraps "tf.Identity"(%outputs_11) {device = ""} : (tensor<?x3xf32>) -> tensor<?x3xf32>
      tf_executor.fetch %outputs_13, %control_3, %control, %control_1 : tensor<?x3xf32>, !tf_executor.control, !tf_executor.control, !tf_executor.control
    }
    return %3 : tensor<?x3xf32>
  }
  func.func @__inference_train_51450(%arg0: tensor<6x5xf32> {tf._user_specified_name = "x", tf_saved_model.index_path = [0]}, %arg1: tensor<6xi32> {tf._user_specified_name = "labels", tf_saved_model.index_path = [1]}, %arg2: tensor<!tf_type.resource<tensor<5x8xf32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node7__weights.0}, %arg3: tensor<!tf_type.resource<tensor<8xf32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node8__weights.1}, %arg4: tensor<!tf_type.resource<tensor<8x3xf32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node9__weights.2}, %arg5: tensor<!tf_type.resource<tensor<f32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node3__step}, %arg6: tensor<!tf_type.resource<tensor<5x8xf32>>> {tf._user_specified_name = "m", tf_saved_model.bound_input = @__sm_node15__moments.0.0}, %arg7: tensor<!tf_type.resource<tensor<5x8xf32>>> {tf._user_specified_name = "v", tf_saved_model.bound_input = @__sm_node16__moments.0.1}, %arg8: tensor<!tf_type.resource<tensor<8xf32>>> {tf._user_specified_name = "m", tf_saved_model.bound_input = @__sm_node17__moments.1.0}, %arg9: tensor<!tf_type.resource<tensor<8xf32>>> {tf._user_specified_name = "v", tf_saved_model.bound_input = @__sm_node18__moments.1.1}, %arg10: tensor<!tf_type.resource<tensor<8x3xf32>>> {tf._user_specified_name = "m", tf_saved_model.bound_input = @__sm_node19__moments.2.0}, %arg11: tensor<!tf_type.resource<tensor<8x3xf32>>> {tf._user_specified_name = "v", tf_saved_model.bound_input = @__sm_node20__moments.2.1}) -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<6x5>, #tf_type.shape<6>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful, tf_saved_model.exported_names = ["train"]} {
    %0 = "tf.Cast"(%arg2) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<5x8xf32>>>) -> tensor<!tf_type.resource>
    %1 = "tf.Cast"(%arg3) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<8xf32>>>) -> tensor<!tf_type.resource>
    %2 = "tf.Cast"(%arg4) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<8x3xf32>>>) -> tensor<!tf_type.resource>
    %3 = "tf.Cast"(%arg5) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource>
    %4 = "tf.Cast"(%arg6) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<5x8xf32>>>) -> tensor<!tf_type.resource>
    %5 = "tf.Cast"(%arg7) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<5x8xf32>>>) -> tensor<!tf_type.resource>
    %6 = "tf.Cast"(%arg8) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<8xf32>>>) -> tensor<!tf_type.resource>
    %7 = "tf.Cast"(%arg9) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<8xf32>>>) -> tensor<!tf_type.resource>
    %8 = "tf.Cast"(%arg10) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<8x3xf32>>>) -> tensor<!tf_type.resource>
    %9 = "tf.Cast"(%arg11) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<8x3xf32>>>) -> tensor<!tf_type.resource>
    %10 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<0> : tensor<1xi32>}> {device = ""} : () -> tensor<1xi32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Const"() <{value = dense<1.000000e+00> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Const"() <{value = dense<0.899999976> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_4, %control_5 = tf_executor.island wraps "tf.Const"() <{value = dense<9.990000e-01> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_6, %control_7 = tf_executor.island wraps "tf.Const"() <{value = dense<1.000000e-07> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_8, %control_9 = tf_executor.island wraps "tf.Const"() <{value = dense<5.000000e-02> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_10, %control_11 = tf_executor.island wraps "tf.Const"() <{value = dense<0.899999976> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_12, %control_13 = tf_executor.island wraps "tf.Const"() <{value = dense<9.990000e-01> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_14, %control_15 = tf_executor.island wraps "tf.Const"() <{value = dense<1.000000e-07> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_16, %control_17 = tf_executor.island wraps "tf.Const"() <{value = dense<5.000000e-02> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_18, %control_19 = tf_executor.island wraps "tf.Const"() <{value = dense<0.899999976> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_20, %control_21 = tf_executor.island wraps "tf.Const"() <{value = dense<9.990000e-01> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_22, %control_23 = tf_executor.island wraps "tf.Const"() <{value = dense<1.000000e-07> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_24, %control_25 = tf_executor.island wraps "tf.Const"() <{value = dense<5.000000e-02> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_26, %control_27 = tf_executor.island wraps "tf.Const"() <{value = dense<6> : tensor<1xi32>}> {device = ""} : () -> tensor<1xi32>
      %outputs_28, %control_29 = tf_executor.island wraps "tf.ReadVariableOp"(%1) {device = ""} : (tensor<!tf_type.resource>) -> tensor<8xf32>
      %control_30 = tf_executor.island wraps "tf.AssignAddVariableOp"(%3, %outputs_0) {_has_manual_control_dependencies = true, device = ""} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
      %outputs_31, %control_32 = tf_executor.island(%control_30) wraps "tf.ReadVariableOp"(%3) {device = ""} : (tensor<!tf_type.resource>) -> tensor<f32>
      %outputs_33, %control_34 = tf_executor.island(%control_30) wraps "tf.ReadVariableOp"(%3) {device = ""} : (tensor<!tf_type.resource>) -> tensor<f32>
      %outputs_35, %control_36 = tf_executor.island(%control_30) wraps "tf.ReadVariableOp"(%3) {device = ""} : (tensor<!tf_type.resource>) -> tensor<f32>
      %outputs_37, %control_38 = tf_executor.island(%control_30) wraps "tf.ReadVariableOp"(%3) {device = ""} : (tensor<!tf_type.resource>) -> tensor<f32>
      %outputs_39, %control_40 = tf_executor.island(%control_30) wraps "tf.ReadVariableOp"(%3) {device = ""} : (tensor<!tf_type.resource>) -> tensor<f32>
      %outputs_41, %control_42 = tf_executor.island(%control_30) wraps "tf.ReadVariableOp"(%3) {device = ""} : (tensor<!tf_type.resource>) -> tensor<f32>
      %outputs_43, %control_44 = tf_executor.island wraps "tf.Const"() <{value = dense<6> : tensor<1xi32>}> {device = ""} : () -> tensor<1xi32>
      %outputs_45, %control_46 = tf_executor.island wraps "tf.Const"() <{value = dense<6.000000e+00> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_47, %control_48 = tf_executor.island wraps "tf.Const"() <{value = dense<1> : tensor<1xi32>}> {device = ""} : () -> tensor<1xi32>
      %outputs_49, %control_50 = tf_executor.island wraps "tf.Const"() <{value = dense<-1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %outputs_51, %control_52 = tf_executor.island wraps "tf.Const"() <{value = dense<[6, 8]> : tensor<2xi32>}> {device = ""} : () -> tensor<2xi32>
      %outputs_53, %control_54 = tf_executor.island wraps "tf.Const"() <{value = dense<8> : tensor<1xi32>}> {device = ""} : () -> tensor<1xi32>
      %outputs_55, %control_56 = tf_executor.island wraps "tf.Const"() <{value = dense<0> : tensor<1xi32>}> {device = ""} : () -> tensor<1xi32>
      %outputs_57, %control_58 = tf_executor.island wraps "tf.ReadVariableOp"(%2) {device = ""} : (tensor<!tf_type.resource>) -> tensor<8x3xf32>
      %outputs_59, %control_60 = tf_executor.island wraps "tf.ReadVariableOp"(%0) {device = ""} : (tensor<!tf_type.resource>) -> tensor<5x8xf32>
      %outputs_61, %control_62 = tf_executor.island wraps "tf.Const"() <{value = dense<1.000000e+00> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_63, %control_64 = tf_executor.island wraps "tf.Reshape"(%outputs_61, %outputs_47) {device = ""} : (tensor<f32>, tensor<1xi32>) -> tensor<1xf32>
      %outputs_65, %control_66 = tf_executor.island wraps "tf.Tile"(%outputs_63, %outputs_43) {device = ""} : (tensor<1xf32>, tensor<1xi32>) -> tensor<6xf32>
      %outputs_67, %control_68 = tf_executor.island wraps "tf.RealDiv"(%outputs_65, %outputs_45) {device = ""} : (tensor<6xf32>, tensor<f32>) -> tensor<6xf32>
      %outputs_69, %control_70 = tf_executor.island wraps "tf.ExpandDims"(%outputs_67, %outputs_49) {device = ""} : (tensor<6xf32>, tensor<i32>) -> tensor<6x1xf32>
      %outputs_71, %control_72 = tf_executor.island wraps "tf.Const"() <{value = dense<0.899999976> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_73, %control_74 = tf_executor.island wraps "tf.Pow"(%outputs_71, %outputs_31) {device = ""} : (tensor<f32>, tensor<f32>) -> tensor<f32>
      %outputs_75, %control_76 = tf_executor.island wraps "tf.Const"() <{value = dense<9.990000e-01> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_77, %control_78 = tf_executor.island wraps "tf.Pow"(%outputs_75, %outputs_33) {device = ""} : (tensor<f32>, tensor<f32>) -> tensor<f32>
      %outputs_79, %control_80 = tf_executor.island wraps "tf.Const"() <{value = dense<0.899999976> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_81, %control_82 = tf_executor.island wraps "tf.Pow"(%outputs_79, %outputs_35) {device = ""} : (tensor<f32>, tensor<f32>) -> tensor<f32>
      %outputs_83, %control_84 = tf_executor.island wraps "tf.Const"() <{value = dense<9.990000e-01> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_85, %control_86 = tf_executor.island wraps "tf.Pow"(%outputs_83, %outputs_37) {device = ""} : (tensor<f32>, tensor<f32>) -> tensor<f32>
      %outputs_87, %control_88 = tf_executor.island wraps "tf.Const"() <{value = dense<0.899999976> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_89, %control_90 = tf_executor.island wraps "tf.Pow"(%outputs_87, %outputs_39) {device = ""} : (tensor<f32>, tensor<f32>) -> tensor<f32>
      %outputs_91, %control_92 = tf_executor.island wraps "tf.Const"() <{value = dense<9.990000e-01> : tensor<f32>}> {device = ""} : () -> tensor<f32>
      %outputs_93, %control_94 = tf_executor.island wraps "tf.Pow"(%outputs_91, %outputs_41) {device = ""} : (tensor<f32>, tensor<f32>) -> tensor<f32>
      %outputs_95, %control_96 = tf_executor.island wraps "tf.MatMul"(%arg0, %outputs_59) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> {device = ""} : (tensor<6x5xf32>, tensor<5x8xf32>) -> tensor<6x8xf32>
      %outputs_97, %control_98 = tf_executor.island wraps "tf.AddV2"(%outputs_95, %outputs_28) {device = ""} : (tensor<6x8xf32>, tensor<8xf32>) -> tensor<6x8xf32>
      %outputs_99, %control_100 = tf_executor.island wraps "tf.Tanh"(%outputs_97) {device = ""} : (tensor<6x8xf32>) -> tensor<6x8xf32>
      %outputs_101, %control_102 = tf_executor.island wraps "tf.MatMul"(%outputs_99, %outputs_57) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = false}> {device = ""} : (tensor<6x8xf32>, tensor<8x3xf32>) -> tensor<6x3xf32>
      %outputs_103:2, %control_104 = tf_executor.island wraps "tf.SparseSoftmaxCrossEntropyWithLogits"(%outputs_101, %arg1) {device = ""} : (tensor<6x3xf32>, tensor<6xi32>) -> (tensor<6xf32>, tensor<6x3xf32>)
      %outputs_105, %control_106 = tf_executor.island wraps "tf.Mean"(%outputs_103#0, %outputs) <{keep_dims = false}> {device = ""} : (tensor<6xf32>, tensor<1xi32>) -> tensor<f32>
      %outputs_107, %control_108 = tf_executor.island wraps "tf.Mul"(%outputs_69, %outputs_103#1) {device = ""} : (tensor<6x1xf32>, tensor<6x3xf32>) -> tensor<6x3xf32>
      %outputs_109, %control_110 = tf_executor.island wraps "tf.MatMul"(%outputs_107, %outputs_57) <{grad_a = true, grad_b = false, transpose_a = false, transpose_b = true}> {_has_manual_control_dependencies = true, device = ""} : (tensor<6x3xf32>, tensor<8x3xf32>) -> tensor<6x8xf32>
      %outputs_111, %control_112 = tf_executor.island wraps "tf.TanhGrad"(%outputs_99, %outputs_109) {device = ""} : (tensor<6x8xf32>, tensor<6x8xf32>) -> tensor<6x8xf32>
      %outputs_113, %control_114 = tf_executor.island wraps "tf.Sum"(%outputs_111, %outputs_55) <{keep_dims = true}> {device = ""} : (tensor<6x8xf32>, tensor<1xi32>) -> tensor<1x8xf32>
      %outputs_115, %control_116 = tf_executor.island wraps "tf.Reshape"(%outputs_113, %outputs_53) {device = ""} : (tensor<1x8xf32>, tensor<1xi32>) -> tensor<8xf32>
      %control_117 = tf_executor.island(%control_29) wraps "tf.ResourceApplyAdam"(%1, %6, %7, %outputs_81, %outputs_85, %outputs_16, %outputs_10, %outputs_12, %outputs_14, %outputs_115) <{use_locking = false, use_nesterov = false}> {device = ""} : (tensor<!tf_type.resource>, tensor<!tf_type.resource>, tensor<!tf_type.resource>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<8xf32>) -> ()
      %outputs_118, %control_119 = tf_executor.island wraps "tf.MatMul"(%arg0, %outputs_111) <{grad_a = false, grad_b = true, transpose_a = true, transpose_b = false}> {device = ""} : (tensor<6x5xf32>, tensor<6x8xf32>) -> tensor<5x8xf32>
      %control_120 = tf_executor.island(%control_60) wraps "tf.ResourceApplyAdam"(%0, %4, %5, %outputs_73, %outputs_77, %outputs_8, %outputs_2, %outputs_4, %outputs_6, %outputs_118) <{use_locking = false, use_nesterov = false}> {device = ""} : (tensor<!tf_type.resource>, tensor<!tf_type.resource>, tensor<!tf_type.resource>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<5x8xf32>) -> ()
      %outputs_121, %control_122 = tf_executor.island wraps "tf.MatMul"(%outputs_99, %outputs_107) <{grad_a = false, grad_b = true, transpose_a = true, transpose_b = false}> {device = ""} : (tensor<6x8xf32>, tensor<6x3xf32>) -> tensor<8x3xf32>
      %control_123 = tf_executor.island(%control_58) wraps "tf.ResourceApplyAdam"(%2, %8, %9, %outputs_89, %outputs_93, %outputs_24, %outputs_18, %outputs_20, %outputs_22, %outputs_121) <{use_locking = false, use_nesterov = false}> {device = ""} : (tensor<!tf_type.resource>, tensor<!tf_type.resource>, tensor<!tf_type.resource>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<8x3xf32>) -> ()
      %control_124 = tf_executor.island(%control_60, %control_29, %control_58, %control_30, %control_32, %control_34, %control_120, %control_36, %control_38, %control_117, %control_40, %control_42, %control_123) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_125, %control_126 = tf_executor.island(%control_124) wraps "tf.Identity"(%outputs_105) {device = ""} : (tensor<f32>) -> tensor<f32>
      tf_executor.fetch %outputs_125, %control_60, %control_29, %control_58, %control_30, %control_32, %control_34, %control_120, %control_36, %control_38, %control_117, %control_40, %control_42, %control_123 : tensor<f32>, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control, !tf_executor.control
    }
    return %10 : tensor<f32>
  }
}
