# RUN: %python %s
"""codegen-tile-rows takes large chains of row ops and no products, and keeps their values."""

import re

import numpy as np

from mlir_text import tensor_type
from value_suite import ObjectSuite, lower

random, suite = np.random.default_rng(0), ObjectSuite()


def softmax(x, axis):
    powers = np.exp(x - x.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def check(shape, axis, steps):
    """The sum is a result too, and the product and its activation must stay whole."""
    x, w = (np.float32(random.integers(-2, 3, s)) / 4 for s in ([*shape[:-1], 8], [8, shape[-1]]))
    active = np.maximum(x @ w, 0)
    doubled, type = active + active, tensor_type(active)
    text = f"""(%x: {tensor_type(x)}, %w: {tensor_type(w)}) -> ({type}, {type}, {type}) {{
      %0 = "onnx.MatMul"(%x, %w) : ({tensor_type(x)}, {tensor_type(w)}) -> {type}
      %1 = "onnx.Relu"(%0) : ({type}) -> {type}
      %2 = "onnx.Add"(%1, %1) : ({type}, {type}) -> {type}
      %3 = "onnx.Softmax"(%2) {{axis = {axis} : si64}} : ({type}) -> {type}
      return %1, %2, %3 : {type}, {type}, {type}
    }}"""
    suite.function(text).gives([x, w], [active, doubled, softmax(doubled, axis)])
    graph = lower("func.func @f" + text, "codegen-input,codegen-prepare,codegen-graph")
    assert re.findall(r"scf\.for .* step %c(\d+)", graph) == steps, graph
    if steps:
        before, inside = graph.split("scf.for", 1)
        assert "math.exp" in inside and "math.exp" not in before, graph
        assert "arith.mulf" in before and "%arg1" not in inside.replace("%arg1 =", ""), graph
        assert not re.search(r"tensor\.empty\(\) : " + re.escape(type), inside), graph


check([512, 1024], -1, ["4"])
check([3, 150, 600], -1, ["1", "6"])
check([9, 30000], -1, ["1"])
# Small enough for the cache, a count of rows with no divisor, and sums of columns.
check([64, 1024], -1, [])
check([4099, 64], -1, [])
check([512, 1024], 0, [])
suite.run()
