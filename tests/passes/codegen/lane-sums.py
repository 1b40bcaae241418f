# RUN: %python %s
"""Sums of bytes count every lane, also where LLVM takes them for vpdpbusd or psadbw."""

import numpy as np

from mlir_text import dense
from native_object import NativeObject, find_cpus

BODIES = {
    "product": "%b = arith.extsi %w : i8 to i32  %term = arith.muli %a, %b : i32",
    "distance": """%b = arith.extui %w : i8 to i32  %d = arith.subi %a, %b : i32
                   %term = math.absi %d : i32""",
}

rng = np.random.default_rng(0)
text, cases = "", []
for terms in 8, 16, 20, 32, 64, 100:
    x = rng.integers(0, 256, (9, terms), np.uint8)
    w = rng.integers(-128, 128, (3, terms), np.int8)
    wide = x.astype(np.int32)[:, None]
    sums = {"product": (wide * w).sum(2), "distance": abs(wide - w.view(np.uint8)).sum(2)}
    for kind, body in BODIES.items():
        cases.append((f"{kind}_{terms}", x.view(np.int8), sums[kind]))
        text += f"""
func.func @{kind}_{terms}(%xs: tensor<9x{terms}xi8>) -> tensor<9x3xi32> {{
  %ws = arith.constant {dense(w)}
  %zeros = arith.constant dense<0> : tensor<9x3xi32>
  %y = linalg.generic {{iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
      affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>,
      affine_map<(i, j, k) -> (i, j)>]}}
    ins(%xs, %ws : tensor<9x{terms}xi8>, tensor<3x{terms}xi8>) outs(%zeros : tensor<9x3xi32>) {{
  ^bb0(%x: i8, %w: i8, %sum: i32):
    %a = arith.extui %x : i8 to i32
    {body}
    %next = arith.addi %sum, %term : i32
    linalg.yield %next : i32
  }} -> tensor<9x3xi32>
  return %y : tensor<9x3xi32>
}}"""

for cpu in find_cpus():
    module = NativeObject(text, "--target-cpu", cpu)
    for name, x, expected in cases:
        assert np.array_equal(module.call(name, x)[0], expected), (cpu, name)
