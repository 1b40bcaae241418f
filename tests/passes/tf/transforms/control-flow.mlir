// RUN: mlird-opt %s --tf-lower-globals | FileCheck %s --implicit-check-not=resource --implicit-check-not=@dead

!h = tensor<!tf_type.resource<tensor<f32>>>
"tf_saved_model.global_tensor"() <{is_mutable, sym_name = "a", type = tensor<f32>, value = dense<1.0> : tensor<f32>}> : () -> ()
"tf_saved_model.global_tensor"() <{is_mutable, sym_name = "b", type = tensor<f32>, value = dense<2.0> : tensor<f32>}> : () -> ()

// The read stays between the writes, and what nothing fetches does not run.
// CHECK-LABEL: func.func @graph
// CHECK-NEXT:    ml_program.global_store @a = %arg0
// CHECK-NEXT:    %[[READ:.*]] = ml_program.global_load @a
// CHECK-NEXT:    ml_program.global_store @a = %arg1
// CHECK-NEXT:    return %[[READ]]
func.func @graph(%x: tensor<f32>, %y: tensor<f32>, %a: !h {tf_saved_model.bound_input = @a}) -> tensor<f32> {
  %h = "tf.Cast"(%a) <{Truncate = false}> : (!h) -> tensor<!tf_type.resource>
  %r = tf_executor.graph {
    %c0 = tf_executor.island wraps "tf.AssignVariableOp"(%a, %x) : (!h, tensor<f32>) -> ()
    %v, %c1 = tf_executor.island(%c0) wraps "tf.ReadVariableOp"(%h) : (tensor<!tf_type.resource>) -> tensor<f32>
    %c2 = tf_executor.island(%c1) wraps "tf.NoOp"() : () -> ()
    %c3 = tf_executor.island(%c2) wraps "tf.AssignVariableOp"(%a, %y) : (!h, tensor<f32>) -> ()
    %c4 = tf_executor.island(%c3) wraps "tf.Unfetched"(%a) : (!h) -> ()
    tf_executor.fetch %v, %c3 : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: func.func @switch
// CHECK:         default: ^bb1(%arg0 : i32),
// CHECK-NEXT:    1: ^bb1(%arg1 : i32),
// CHECK-NEXT:    2: ^bb1(%arg0 : i32)
// CHECK:         ml_program.global_load @b
func.func @switch(%i: i32, %j: i32, %b: !h {tf_saved_model.bound_input = @b}) -> tensor<f32> {
  cf.switch %i : i32, [default: ^end(%b, %i : !h, i32), 1: ^end(%b, %j : !h, i32), 2: ^end(%b, %i : !h, i32)]
^end(%h: !h, %k: i32):
  %0 = "tf.ReadVariableOp"(%h) : (!h) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func.func @recursion
// CHECK-NEXT:    call @turn(%arg0)
func.func @recursion(%p: i1, %a: !h {tf_saved_model.bound_input = @a}, %b: !h {tf_saved_model.bound_input = @b}) {
  call @turn(%p, %a, %b) : (i1, !h, !h) -> ()
  return
}

// CHECK-LABEL: func.func private @turn(%arg0: i1)
// CHECK-NEXT:    ml_program.global_load @a
// CHECK:         call @turn_1(%arg0)
// CHECK-LABEL: func.func private @turn_1(%arg0: i1)
// CHECK-NEXT:    ml_program.global_load @b
// CHECK:         call @turn(%arg0)
func.func private @turn(%p: i1, %first: !h, %second: !h) {
  %0 = "tf.ReadVariableOp"(%first) : (!h) -> tensor<f32>
  scf.if %p {
    func.call @turn(%p, %second, %first) : (i1, !h, !h) -> ()
  }
  return
}

// A function that an unknown op names in its properties is still in use.
// CHECK-LABEL: func.func @mapper
// CHECK:       func.func private @mapped
func.func @mapper() {
  "tf.Map"() <{f = @mapped}> : () -> ()
  return
}
func.func private @mapped() { return }

func.func private @dead(%h: !h) {
  "tf.Unknown"(%h) : (!h) -> ()
  return
}
