# RUN: %python %s | FileCheck %s
"""Prints what codegen-unwrap-scalars makes of a loop, and checks the values."""

import numpy as np

from native_object import NativeObject
from value_suite import lower

# CHECK-LABEL: func.func @recur
# CHECK: scf.while {{.*}} : (i32, f32, tensor<8xf32>) -> (i32, f32, tensor<8xf32>)
# CHECK-NOT: {{linalg|from_elements|_slice|tensor.empty}}
# CHECK: scf.if {{.*}} -> (f32)
# CHECK-NOT: {{linalg|from_elements|_slice|tensor.empty}}
# CHECK: tensor.insert
# CHECK: linalg.generic {{.*}} ins(%{{[^,]*}} : tensor<8xf32>) outs
# CHECK: scf.yield
# CHECK: tensor.from_elements
# Outside a loop, nothing changes.
# CHECK: linalg.negf
TEXT = """
func.func @recur(%x: tensor<8xf32>, %start: tensor<f32>) -> (tensor<f32>, tensor<8xf32>) {
  %zero = arith.constant dense<0> : tensor<i32>
  %one = arith.constant dense<1> : tensor<i32>
  %c0 = arith.constant 0.0 : f32
  %c8 = arith.constant 8 : i32
  %r:3 = scf.while (%i = %zero, %sum = %start, %y = %x)
      : (tensor<i32>, tensor<f32>, tensor<8xf32>) -> (tensor<i32>, tensor<f32>, tensor<8xf32>) {
    %n = tensor.extract %i[] : tensor<i32>
    %more = arith.cmpi slt, %n, %c8 : i32
    scf.condition(%more) %i, %sum, %y : tensor<i32>, tensor<f32>, tensor<8xf32>
  } do {
  ^bb0(%i: tensor<i32>, %sum: tensor<f32>, %y: tensor<8xf32>):
    %n = tensor.extract %i[] : tensor<i32>
    %at = arith.index_cast %n : i32 to index
    %slice = tensor.extract_slice %y[%at] [1] [1] : tensor<8xf32> to tensor<1xf32>
    %item = tensor.collapse_shape %slice [] : tensor<1xf32> into tensor<f32>
    %value = tensor.extract %item[] : tensor<f32>
    %counts = arith.cmpf ogt, %value, %c0 : f32
    %total = scf.if %counts -> tensor<f32> {
      %0 = linalg.add ins(%sum, %item : tensor<f32>, tensor<f32>)
        outs(%sum : tensor<f32>) -> tensor<f32>
      scf.yield %0 : tensor<f32>
    } else {
      scf.yield %sum : tensor<f32>
    }
    %list = tensor.expand_shape %sum [] output_shape [1] : tensor<f32> into tensor<1xf32>
    %written = tensor.insert_slice %list into %y[%at] [1] [1] : tensor<1xf32> into tensor<8xf32>
    %moved = linalg.generic {
        indexing_maps = [affine_map<(d) -> (d)>, affine_map<(d) -> ()>, affine_map<(d) -> (d)>],
        iterator_types = ["parallel"]}
        ins(%written, %item : tensor<8xf32>, tensor<f32>) outs(%written : tensor<8xf32>) {
    ^bb0(%a: f32, %b: f32, %unused: f32):
      %0 = arith.subf %a, %b : f32
      linalg.yield %0 : f32
    } -> tensor<8xf32>
    %next = linalg.add ins(%i, %one : tensor<i32>, tensor<i32>)
      outs(%i : tensor<i32>) -> tensor<i32>
    scf.yield %next, %total, %moved : tensor<i32>, tensor<f32>, tensor<8xf32>
  }
  %negated = linalg.negf ins(%r#1 : tensor<f32>) outs(%r#1 : tensor<f32>) -> tensor<f32>
  return %negated, %r#2 : tensor<f32>, tensor<8xf32>
}"""
print(lower(TEXT, "codegen-unwrap-scalars"))

x = np.float32([3, -1, 4, 1, -5, 9, 2, 6])
actual = NativeObject(TEXT).call("recur", x, np.array(2, np.float32))
total = 2
for i in range(8):
    item, x[i] = x[i], total
    total += max(item, 0)
    x -= item
assert actual[0] == -total and (actual[1] == x).all(), actual
