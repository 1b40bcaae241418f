// RUN: mlird-opt %s --split-input-file --tf-lower-globals | FileCheck %s --check-prefixes=CHECK,KEEP
// RUN: mlird-opt %s --split-input-file --tf-lower-globals=drop-unused=true \
// RUN:   | FileCheck %s --implicit-check-not=@unused

// CHECK:      global public mutable @weight({{.*}} {mlird.exported_names = ["weight", "tied"]}
// CHECK-NEXT: global private mutable @g1({{.*}} {mlird.exported_names = ["main"]}
// CHECK-NEXT: global private @run_1(dense<3.0
// KEEP-NEXT:  global public mutable @unused(
// CHECK-NEXT: global private mutable @weight_1 : tensor<?xf32>
"tf_saved_model.global_tensor"() <{is_mutable, sym_name = "g0", type = tensor<f32>, value = dense<1.0> : tensor<f32>}> {tf_saved_model.exported_names = ["weight", "tied"]} : () -> ()
"tf_saved_model.global_tensor"() <{is_mutable, sym_name = "g1", type = tensor<f32>, value = dense<2.0> : tensor<f32>}> {tf_saved_model.exported_names = ["main"]} : () -> ()
"tf_saved_model.global_tensor"() <{sym_name = "run", type = tensor<f32>, value = dense<3.0> : tensor<f32>}> : () -> ()
"tf_saved_model.global_tensor"() <{is_mutable, sym_name = "g3", type = tensor<f32>, value = dense<4.0> : tensor<f32>}> {tf_saved_model.exported_names = ["unused"]} : () -> ()

!h = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-NEXT: @main(%arg0: tensor<2xf32> {tf_saved_model.index_path = [0]}) attributes {tf._input_shapes = [#tf_type.shape<2>],
func.func @main(%x: tensor<2xf32> {tf_saved_model.index_path = [0]}, %a: !h {tf_saved_model.bound_input = @g0},
                %b: !h {tf_saved_model.bound_input = @g1}, %c: !h {tf_saved_model.bound_input = @run}) attributes {
    tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>],
    tf_saved_model.exported_names = ["run"]} {
  // CHECK-NEXT: ml_program.global_load_const @run_1
  %0 = "tf.ReadVariableOp"(%c) : (!h) -> tensor<f32>
  // Two handles of one name are one variable, whose type covers both.
  %1 = "tf.VarHandleOp"() <{container = "", shared_name = "weight"}> : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  %2 = "tf.VarHandleOp"() <{container = "", shared_name = "weight"}> : () -> tensor<!tf_type.resource<tensor<?xf32>>>
  // CHECK-NEXT: %[[WIDE:.*]] = "tf.Cast"(%arg0)
  // CHECK-NEXT: ml_program.global_store @weight_1 = %[[WIDE]]
  // CHECK-NEXT: ml_program.global_load @weight_1
  "tf.AssignVariableOp"(%1, %x) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
  %3 = "tf.ReadVariableOp"(%2) : (tensor<!tf_type.resource<tensor<?xf32>>>) -> tensor<?xf32>
  return
}

// -----

// A store is folded only while nothing can have seen the global.
// CHECK-LABEL: global private mutable @v(dense<1.000000e+00> : tensor<f32>)
// CHECK:       func.func @init() {
// CHECK-NEXT:    %[[TWO:.*]] = "tf.Const"() <{value = dense<2.0
// CHECK-NEXT:    ml_program.global_load @v
// CHECK-NEXT:    "tf.Print"
// CHECK-NEXT:    ml_program.global_store @v = %[[TWO]]
// CHECK:       func.func @restore()
// CHECK-NEXT:    return
!h = tensor<!tf_type.resource<tensor<f32>>>
"tf_saved_model.session_initializer"() <{initializers = [@init, @restore]}> : () -> ()
func.func @init() {
  %two = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %v = "tf.VarHandleOp"() <{shared_name = "v"}> : () -> !h
  %0 = "tf.ReadVariableOp"(%v) : (!h) -> tensor<f32>
  "tf.Print"(%0) : (tensor<f32>) -> ()
  "tf.AssignVariableOp"(%v, %two) : (!h, tensor<f32>) -> ()
  return
}
func.func @restore() attributes {tf_saved_model.initializer_type = "restore_op"} {
  %one = arith.constant dense<1.0> : tensor<f32>
  %v = "tf.VarHandleOp"() <{shared_name = "v"}> : () -> !h
  "tf.AssignVariableOp"(%v, %one) : (!h, tensor<f32>) -> ()
  return
}
