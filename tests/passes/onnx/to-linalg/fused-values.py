# RUN: %python %s
"""The fused operators that onnxruntime's optimizer writes, apart from attention."""

import math

import numpy as np

from onnx_suite import UNKNOWN, OnnxSuite

suite = OnnxSuite()
random = np.random.default_rng(1)


def floats(*shape):
    return random.standard_normal(shape).astype(np.float32)


def check(operator, inputs, outputs, **attributes):
    suite.check(f"com.microsoft.{operator}", inputs, outputs, ("static", "dynamic"), **attributes)


def layer_norm(x, scale, offset):
    return (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True) * scale + offset


x, w, bias, z = floats(2, 3, 4), floats(5, 3, 1), floats(5), floats(2, 5, 4)
y = np.clip(w[..., 0] @ x + bias[:, None] + z, -0.5, 1)
check("FusedConv", [x, w, bias, z], y, activation="Clip", activation_params=[-0.5, 1.0])

x, w = floats(2, 3), floats(5, 3)
y = x @ w.T + bias
leaky = dict(activation="LeakyRelu", activation_alpha=0.25)
check("FusedGemm", [x, w, bias], np.where(y < 0, y / 4, y), transB=1, **leaky)

x, w = floats(4, 2, 3), floats(2, 5, 4)
y = np.einsum("kbm,bnk->bmn", x, w) / 2
check("FusedMatMul", [x, w], y, transBatchA=1, transA=1, transB=1, alpha=0.5)

x = floats(2, 5)
y = x + bias
check("BiasGelu", [x, bias], y * (1 + np.float32(np.vectorize(math.erf)(y / 2**0.5))) / 2)
check("FastGelu", [x], x * (1 + np.tanh((2 / math.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2)
check("QuickGelu", [x], x / (1 + np.exp(-1.702 * x)))

x, skip, scale, offset = floats(2, 3, 5), floats(3, 5), floats(5), floats(5)
y = layer_norm(x + skip + bias, scale, offset)
check("SkipLayerNormalization", [x, skip, scale, offset, bias], y)


def rms_norm(x):
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + 0.5) * scale


suite.check("SimplifiedLayerNormalization", [x, scale], rms_norm(x), epsilon=0.5)
suite.function(
    f"""(%x: tensor<?x?x5xf32>, %skip: tensor<3x5xf32>, %scale: tensor<5xf32>)
    -> (tensor<?x?x5xf32>, tensor<?x?x5xf32>) {{
  %y:4 = "onnx.Custom"(%x, %skip, %scale) {{domain_name = "com.microsoft",
      function_name = "SkipSimplifiedLayerNormalization", epsilon = 0.5 : f32}}
      : (tensor<?x?x5xf32>, tensor<3x5xf32>, tensor<5xf32>)
      -> (tensor<?x?x5xf32>, none, {UNKNOWN}, tensor<?x?x5xf32>)
  return %y#0, %y#3 : tensor<?x?x5xf32>, tensor<?x?x5xf32>
}}"""
).gives([x, skip, scale], [rms_norm(x + skip), x + skip])

ids, kinds = np.int32([[3, 0, 6], [1, 1, 2]]), np.int32([[0, 0, 1], [0, 1, 1]])
mask, counts = np.int32([[1, 1, 0], [1, 1, 1]]), np.int32([2, 3])
tables = [floats(7, 5), floats(4, 5), floats(2, 5), scale, offset]


def embed(words, positions, segments, scale, offset):
    return [layer_norm(words[ids] + positions[:3] + segments[kinds], scale, offset), counts]


check("EmbedLayerNormalization", [ids, kinds, *tables, mask], embed(*tables))
stored = [random.integers(0, 256, table.shape, np.uint8) for table in tables]
scales, zeros = np.float32([1, 2, 3, 4, 5]) / 256, np.uint8([100, 110, 120, 130, 140])
reals = [(np.float32(q) - zero) * step for q, step, zero in zip(stored, scales, zeros)]
check("QEmbedLayerNormalization", [ids, kinds, *stored, mask, *scales, *zeros], embed(*reals))
suite.run()
