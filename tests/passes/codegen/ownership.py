# RUN: %python %s
"""Every call also checks that inputs are unwritten, results are fresh, and nothing leaks."""

import numpy as np

from value_suite import ObjectSuite

T = "tensor<4xf32>"
x = np.float32([1, 2, 3, 4])
grid = np.arange(12, dtype=np.int32).reshape(3, 4)

suite = ObjectSuite(shared=f"""
func.func private @constant() -> {T} attributes {{no_inline}} {{
  %0 = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : {T}
  return %0 : {T}
}}
func.func private @twice(%x: {T}) -> ({T}, {T}) attributes {{no_inline}} {{
  %0 = arith.addf %x, %x : {T}
  return %0, %0 : {T}, {T}
}}
func.func private @free(%x: {T}, %n: i32) -> {T} {{
  %one = arith.constant 1 : i32
  %more = arith.cmpi sge, %n, %one : i32
  %0 = scf.if %more -> {T} {{
    %sum = arith.addf %x, %x : {T}
    %less = arith.subi %n, %one : i32
    %deeper = func.call @free(%sum, %less) : ({T}, i32) -> {T}
    scf.yield %deeper : {T}
  }} else {{
    scf.yield %x : {T}
  }}
  return %0 : {T}
}}
""")
ZEROS = "%zero = arith.constant 0.0 : f32\n%first = arith.constant 0 : index"

# An input, a constant, and one buffer under three names.
suite.function(f"""(%x: {T}) -> ({T}, {T}, {T}, {T}, tensor<2x2xf32>) {{
  %c = arith.constant dense<7.0> : {T}
  %y = arith.negf %x : {T}
  %square = tensor.expand_shape %y [[0, 1]] output_shape [2, 2] : {T} into tensor<2x2xf32>
  return %x, %c, %y, %y, %square : {T}, {T}, {T}, {T}, tensor<2x2xf32>
}}""").gives(x, [x, np.full_like(x, 7), -x, -x, -x.reshape(2, 2)])

# Writes into an input, into a callee's constant, and into one of two equal results.
writes = suite.function(f"""(%x: {T}) -> ({T}, {T}, {T}, {T}) {{
  {ZEROS}
  %c = call @constant() : () -> {T}
  %a, %b = call @twice(%c) : ({T}) -> ({T}, {T})
  %0 = tensor.insert %zero into %x[%first] : {T}
  %1 = tensor.insert %zero into %c[%first] : {T}
  %2 = tensor.insert %zero into %a[%first] : {T}
  return %0, %1, %2, %b : {T}, {T}, {T}, {T}
}}""")
cleared = np.float32([0, 2, 3, 4])
for _ in range(2):
    writes.gives(x, [cleared, cleared, 2 * cleared, 2 * x])

suite.function(f"""(%x: {T}, %count: tensor<i32>) -> {T} {{
  %n = tensor.extract %count[] : tensor<i32>
  %0 = call @free(%x, %n) : ({T}, i32) -> {T}
  return %0 : {T}
}}""").gives([x, np.int32(0)], x).gives([x, np.int32(3)], 8 * x)

suite.function("""(%x: tensor<?x4xi32>) -> tensor<?x2xi32> {
  %first = arith.constant 0 : index
  %rows = tensor.dim %x, %first : tensor<?x4xi32>
  %0 = tensor.extract_slice %x[0, 1] [%rows, 2] [1, 2] : tensor<?x4xi32> to tensor<?x2xi32>
  return %0 : tensor<?x2xi32>
}""").gives(grid, grid[:, 1::2]).gives(grid[:0], grid[:0, :2]).aborts(
    grid.T, "input 0 must have size 4 along axis 1"
)

# A buffer that is replaced on each trip, and is the input if there is none.
suite.function("""(%x: tensor<?xf32>, %count: tensor<i32>) -> tensor<?xf32> {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %n = tensor.extract %count[] : tensor<i32>
  %valid = arith.cmpi sge, %n, %zero : i32
  cf.assert %valid, "100% of counts are \\22positive\\22"
  %0 = scf.for %i = %zero to %n step %one iter_args(%y = %x) -> tensor<?xf32> : i32 {
    %longer = tensor.concat dim(0) %y, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %longer : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}""").gives([x, np.int32(0)], x).gives([x, np.int32(3)], np.tile(x, 4)).aborts(
    [x, np.int32(-1)], '100% of counts are "positive"'
)

suite.function("""(%x: tensor<3x4xi32>) -> tensor<3x4xi32> {
  %0 = scf.forall (%i) in (3) shared_outs(%out = %x) -> tensor<3x4xi32> {
    %row = tensor.extract_slice %x[%i, 0] [1, 4] [1, 1] : tensor<3x4xi32> to tensor<4xi32>
    %squares = arith.muli %row, %row : tensor<4xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %squares into %out[%i, 0] [1, 4] [1, 1]
          : tensor<4xi32> into tensor<3x4xi32>
    }
  }
  return %0 : tensor<3x4xi32>
}""").gives(grid, grid * grid)

suite.run()
