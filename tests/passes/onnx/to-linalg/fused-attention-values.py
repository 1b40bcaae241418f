# RUN: %python %s
"""The attention operators of com.microsoft."""

import numpy as np

from onnx_suite import Input, OnnxSuite

suite = OnnxSuite()
random = np.random.default_rng(3)


def floats(*shape):
    return np.float32(random.uniform(-1, 1, shape))


def check(operator, inputs, outputs, **attributes):
    suite.check(f"com.microsoft.{operator}", inputs, outputs, ("static", "dynamic"), **attributes)


def split(x):
    return x.reshape(*x.shape[:2], -1, 4).transpose(0, 2, 1, 3)


def join(x):
    return x.transpose(0, 2, 1, 3).reshape(len(x), x.shape[2], -1)


def attend(query, key, value, visible=True, bias=0, sink=0):
    weights = np.exp(query @ key.swapaxes(2, 3) / 2 + bias) * visible
    return np.float32(join(weights / (weights.sum(-1, keepdims=True) + sink) @ value))


x, w, bias, past = floats(2, 3, 8), floats(8, 24), floats(24), floats(2, 2, 2, 2, 4)
query, *fresh = map(split, np.split(x @ w + bias, 3, 2))
present = np.concatenate([past, fresh], 3)
causal = np.tri(3, 5, 2, bool)
tokens = np.int32([[0, 1, 1, 1, 1], [1, 1, 1, 0, 0]])
y = attend(query, *present, causal & (tokens[:, None, None] > 0))
for mask in tokens, np.int32([5, 3, 1, 0]), tokens[:, None].repeat(3, 1):
    check("Attention", [x, w, bias, mask, past], [y, present], num_heads=2, unidirectional=1)

stored, weights = np.uint8(x * 100 + 128), np.int8(w * 100)
step = np.float32(0.01)
y = attend(*map(split, np.split((stored - 128.0) @ weights * step * step + bias, 3, 2)))
check("QAttention", [stored, weights, bias, step, step, None, np.uint8(128)], y, num_heads=2)

inputs, extra = np.split(x @ w, 3, 2), floats(1, 2, 3, 5)
y = attend(query, *present, np.arange(5) < np.reshape([4, 5], (2, 1, 1, 1)), extra)
inputs += [bias, np.int32([4, 5]), extra, *past]
check("MultiHeadAttention", inputs, [y, *present], num_heads=2)

cosines, sines = floats(8, 2), floats(8, 2)


def rotate(x, positions):
    turns = (cosines + 1j * sines)[positions][:, None]
    turned = (x[..., :2] + 1j * x[..., 2:]) * turns
    return np.float32(np.concatenate([turned.real, turned.imag], -1))


y = join(rotate(split(x), [[2, 3, 4]]))
check("RotaryEmbedding", [x, np.int64([2]), cosines, sines], y)
positions = np.int64([[7, 0, 1], [3, 3, 2]])
check("RotaryEmbedding", [query, positions, cosines, sines], rotate(query, positions))

# A first prompt, and then one token for sequences of two lengths in a cache with room to spare.
options = dict(num_heads=2, kv_num_heads=1, do_rotary=1, local_window_size=2)
for steps, room, starts in (3, 0, [0, 0]), (1, 6, [4, 2]):
    packed, past, sinks = floats(2, steps, 16), floats(2, 2, 1, room, 4), floats(2)
    positions = np.add.outer(starts, range(steps))
    query, key, value = np.split(split(packed), [2, 3], 1)
    fresh = np.stack([rotate(key, positions), value])
    cache = np.zeros((2, 2, 1, max(room, steps), 4), np.float32)
    for i, start in enumerate(starts):
        cache[:, i, :, : start + steps] = np.concatenate([past[:, i, :, :start], fresh[:, i]], 2)
    age = positions[:, None, :, None] - np.arange(cache.shape[3])
    sink = np.exp(sinks)[:, None, None]
    y = attend(rotate(query, positions), *cache, (age >= 0) & (age < 2), sink=sink)
    lengths = [np.int32(positions[:, -1]), np.int32(positions.max() + 1)]
    inputs = [packed, None, None, *past, *lengths, cosines, sines, None, None, sinks]
    check("GroupQueryAttention", inputs, [y, *cache], **options)

given = [None if x is None else Input(np.asarray(x), "dynamic") for x in inputs]
function = suite.node("com.microsoft.GroupQueryAttention", given, [y], **options)
for lasts, total, message in ([4, 2], 8, "total length"), ([5, 2], 5, "range"):
    lengths = np.int32(lasts), np.int32(total)
    function.aborts([packed, *past, *lengths, cosines, sines, sinks], message)
suite.run()
