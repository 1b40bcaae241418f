# RUN: %python %s
"""Two things that stock canonicalization and bufferization get wrong."""

import numpy as np

from value_suite import ObjectSuite

ROW, GRID = "tensor<?xf32>", "tensor<?x?xf32>"
NUMBERS = "%c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index"
suite = ObjectSuite(shared=f"ml_program.global private mutable @kept : {GRID}")


def three_times(step):
    return suite.function(f"""(%x: tensor<4xf32>) -> {ROW} {{
      {NUMBERS}
      %c3 = arith.constant 3 : index
      %start = tensor.cast %x : tensor<4xf32> to {ROW}
      %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %start) -> {ROW} {{
        %size = tensor.dim %a, %c0 : {ROW}
        %less = arith.subi %size, %c1 : index
        %next = {step}
        scf.yield %next : {ROW}
      }}
      return %last : {ROW}
    }}""")


x = np.float32([1, 2, 3, 4])
three_times(f"tensor.extract_slice %a[0][%less][1] : {ROW} to {ROW}").gives(x, x[:1])
three_times(f"tensor.concat dim(0) %a, %x : ({ROW}, tensor<4xf32>) -> {ROW}").gives(
    x, np.tile(x, 4)
)

grid = np.arange(12, dtype=np.float32).reshape(3, 4)
for ending in (
    "return %part",
    f"ml_program.global_store @kept = %part : {GRID}"
    f" %loaded = ml_program.global_load @kept : {GRID} return %loaded",
):
    suite.function(f"""(%x: {GRID}) -> {GRID} {{
      {NUMBERS}
      %twice = arith.addf %x, %x : {GRID}
      %rows = tensor.dim %x, %c0 : {GRID}
      %columns = tensor.dim %x, %c1 : {GRID}
      %fewer = arith.subi %columns, %c1 : index
      %part = tensor.extract_slice %twice[0, 0][%rows, %fewer][1, 1] : {GRID} to {GRID}
      {ending} : {GRID}
    }}""").gives(grid, 2 * grid[:, :3])

suite.run()
