// RUN: mlird compile %s -p 'inline,cse,symbol-dce' | FileCheck %s

// CHECK-LABEL: @main
// CHECK-NEXT: "stablehlo.gather"
// CHECK-NEXT: stablehlo.custom_call @print
// CHECK-NEXT: stablehlo.custom_call @no_results
// CHECK-NEXT: "stablehlo.all_gather"
// CHECK-NEXT: "stablehlo.unheard_of"
// CHECK-NEXT: return
// CHECK-NOT: @unused_results
func.func @main(%x: tensor<4xf32>, %i: tensor<1xi32>) {
  call @unused_results(%x, %i) : (tensor<4xf32>, tensor<1xi32>) -> ()
  return
}

func.func private @unused_results(%x: tensor<4xf32>, %i: tensor<1xi32>) {
  %0 = stablehlo.add %x, %x : tensor<4xf32>
  %1 = "stablehlo.gather"(%x, %i) : (tensor<4xf32>, tensor<1xi32>) -> tensor<f32>
  %same = "stablehlo.gather"(%x, %i) : (tensor<4xf32>, tensor<1xi32>) -> tensor<f32>
  %2 = stablehlo.custom_call @pure(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = stablehlo.custom_call @print(%x) {has_side_effect = true} : (tensor<4xf32>) -> tensor<4xf32>
  stablehlo.custom_call @no_results(%x) : (tensor<4xf32>) -> ()
  %4 = "stablehlo.all_gather"(%x) : (tensor<4xf32>) -> tensor<8xf32>
  %5 = "stablehlo.unheard_of"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return
}
