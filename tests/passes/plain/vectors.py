# RUN: %python %s
"""Ops on vectors give numpy's values."""

import numpy as np

from plain_library import PlainLibrary

V = "vector<3x4xi32>"
X = np.random.default_rng(0).integers(-99, 99, (3, 4), np.int32)
TURN = "{permutation_map = affine_map<(i, j) -> (j, i)>}"
SQUARES = "affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>"
MASK = np.outer(np.arange(3) < 2, np.arange(4) < 3)
# Each defines %r from %v, which is %x as a vector, and from %mask, which is MASK.
CASES = [
    (f"%r = vector.transpose %v, [1, 0] : {V} to vector<4x3xi32>", X.T),
    (f"%r = vector.shape_cast %v : {V} to vector<2x6xi32>", X.reshape(2, 6)),
    (
        f"%row = vector.extract %v[1] : vector<4xi32> from {V}\n"
        f"%r = vector.broadcast %row : vector<4xi32> to {V}",
        X[[1, 1, 1]],
    ),
    (
        f"%row = vector.extract %v[1] : vector<4xi32> from {V}\n"
        "%r = vector.outerproduct %row, %row : vector<4xi32>, vector<4xi32>",
        np.outer(X[1], X[1]),
    ),
    (
        "%part = vector.extract_strided_slice %v"
        " {offsets = [1, 2], sizes = [2, 2], strides = [1, 1]}"
        f" : {V} to vector<2x2xi32>\n"
        "%r = vector.insert_strided_slice %part, %v {offsets = [0, 0], strides = [1, 1]}"
        f" : vector<2x2xi32> into {V}",
        np.block([[X[1:, 2:], X[:2, 2:]], [X[2:]]]),
    ),
    (
        f"%r = vector.transfer_read %x[%c0, %c0], %pad, %mask {TURN}"
        " : tensor<3x4xi32>, vector<4x3xi32>",
        np.where(MASK, X, 7).T,
    ),
    (
        "%r = vector.transfer_read %x[%c2, %c2], %pad {in_bounds = [true, false],"
        f" permutation_map = affine_map<(i, j) -> (0, j)>}} : tensor<3x4xi32>, {V}",
        np.tile([*X[2, 2:], 7, 7], (3, 1)),
    ),
    (
        "%first = vector.broadcast %pad : i32 to vector<4xi32>\n"
        "%r = vector.mask %mask { vector.multi_reduction <add>, %v, %first [0]"
        f" : {V} to vector<4xi32> }} : vector<3x4xi1> -> vector<4xi32>",
        7 + (X * MASK).sum(0),
    ),
    (
        "%first = vector.broadcast %pad : i32 to vector<3x3xi32>\n"
        f"%r = vector.contract {{indexing_maps = [{SQUARES}, affine_map<(i, j, k) -> (i, j)>],"
        ' iterator_types = ["parallel", "parallel", "reduction"]}'
        f" %v, %v, %first : {V}, {V} into vector<3x3xi32>",
        7 + X @ X.T,
    ),
]


def write_function(number, body, expected):
    shape = "x".join(map(str, expected.shape))
    return f"""func.func @case_{number}(%x: tensor<3x4xi32>) -> tensor<{shape}xi32> {{
      %c0 = arith.constant 0 : index
      %c2 = arith.constant 2 : index
      %pad = arith.constant 7 : i32
      %mask = vector.constant_mask [2, 3] : vector<3x4xi1>
      %v = vector.transfer_read %x[%c0, %c0], %pad : tensor<3x4xi32>, {V}
      {body}
      %empty = tensor.empty() : tensor<{shape}xi32>
      %y = vector.transfer_write %r, %empty[{", ".join(["%c0"] * expected.ndim)}]
          : vector<{shape}xi32>, tensor<{shape}xi32>
      return %y : tensor<{shape}xi32>
    }}\n"""


library = PlainLibrary("".join(write_function(n, *case) for n, case in enumerate(CASES)))
for number, (body, expected) in enumerate(CASES):
    np.testing.assert_array_equal(library.run(f"case_{number}", X)[0], expected, body)
