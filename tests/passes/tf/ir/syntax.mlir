// RUN: mlird-opt %s | mlird-opt --emit-bytecode | mlird-opt | FileCheck %s
// RUN: mlird-opt %s --mlir-print-op-generic --mlir-print-debuginfo | mlird-opt | FileCheck %s

// CHECK-LABEL: @types
// CHECK-SAME: tensor<!tf_type.resource<tensor<i64>, tensor<*xf32>>>
// CHECK-SAME: tensor<*x!tf_type.variant>
// CHECK-SAME: tensor<2x!tf_type.string>
// CHECK-SAME: tf.a = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0x3x?>]
// CHECK-SAME: tf.b = #tf_type.func<@types, {n = 1 : i64}>
// CHECK-SAME: tf.c = #tf_type<tensor_proto : "0x1234"> : tensor<!tf_type.variant>
// CHECK-SAME: tf.d = dense<"text"> : tensor<!tf_type.string>
func.func private @types(tensor<!tf_type.resource<tensor<i64>, tensor<*xf32>>>,
                         tensor<*x!tf_type.variant>, tensor<2x!tf_type.string>) attributes {
  tf.a = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0x3x?>],
  tf.b = #tf_type.func<@types, {n = 1}>,
  tf.c = #tf_type<tensor_proto : "0x1234"> : tensor<!tf_type.variant>,
  tf.d = dense<"text"> : tensor<!tf_type.string>}

// CHECK-LABEL: @graph
func.func @graph(%x: tensor<f32>, %p: tensor<i1>, %i: tensor<i32>) -> tensor<f32> {
  %r = tf_executor.graph {
    // CHECK: %outputs, %control = tf_executor.island wraps "tf.New"(%arg0) <{kept = 1 : i64}> {device = ""}
    %a, %c = tf_executor.island wraps "tf.New"(%x) <{kept = 1}> {device = ""} : (tensor<f32>) -> tensor<f32>
    // CHECK: tf_executor.island(%control) {
    // CHECK-NEXT: tf_executor.yield %outputs : tensor<f32>
    %b:2 = tf_executor.island(%c) { tf_executor.yield %a : tensor<f32> }
    // CHECK: tf_executor.ControlTrigger %control
    %t = tf_executor.ControlTrigger %c
    // CHECK: tf_executor.Switch %arg0, %arg1, %control : tensor<f32> {T = f32}
    %s:3 = tf_executor.Switch %x, %p, %c : tensor<f32> {T = f32}
    // CHECK: tf_executor._SwitchN %arg0, %arg2 of 2 (%control) : tensor<f32>{{$}}
    %n:3 = tf_executor._SwitchN %x, %i of 2 (%c) : tensor<f32>
    // CHECK: tf_executor.Enter %arg0 frame "f" parallel_iterations 3 constant : tensor<f32>{{$}}
    %e:2 = tf_executor.Enter %x frame "f" parallel_iterations 3 constant : tensor<f32>
    // CHECK: tf_executor.NextIteration.Source : tensor<f32>
    %next:3 = tf_executor.NextIteration.Source : tensor<f32>
    // CHECK: tf_executor.Merge {{.*}} : (tensor<f32>, tensor<f32>) -> (tensor<*xf32>, tensor<i32>, !tf_executor.control)
    %m:3 = tf_executor.Merge %e#0, %next#0 : (tensor<f32>, tensor<f32>) -> (tensor<*xf32>, tensor<i32>, !tf_executor.control)
    // CHECK: tf_executor.LoopCond %arg1 : tensor<i1>
    %l:2 = tf_executor.LoopCond %p : tensor<i1>
    // CHECK: tf_executor.NextIteration.Sink[%token] %arg0, %control : tensor<f32>
    tf_executor.NextIteration.Sink[%next#1] %x, %c : tensor<f32>
    // CHECK: tf_executor.Exit %arg0 : tensor<f32>
    %out:2 = tf_executor.Exit %x : tensor<f32>
    tf_executor.fetch %out#0, %t : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}
