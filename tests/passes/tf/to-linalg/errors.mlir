// RUN: mlird-opt %s --split-input-file --tf-to-linalg --verify-diagnostics

func.func @unknown(%shape: tensor<1xi32>) -> tensor<?xi64> {
  // expected-error @below {{unsupported operators: tf.NonDeterministicInts (1)}}
  // expected-note @below {{first use of tf.NonDeterministicInts}}
  %0 = "tf.NonDeterministicInts"(%shape) : (tensor<1xi32>) -> tensor<?xi64>
  return %0 : tensor<?xi64>
}

// -----

func.func @threefry(%shape: tensor<1xi32>, %key: tensor<1xui64>) -> tensor<?xf32> {
  %alg = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
  // expected-error @below {{the algorithm 2 is not supported; use alg='philox'}}
  %0 = "tf.StatelessRandomUniformV2"(%shape, %key, %key, %alg) : (tensor<1xi32>, tensor<1xui64>, tensor<1xui64>, tensor<i32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @short_seed(%shape: tensor<1xi32>) -> tensor<?xf32> {
  // expected-error @below {{[1]}}
  %0 = "tf.StatelessTruncatedNormal"(%shape, %shape) : (tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @normal_integers(%shape: tensor<1xi32>) -> tensor<?xi32> {
  // expected-error @below {{expected floats of 16, 32 or 64 bits, but got i32}}
  %0 = "tf.TruncatedNormal"(%shape) : (tensor<1xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

func.func @mixed_shapes(%a: tensor<2xf32>, %x: tensor<2xf64>) -> tensor<2xf32> {
  // expected-error @below {{expected f32, but got f64}}
  %0 = "tf.Igamma"(%a, %x) : (tensor<2xf32>, tensor<2xf64>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

ml_program.global private mutable @kernel : tensor<2xf32>
func.func @no_weights() -> tensor<2xf32> {
  // expected-error @below {{cannot compute with variables that never get a value: 'kernel'; import the model with include_variables_in_initializers=True}}
  %0 = ml_program.global_load @kernel : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// expected-error @below {{entry point 'list' returns a tensor list}}
func.func @list(%x: tensor<2xf32>, %shape: tensor<0xi32>) -> tensor<!tf_type.variant> {
  %0 = "tf.TensorListFromTensor"(%x, %shape) : (tensor<2xf32>, tensor<0xi32>) -> tensor<!tf_type.variant>
  return %0 : tensor<!tf_type.variant>
}

// -----

func.func @rank_of_list(%x: tensor<2xf32>, %shape: tensor<0xi32>) -> tensor<i32> {
  %0 = "tf.TensorListFromTensor"(%x, %shape) : (tensor<2xf32>, tensor<0xi32>) -> tensor<!tf_type.variant>
  // expected-error @below {{'tf.Rank' is not supported on variants}}
  %1 = "tf.Rank"(%0) : (tensor<!tf_type.variant>) -> tensor<i32>
  return %1 : tensor<i32>
}

// -----

func.func @truncating(%x: tensor<2xf32>) -> tensor<2xf16> {
  // expected-error @below {{'tf.Cast': Truncate = true is not supported}}
  %0 = "tf.Cast"(%x) <{Truncate = true}> : (tensor<2xf32>) -> tensor<2xf16>
  return %0 : tensor<2xf16>
}

// -----

func.func @open_permutation(%x: tensor<2x3xf32>, %perm: tensor<2xi32>) -> tensor<*xf32> {
  // expected-error @below {{'tf.Transpose': 'perm' must be known at compile time}}
  %0 = "tf.Transpose"(%x, %perm) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

"tf_saved_model.session_initializer"() <{initializers = [@load]}> : () -> ()
"tf_saved_model.asset"() <{sym_name = "words", filename = "words.txt"}> : () -> ()
// expected-error @below {{session initializer 'load' takes arguments, such as assets}}
func.func @load(%path: tensor<!tf_type.string> {tf_saved_model.bound_input = @words}) {
  "tf.PrintV2"(%path) : (tensor<!tf_type.string>) -> ()
  return
}

// -----

func.func @from_jax(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @below {{unsupported operators: tf.XlaCallModule (1)}}
  // expected-note @below {{give mlird the function's jax.export instead}}
  %0 = "tf.XlaCallModule"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
