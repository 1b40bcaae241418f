# RUN: %python %s | FileCheck %s
"""Prints what codegen-lower-gathers makes of two gathers, and checks their values."""

import numpy as np

from native_object import NativeObject
from value_suite import lower

# CHECK-LABEL: func.func {{.*}}@mlird.function.rows
# CHECK: scf.for
# CHECK: memref.load {{.*}} : memref<?xi64>
# CHECK: scf.for
# CHECK-NOT: memref<?xi64>
# CHECK: memref.load {{.*}} : memref<5x?xf32>
# CHECK-LABEL: func.func {{.*}}@mlird.function.columns
# CHECK: linalg.generic
TEXT = "".join(f"""
func.func @{name}(%x: tensor<5x?xf32>, %i: tensor<?xi64>) -> tensor<?x?xf32> {{
  %y = "onnx.Gather"(%x, %i) {{axis = {axis} : si64}}
    : (tensor<5x?xf32>, tensor<?xi64>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}}""" for axis, name in enumerate(["rows", "columns"]))
print(lower(TEXT, "codegen-input,codegen-prepare,codegen-bufferize,codegen-lower-gathers"))

module = NativeObject(lower(TEXT))
x, indices = np.arange(350, dtype=np.float32).reshape(5, 70), np.int64([4, 0, -2, 4])
assert np.array_equal(module.call("rows", x, indices)[0], x[indices])
assert np.array_equal(module.call("columns", x, indices)[0], x[:, indices])
assert module.call("rows", x[:, :0], indices)[0].shape == (4, 0)

# Each copy of the loop over a dimension that may broadcast.
module = NativeObject(lower("""
func.func @main(%x: tensor<?x?xf32>, %y: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %z = "onnx.Sub"(%x, %y) : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %z : tensor<?x?xf32>
}"""))
for first in x, x[:1], x[:, :1], x[:1, :1]:
    for second in x * x, x[4:] * 3, x[:, 9:10].copy():
        assert np.array_equal(module.call("main", first.copy(), second)[0], first - second)
