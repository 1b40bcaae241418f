# RUN: %python %s
"""A module gives the same values, through the same ports, after each of upstream's passes."""

import numpy as np

from plain_library import PlainLibrary

MODULE = """
func.func @dense(%x: tensor<{rows}x5xf32>, %w: tensor<5x3xf32>, %n: i32)
    -> (tensor<{rows}x3xf32>, i32, tensor<5x3xf32>) {{
  %first = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %first : tensor<{rows}x5xf32>
  %empty = tensor.empty({sizes}) : tensor<{rows}x3xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<{rows}x3xf32>) -> tensor<{rows}x3xf32>
  %y = linalg.matmul ins(%x, %w : tensor<{rows}x5xf32>, tensor<5x3xf32>)
      outs(%zeros : tensor<{rows}x3xf32>) -> tensor<{rows}x3xf32>
  %z = math.absf %y : tensor<{rows}x3xf32>
  %square = arith.muli %n, %n : i32
  return %z, %square, %w : tensor<{rows}x3xf32>, i32, tensor<5x3xf32>
}}
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op) {{
    %op = transform.structured.match ops{{["linalg.matmul"]}} in %root
        : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.vectorize %tile vector_sizes [4, 3, 5] {vectorize} : !transform.any_op
    transform.yield
  }}
}}
"""
BUFFERIZE = ["convert-elementwise-to-linalg", "one-shot-bufferize{bufferize-function-boundaries}"]
DENSE = BUFFERIZE[1][:-1] + " function-boundary-type-conversion=identity-layout-map}"
LOOPS = ["convert-linalg-to-loops", "expand-strided-metadata", "lower-affine", "convert-scf-to-cf"]
LLVM = ["finalize-memref-to-llvm", "convert-to-llvm", "reconcile-unrealized-casts"]


def check(passes, rows="?", vectorize="", start=0):
    """Tries each beginning of the pipeline that has more than `start` passes."""
    text = MODULE.format(rows=rows, sizes="%rows" * (rows == "?"), vectorize=vectorize)
    numbers = np.random.default_rng(0)
    x, w = (numbers.integers(-9, 9, shape).astype(np.float32) for shape in [(6, 5), (5, 3)])
    for count in range(start + 1, len(passes) + 1):
        pipeline = ",".join(f"plain-note-ports,{name}" for name in passes[:count])
        print(pipeline, flush=True)
        library = PlainLibrary(text, pipeline)
        z, square, same = library.run("dense", x.copy(), w.copy(), np.array(-7, np.int32))
        np.testing.assert_array_equal(z, abs(x @ w))
        np.testing.assert_array_equal(same, w)
        assert square == 49


FREES = ["buffer-deallocation-pipeline", "convert-bufferization-to-memref"]
check([*BUFFERIZE, *FREES, *LOOPS, *LLVM])
check([*BUFFERIZE, *LOOPS, "convert-func-to-llvm"], start=6)
check([BUFFERIZE[0], "one-shot-bufferize"], start=1)
check([*BUFFERIZE, "convert-linalg-to-affine-loops", "affine-parallelize"], start=2)
check([*BUFFERIZE, "convert-linalg-to-parallel-loops"], start=2)
check(["tile-to-forall{tile-sizes=4,2}", *BUFFERIZE])

SIGNATURES = [BUFFERIZE[0], DENSE, "drop-equivalent-buffer-results"]
SIGNATURES += ["buffer-results-to-out-params{modify-public-functions}", *LOOPS]
check(SIGNATURES[:4], rows="6", start=1)
check([*SIGNATURES, "convert-func-to-llvm{use-bare-ptr-memref-call-conv}"], rows="6", start=8)

VECTORS = ["transform-interpreter", "func.func(lower-vector-mask)", *BUFFERIZE]
VECTORS += ["func.func(lower-vector-multi-reduction)", "convert-vector-to-scf"]
check([*VECTORS, "convert-vector-to-llvm"])
check(VECTORS[:1], vectorize="{create_named_contraction}")
