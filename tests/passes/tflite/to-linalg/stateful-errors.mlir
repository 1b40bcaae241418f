// RUN: mlird-opt %s --split-input-file --tfl-to-linalg --verify-diagnostics

!m = tensor<4x4xf32>
func.func @rank(%x: !m, %b: tensor<4xf32>, %state: tensor<4x16xf32>) {
  // expected-error @below {{'rank' must divide the number of filters}}
  %0 = "tfl.svdf"(%x, %x, %x, %b, %state) <{rank = 3 : i32}> : (!m, !m, !m, tensor<4xf32>, tensor<4x16xf32>) -> !m
  return
}

// -----

!m = tensor<4x4xf32>
!q = tensor<4x4x!quant.uniform<i8:f32, 0.5>>
func.func @integer_rnn(%x: !q, %w: !m, %b: tensor<4xf32>) {
  // expected-error @below {{an input of}}
  %0 = "tfl.rnn"(%x, %w, %w, %b, %w) : (!q, !m, !m, tensor<4xf32>, !m) -> !m
  return
}

// -----

func.func @basic_kernel(%x: tensor<4x4xf32>) {
  // expected-error @below {{only the FULL kernel is supported}}
  %0 = "tfl.lstm"(%x) <{kernel_type = #tfl<lstm_kernel_type_attr BASIC>}> : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @damaged_options(%x: tensor<4xf32>) {
  // expected-error @below {{the options are not a FlexBuffers map}}
  %0 = "tfl.custom"(%x) <{custom_code = "TFLite_Detection_PostProcess", custom_option = #tfl<const_bytes : "0xFF2601">}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @no_options(%x: tensor<4xf32>) {
  // expected-error @below {{the option 'num_classes' must be a number}}
  %0 = "tfl.custom"(%x) <{custom_code = "TFLite_Detection_PostProcess", custom_option = #tfl<const_bytes : "0x00000100002401">}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}
