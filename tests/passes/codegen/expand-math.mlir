// RUN: mlird compile %s -p codegen-expand-math | FileCheck %s
// RUN: mlird compile %s -p 'codegen-set-target{target-triple=aarch64-linux-gnu},codegen-expand-math' \
// RUN:   | FileCheck %s --check-prefix=ARM

// CHECK-LABEL: @scalar
// CHECK-NOT: math.exp
// CHECK: arith.mulf {{.*}} fastmath<contract> : f32
// CHECK-NOT: math.exp
func.func @scalar(%x: f32) -> f32 {
  %0 = math.exp %x : f32
  return %0 : f32
}

// CHECK-LABEL: @narrow
// CHECK: arith.extf %arg0 : vector<2x4xbf16> to vector<2x4xf32>
// CHECK-NOT: math.tanh
// CHECK: arith.truncf {{.*}} : vector<2x4xf32> to vector<2x4xbf16>
func.func @narrow(%x: vector<2x4xbf16>) -> vector<2x4xbf16> {
  %0 = math.tanh %x : vector<2x4xbf16>
  return %0 : vector<2x4xbf16>
}

// CHECK-LABEL: @cube
// CHECK: %[[SQUARE:.*]] = arith.mulf %arg0, %arg0
// CHECK: %[[CUBE:.*]] = arith.mulf %[[SQUARE]], %arg0
// CHECK: return %[[CUBE]]
func.func @cube(%x: vector<4xf32>) -> vector<4xf32> {
  %three = arith.constant 3.0 : f32
  %lanes = vector.broadcast %three : f32 to vector<4xf32>
  %0 = math.powf %x, %lanes : vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: @left_alone
// CHECK-NEXT: math.exp %arg0 : f64
// CHECK-NEXT: math.log %arg1 : tensor<4xf32>
// CHECK-NEXT: math.powf %arg2, %arg3 : f32
// CHECK-NEXT: arith.maximumf %arg2, %arg3 : f32
func.func @left_alone(%x: f64, %t: tensor<4xf32>, %a: f32, %b: f32) -> (f64, tensor<4xf32>, f32, f32) {
  %0 = math.exp %x : f64
  %1 = math.log %t : tensor<4xf32>
  %2 = math.powf %a, %b : f32
  %3 = arith.maximumf %a, %b : f32
  return %0, %1, %2, %3 : f64, tensor<4xf32>, f32, f32
}

// CHECK-LABEL: @relu
// CHECK: arith.cmpf ole, %arg0
// CHECK-NEXT: arith.select
// ARM-LABEL: @relu
// ARM: arith.maximumf
func.func @relu(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = arith.maximumf %zero, %x : f32
  return %0 : f32
}
