# RUN: %python %s %t
"""Sparse weights stay sparse from file to file, and are lowered to what they stand for."""

import copy
import itertools

import numpy as np

from native_module import NativeModule
from tflite_files import compile_file, decode, encode, export_text, import_stably
from value_suite import assert_matches

rng = np.random.default_rng(0)
numbers = itertools.count()
ELEMENTS = {"float32": 0, "float16": 1, "int8": 9}
DENSIFY, DEQUANTIZE, FULLY_CONNECTED = range(3)


def compress(dense, order, compressed, blocks):
    """Gives the layout and the stored elements. `blocks` has a size for some dimensions."""
    tiles = dense.reshape([n for axis, size in enumerate(dense.shape)
                           for n in (size // blocks.get(axis, 1), blocks.get(axis, 1))])
    axes = [2 * axis for axis in range(dense.ndim)] + [2 * axis + 1 for axis in blocks]
    units = [2 * axis + 1 for axis in range(dense.ndim) if axis not in blocks]
    tree = tiles.transpose([axes[level] for level in order] + units)
    nodes, levels = [tree], []
    for level, size in enumerate(tree.shape[:len(order)]):
        kept = [[i for i in range(size) if level not in compressed or node[i].any()]
                for node in nodes]
        nodes = [node[i] for node, indices in zip(nodes, kept) for i in indices]
        levels.append({"format": 0, "size": size})
        if level in compressed:
            levels[-1] = {"format": 1, "size": 0}
            for name, values in [("segments", np.cumsum([0, *map(len, kept)]).tolist()),
                                 ("indices", sum(kept, []))]:
                kind = "Uint8List" if max(values, default=0) < 256 else "Uint16List"
                levels[-1] |= {f"{name}_type": kind, name: {"values": values}}
    return ({"order": order, "block_map": list(blocks), "levels": levels},
            np.array(nodes, dense.dtype).tobytes())


def random(shape, dtype):
    return (rng.integers(-9, 9, shape) * (rng.random(shape) < 0.2)).astype(dtype)


def model(dense, layout, stored, operators, others, inputs=()):
    """Tensor 0 is the sparse one, and the last is the result."""
    plain = {"shape": dense.shape, "element": ELEMENTS[dense.dtype.name]}
    if dense.dtype == np.int8:
        plain["quantization"] = {"scales": [0.5], "zero_points": [0]}
    tensors = [plain | {"buffer": 1, "sparsity": layout},
               *(plain if shape is None else {"shape": shape} for shape in others)]
    steps = [{"opcode": code, "inputs": operands, "outputs": [result]}
             for code, operands, result in operators]
    return {"version": 3, "opcodes": [{"code": 124}, {"code": 6}, {"code": 9}],
            "buffers": [{}, {"bytes": list(stored)}],
            "subgraphs": [{"tensors": tensors, "operators": steps, "inputs": inputs,
                           "outputs": [len(others)]}]}


def densifying(dense, layout, stored):
    if dense.dtype == np.float32:
        return model(dense, layout, stored, [(DENSIFY, [0], 1)], [None])
    return model(dense, layout, stored, [(DENSIFY, [0], 1), (DEQUANTIZE, [1], 2)],
                 [None, dense.shape])


def check(source, inputs, expected):
    path = encode(f"sparse-{next(numbers)}", source)
    exported = export_text("copy", import_stably(path), "-p", "tfl-optimize")
    written = decode(exported)
    [tensor] = [x for x in written["subgraphs"][0]["tensors"] if "sparsity" in x]
    original = decode(path)
    assert tensor["sparsity"] == original["subgraphs"][0]["tensors"][0]["sparsity"]
    assert written["buffers"][tensor["buffer"]].get("bytes", []) == original["buffers"][1]["bytes"]
    module = NativeModule(compile_file(exported, "-p", "tfl-to-linalg").decode())
    assert_matches(module.call("main", *inputs)[0], expected)


for dense, *parameters in [
    (random((3, 1, 2, 300), np.float32), [0, 1, 2, 3], [3], {}),
    (random((4, 6, 3), np.float16), [2, 0, 1], [0, 2], {}),
    (random((6, 8), np.int8), [1, 0, 3, 2], [1], {0: 3, 1: 2}),
    (np.zeros((2, 3), np.float32), [0, 1], [1], {}),
    (np.eye(3, dtype=np.float32), [0, 1], [1], {}),
]:
    check(densifying(dense, *compress(dense, *parameters)), [],
          np.float32(dense) * np.float32(0.5 if dense.dtype == np.int8 else 1))

weights, x = random((5, 16), np.float32), random((3, 16), np.float32) + 1
layout, stored = compress(weights, [0, 1, 2], [1], {1: 4})
check(model(weights, layout, stored, [(FULLY_CONNECTED, [1, 0, -1], 2)], [x.shape, (3, 5)], [1]),
      [x], x @ weights.T)

# TensorFlow's text. Only fully_connected reads sparse weights, so it stays.
SPARSE = """"tfl.pseudo_sparse_const"() <{compressed_data = dense<[1.000000e+00, 2.000000e+00]> : \
tensor<2xf32>, s_param = #tfl.sparsity_parameter<traversal_order = [0, 1], block_map = [], \
dim_metadata = <format =  DENSE, dense_size = 2, segments = [], indices = []>, \
<format =  SPARSE_CSR, dense_size = 0, segments = [0, 1, 2], indices = [1, 0]>>, \
value = dense<0.000000e+00> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>"""
TEXT = f"""func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {{
  %w = {SPARSE}
  %none = "tfl.no_value"() <{{value}}> : () -> none
  %swap = arith.constant dense<[1, 0]> : tensor<2xi32>
  %t = "tfl.transpose"(%x, %swap) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %y = "tfl.fully_connected"(%t, %w, %none) <{{weights_format = "DEFAULT"}}>
      : (tensor<2x2xf32>, tensor<2x2xf32>, none) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}}"""
path = export_text("text", TEXT, "-p", "tfl-optimize{fast-math=true}")
assert SPARSE in import_stably(path)
assert {code["code"]: code["version"] for code in decode(path)["opcodes"]} == {39: 1, 9: 8}

# Each of these would reach outside the tensor or its buffer.
for keys, value in [(["order", 0], 1), (["order", 2], -1), (["block_map", 0], 2),
                    (["levels", 0, "size"], 6), (["levels", 2, "size"], 0),
                    (["levels", 1, "indices", "values", 0], 4),
                    (["levels", 1, "segments", "values", 1], 200)]:
    place = bad = copy.deepcopy(layout)
    for key in keys[:-1]:
        place = place[key]
    place[keys[-1]] = value
    error = compile_file(encode("bad", densifying(weights, bad, stored)), status=1)
    assert b"does not fit its shape" in error, keys
error = compile_file(encode("bad", densifying(weights, layout, stored[4:])), status=1)
assert b"but its buffer has" in error
