# RUN: %python %s
"""Attention, LinearAttention and RotaryEmbedding, against numpy."""

import numpy as np

from onnx_suite import OnnxSuite

suite = OnnxSuite()
random = np.random.default_rng(0)
FORMS = ("static", "dynamic")
q, k, v = (random.normal(size=shape).astype(np.float32)
           for shape in ((2, 4, 3, 6), (2, 2, 5, 6), (2, 2, 5, 2)))
ahead = np.arange(5) - np.arange(3)[:, None]


def attend(visible=True, bias=0, scale=6**-0.5, cap=None):
    """The result, and the four stages of the scores."""
    scores = q @ k.repeat(2, 1).swapaxes(2, 3) * scale
    capped = cap * np.tanh(scores / cap) if cap else scores
    biased = np.where(visible, capped + bias, -np.inf)
    weights = np.exp(biased) / np.exp(biased).sum(3, keepdims=True).clip(1e-30)
    return weights @ v.repeat(2, 1), (scores, capped, biased, weights)


def join(x):
    return x.swapaxes(1, 2).reshape(2, x.shape[2], -1)


def check(inputs, outputs, opset=25, **attributes):
    suite.check("Attention", inputs, outputs, FORMS, opset=opset, **attributes)


check([q, k, v], attend()[0])
check(list(map(join, (q, k, v))), join(attend(ahead <= 0, scale=0.5)[0]), q_num_heads=4,
      kv_num_heads=2, is_causal=1, scale=0.5, softmax_precision=11)
check([q, k, v], attend((ahead >= -1) & (ahead <= 2))[0], left_window_size=1, right_window_size=2)

bias = random.normal(size=(4, 3, 5)).astype(np.float32)
result, stages = attend(ahead <= 2, bias, cap=2)
for mode, stage in enumerate(stages):
    check([q, k[:, :, 2:], v[:, :, 2:], bias, k[:, :, :2], v[:, :, :2]], [result, k, v, stage],
          is_causal=1, softcap=2.0, qk_matmul_output_mode=mode)

# The second query sees nothing. A short mask is padded from opset 24, and broadcast before.
mask = np.bool_([[1], [0], [1]])
check([q, k, v, mask], attend(mask)[0], opset=23)
check([q, k, v, mask], attend(mask & (np.arange(5) == 0))[0])
lengths = np.int64([4, 2]).reshape(2, 1, 1, 1)
check([q, k, v, None, None, None, lengths.ravel()], attend(ahead <= lengths - 3)[0], is_causal=1)
check([q, k, v, None, None, None, lengths.ravel()], attend(np.arange(5) < lengths)[0])

keys, values = k[:, :, :3] / 4, v[:, :, :3]
decay, rates = -abs(keys[::-1]), random.random((2, 2, 3, 1), np.float32)
for rule in ("linear", "gated", "delta", "gated_delta"):
    gated, delta = "gated" in rule, "delta" in rule
    memory = past = random.random((2, 2, 6, 2), np.float32) * delta
    rows = []
    for t in np.arange(3)[:, None]:
        memory = memory * np.exp(decay[:, :, t].swapaxes(2, 3) * gated)
        update = values[:, :, t]
        if delta:
            update = rates[:, :, t] * (update - keys[:, :, t] @ memory)
        memory = memory + keys[:, :, t].swapaxes(2, 3) @ update
        rows.append(q[:, :, t] @ memory.repeat(2, 1) * 6**-0.5)
    optional = [past if delta else None, join(decay) if gated else None,
                join(rates) if delta else None]
    suite.check("LinearAttention", [*map(join, (q, keys, values)), *optional],
                [join(np.concatenate(rows, 2)), memory], FORMS, update_rule=rule, q_num_heads=4,
                kv_num_heads=2)

angles = random.normal(size=(7, 2)).astype(np.float32)
ids = np.int64([[6, 0, 2], [1, 1, 5]])
for interleaved, first, second in ((0, [0, 1], [2, 3]), (1, [0, 2], [1, 3])):
    turned = (q[..., first] + 1j * q[..., second]) * np.exp(1j * angles[ids][:, None])
    expected = q.copy()
    expected[..., first], expected[..., second] = turned.real, turned.imag
    suite.check("RotaryEmbedding", [q, np.cos(angles), np.sin(angles), ids], expected, FORMS,
                interleaved=interleaved, rotary_embedding_dim=4)
    suite.check("RotaryEmbedding", [join(q[..., :4]), np.cos(angles[ids]), np.sin(angles[ids])],
                join(expected[..., :4]), FORMS, interleaved=interleaved, num_heads=4)

heads = np.float32(np.random.default_rng(0).uniform(-1, 1, (1, 2, 3, 4)))
powers = np.exp(-heads @ heads.swapaxes(2, 3) / 2)
suite.function("""(%x: tensor<1x2x?x4xf32>) -> tensor<?x?x?x?xf32> {
  %y = "onnx.Custom"(%x, %x, %x) ({
  ^bb0(%p: tensor<*xf32>):
    %0 = "onnx.Sqrt"(%p) : (tensor<*xf32>) -> tensor<*xf32>
    "onnx.Yield"(%0) : (tensor<*xf32>) -> ()
  }, {
  ^bb0(%s: tensor<*xf32>):
    %0 = "onnx.Neg"(%s) : (tensor<*xf32>) -> tensor<*xf32>
    "onnx.Yield"(%0) : (tensor<*xf32>) -> ()
  }) {domain_name = "ai.onnx.preview", function_name = "FlexAttention",
      onnx.region_names = ["prob_mod", "score_mod"]}
      : (tensor<1x2x?x4xf32>, tensor<1x2x?x4xf32>, tensor<1x2x?x4xf32>) -> tensor<?x?x?x?xf32>
  return %y : tensor<?x?x?x?xf32>
}""").gives(heads, np.sqrt(powers / powers.sum(3, keepdims=True)) @ heads)
suite.run()
