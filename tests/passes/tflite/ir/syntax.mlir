// Each op is printed as it is written here, also after a trip through the
// generic form or through bytecode.
// RUN: grep -v '^ *//' %s | grep . > %t.expected
// RUN: mlird compile %s | grep . | diff %t.expected -
// RUN: mlird compile %s --print-generic | mlird compile - | grep . | diff %t.expected -
// RUN: mlird compile %s --emit bytecode | mlird compile - | grep . | diff %t.expected -

module {
  func.func @ops(%arg0: tensor<4xf32>, %arg1: tensor<f32>, %arg2: tensor<1x2xi32>) {
    %0 = tfl.add %arg0, %arg0 {fused_activation_function = "RELU", note} : tensor<4xf32>
    %1 = tfl.mul(%arg0, %arg1) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %2 = tfl.sub(%arg0, %arg0) <{from_the_future, fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %3 = tfl.pow %arg0, %arg0 : tensor<4xf32>
    %4 = "tfl.mirror_pad"(%arg0, %arg2) <{mode = #tfl<mirror_pad_attr REFLECT>}> : (tensor<4xf32>, tensor<1x2xi32>) -> tensor<?xf32>
    %5 = "tfl.quantize"(%arg0) <{qtype = tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>}> : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>
    %6 = "tfl.custom"(%arg0) <{custom_code = "Mine", custom_option = #tfl<const_bytes : "0x01">}> : (tensor<4xf32>) -> tensor<4xf32>
    return
  }
  func.func @regions(%arg0: tensor<i1>) {
    %0 = "tfl.while"(%arg0) <{is_stateless = true}> ({
    ^bb0(%arg1: tensor<i1>):
      "tfl.yield"(%arg1) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg1: tensor<i1>):
      "tfl.yield"(%arg0) : (tensor<i1>) -> ()
    }) : (tensor<i1>) -> tensor<i1>
    %1 = tfl.control_node {
      "tfl.yield"() : () -> ()
    }
    %2:2 = tfl.control_node(%1) {
      "tfl.yield"(%0) : (tensor<i1>) -> ()
    }
    return
  }
}
