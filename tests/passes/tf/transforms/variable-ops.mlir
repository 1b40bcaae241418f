// RUN: mlird-opt %s --tf-lower-globals | FileCheck %s --implicit-check-not=resource

!t = tensor<4x2xf32>
!s = tensor<f32>
!h = tensor<!tf_type.resource<!t>>
"tf_saved_model.global_tensor"() <{is_mutable, sym_name = "w", type = !t, value = dense<1.0> : !t}> : () -> ()
"tf_saved_model.global_tensor"() <{is_mutable, sym_name = "m", type = !t, value = dense<0.0> : !t}> : () -> ()
"tf_saved_model.global_tensor"() <{is_mutable, sym_name = "v", type = !t, value = dense<0.0> : !t}> : () -> ()

// CHECK-LABEL: @assign
func.func @assign(%x: tensor<*xf32>, %i: tensor<1xi32>, %w: !h {tf_saved_model.bound_input = @w}) {
  // CHECK: %[[FITS:.*]] = "tf.EnsureShape"(%arg0) <{shape = #tf_type.shape<4x2>}>
  // CHECK-NEXT: global_store @w = %[[FITS]]
  "tf.AssignVariableOp"(%w, %x) : (!h, tensor<*xf32>) -> ()
  // CHECK: %[[FITTING:.*]] = "tf.AddN"(%arg0,
  // CHECK: "tf.Sub"(%w_{{.*}}, %[[FITTING]])
  "tf.AssignSubVariableOp"(%w, %x) : (!h, tensor<*xf32>) -> ()
  // CHECK: "tf.TensorStridedSliceUpdate"(%w_1, %arg1, %arg1, %arg1, %arg0) <{end_mask = 1 : i64}>
  "tf.ResourceStridedSliceAssign"(%w, %i, %i, %i, %x) <{end_mask = 1}> : (!h, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<*xf32>) -> ()
  return
}

// CHECK-LABEL: @query
func.func @query(%i: tensor<4x1xi32>, %w: !h {tf_saved_model.bound_input = @w}) {
  // CHECK: "tf.Shape"(%w) : (tensor<4x2xf32>) -> tensor<2xi32>
  %0 = "tf.VariableShape"(%w) : (!h) -> tensor<2xi32>
  // CHECK: %[[AXIS:.*]] = "tf.Const"() <{value = dense<1> : tensor<i32>}>
  // CHECK-NEXT: "tf.GatherV2"(%w_0, %arg0, %[[AXIS]]) <{batch_dims = 1 : i64}>
  %1 = "tf.ResourceGather"(%w, %i) <{batch_dims = 1}> : (!h, tensor<4x1xi32>) -> tensor<4x1xf32>
  // CHECK: "tf.GatherNd"(%w_1, %arg0)
  %2 = "tf.ResourceGatherNd"(%w, %i) : (!h, tensor<4x1xi32>) -> !t
  // CHECK: "tf.Const"() <{value = dense<true>
  %3 = "tf.VarIsInitializedOp"(%w) : (!h) -> tensor<i1>
  return
}

// CHECK-LABEL: @scatter
func.func @scatter(%i: tensor<3xi32>, %x: tensor<3x2xf32>, %s: !s, %w: !h {tf_saved_model.bound_input = @w}) {
  // CHECK: %[[ROWS:.*]] = "tf.ExpandDims"(%arg0, {{.*}} -> tensor<3x1xi32>
  // CHECK-NEXT: "tf.TensorScatterAdd"(%w, %[[ROWS]], %arg1)
  "tf.ResourceScatterAdd"(%w, %i, %x) : (!h, tensor<3xi32>, tensor<3x2xf32>) -> ()
  // CHECK: %[[WIDE:.*]] = "tf.BroadcastTo"(%arg2, {{.*}} -> tensor<1x3x2xf32>
  // CHECK: "tf.TensorScatterMax"({{.*}}, %[[WIDE]]) : (tensor<4x2xf32>, tensor<1x3x1xi32>,
  "tf.ResourceScatterMax"(%w, %i, %s) : (!h, tensor<3xi32>, !s) -> ()
  // CHECK: "tf.WhileRegion"
  // CHECK: "tf.Div"
  "tf.ResourceScatterDiv"(%w, %i, %x) : (!h, tensor<3xi32>, tensor<3x2xf32>) -> ()
  return
}

// CHECK-LABEL: @optimisers
func.func @optimisers(%g: !t, %rate: !s, %k: !s, %w: !h {tf_saved_model.bound_input = @w},
                      %m: !h {tf_saved_model.bound_input = @m}, %v: !h {tf_saved_model.bound_input = @v}) {
  // CHECK:      %[[STEP:.*]] = "tf.Mul"(%arg0, %arg1)
  // CHECK-NEXT: "tf.Sub"(%w, %[[STEP]])
  "tf.ResourceApplyGradientDescent"(%w, %rate, %g) : (!h, !s, !t) -> ()
  // CHECK:      %[[DECAYED:.*]] = "tf.Mul"(%m, %arg2)
  // CHECK-NEXT: %[[VELOCITY:.*]] = "tf.AddV2"(%[[DECAYED]], %arg0)
  // CHECK-NEXT: "tf.Mul"(%[[VELOCITY]], %arg1)
  // CHECK:      global_store @w
  // CHECK-NEXT: global_store @m = %[[VELOCITY]]
  "tf.ResourceApplyMomentum"(%w, %m, %rate, %g, %k) : (!h, !h, !s, !t, !s) -> ()
  // CHECK:      %[[MEAN:.*]] = "tf.AddV2"(%m
  // CHECK:      %[[VARIANCE:.*]] = "tf.AddV2"(%v
  // CHECK:      "tf.Mul"(%[[MEAN]],
  // CHECK:      "tf.Sqrt"(%[[VARIANCE]])
  // CHECK:      global_store @w
  // CHECK-NEXT: global_store @m = %[[MEAN]]
  // CHECK-NEXT: global_store @v = %[[VARIANCE]]
  "tf.ResourceApplyAdam"(%w, %m, %v, %k, %k, %rate, %k, %k, %k, %g) : (!h, !h, !h, !s, !s, !s, !s, !s, !s, !t) -> ()
  return
}
