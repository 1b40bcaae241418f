// RUN: mlird compile %s -p lower-to-linalg | FileCheck %s --implicit-check-not tf --implicit-check-not ml_program
// RUN: mlird compile %s -p cse | FileCheck %s --check-prefix PURE

module attributes {tf_saved_model.semantics} {
  // An initializer with nothing to do leaves no trace.
  "tf_saved_model.session_initializer"() <{initializers = [@NoOp]}> : () -> ()
  func.func @NoOp() attributes {tf_saved_model.exported_names = ["init"]} {
    "tf.NoOp"() : () -> ()
    return
  }

  // CHECK: func.func @first(%arg0: tensor<?xi8> {mlird.unsigned}) -> (tensor<?xi8> {mlird.unsigned})
  // CHECK: func.func @second(%arg0: tensor<?xi8> {mlird.unsigned}) -> (tensor<?xi8> {mlird.unsigned})
  func.func @__inference_1(%x: tensor<?xui8> {tf_saved_model.index_path = [0]}) -> tensor<*xui8>
      attributes {tf_saved_model.exported_names = ["first", "second"]} {
    // Equal ops merge, unless they are checks.
    // PURE: tf.Square
    // PURE-NEXT: tf.EnsureShape
    // PURE-NEXT: tf.EnsureShape
    %a = "tf.Square"(%x) : (tensor<?xui8>) -> tensor<?xui8>
    %b = "tf.Square"(%x) : (tensor<?xui8>) -> tensor<?xui8>
    %c = "tf.EnsureShape"(%x) <{shape = #tf_type.shape<?>}> : (tensor<?xui8>) -> tensor<?xui8>
    %d = "tf.EnsureShape"(%x) <{shape = #tf_type.shape<?>}> : (tensor<?xui8>) -> tensor<?xui8>
    %0 = "tf.Invert"(%x) : (tensor<?xui8>) -> tensor<*xui8>
    return %0 : tensor<*xui8>
  }
}
