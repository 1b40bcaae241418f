# RUN: %python %s
"""Conversions, fixed-point elementwise ops, and the ops that go through floats."""

import math

import numpy as np

from quantized_suite import Quantization, Quantized, QuantizedSuite, rescale, round_away
from tflite_suite import constant

rng = np.random.default_rng(0)
suite = QuantizedSuite()
STATIC = ["static"]
SIGNED = Quantization(np.int8, 0.031, -9)
# Two operands and a result.
TYPES = [
    (SIGNED, Quantization(np.int8, 0.017, 40), Quantization(np.int8, 0.043, 5)),
    tuple(Quantization(np.uint8, s, z) for s, z in ((0.029, 140), (0.011, 3), (0.023, 201))),
    tuple(Quantization(np.int16, s) for s in (1.3e-4, 0.7e-4, 1.9e-4)),
]

for p, q, r in TYPES:
    x, y = p.random(rng, 4, 50), q.random(rng, 50)
    s, t, u = p.scale, q.scale, r.scale
    reals = rng.normal(0, 3, (4, 7)).astype(np.float32)
    suite.quantized("quantize", [reals], p.of_reals(reals))
    suite.quantized("dequantize", [x], x.reals)
    for _, _, other in TYPES:
        steps = rescale(x.steps, float(s) / float(other.scale))
        suite.quantized("quantize", [x], other.of_steps(steps), forms=STATIC)

    common = 2.0 * float(max(s, t))
    bits = 15 if p.dtype == np.int16 else 20
    left, right = (rescale(z.steps << bits, float(z.type.scale) / common) for z in (x, y))
    back = common / 2**bits / float(u)
    suite.quantized("add", [x, y], r.of_steps(rescale(left + right, back)))
    suite.quantized("sub", [x, y], r.of_steps(rescale(left - right, back), -1, 1),
                    fused_activation_function="RELU_N1_TO_1", forms=STATIC)
    suite.quantized("mul", [x, y], r.of_steps(rescale(x.steps * y.steps, s * t / u), 0),
                    fused_activation_function="RELU", forms=STATIC)
    squares = r.of_reals((x.reals - y.reals) ** 2)
    if p.dtype != np.int16:
        left, right = (rescale(z.steps << 7, float(z.type.scale) / common) for z in (x, y))
        squares = r.of_steps(rescale((left - right) ** 2, (common / 2**7) ** 2 / float(u)))
    suite.quantized("squared_difference", [x, y], squares, forms=STATIC)

    same = rescale(x.steps, s / u)
    for name, bounds in {"relu": [0], "relu6": [0, 6], "relu_0_to_1": [0, 1],
                         "relu_n1_to_1": [-1, 1]}.items():
        suite.quantized(name, [x], r.of_steps(same, *bounds), forms=STATIC)
    for alpha in (0.25, -1.5):
        leaked = np.where(x.steps >= 0, same, rescale(x.steps, s * np.float32(alpha) / u))
        suite.quantized("leaky_relu", [x], r.of_steps(leaked), alpha=alpha, forms=STATIC)
    leaked = np.where(x.steps >= 0, same, rescale(x.steps * y.steps, s * t / u))
    suite.quantized("prelu", [x, y], r.of_steps(leaked), forms=STATIC)

    suite.quantized("abs", [x], r.of_steps(rescale(abs(x.steps), s / u)), forms=STATIC)
    total = r.of_reals(x.reals.sum(0))
    if p.dtype != np.int16:
        offset = np.float32(-p.zero) * (s / u) * np.float32(4)
        total = r.of_steps(round_away(np.float32(x.stored.sum(0)) * (s / u) + offset))
    suite.quantized("sum", [x, constant([0])], total)
    mean = rescale(x.steps.sum(0, keepdims=True), float(s) / float(u) / 4)
    suite.quantized("mean", [x, constant([0])], r.of_steps(mean), keep_dims=True, forms=STATIC)
    suite.quantized("mean", [x, constant([0])], r.of_reals(x.reals.mean(0)), forms=["dynamic"])
    suite.quantized("tanh", [x], r.of_reals(np.tanh(x.reals)))

# A count that is no power of two, and a sum that 32 bits do not hold.
x = Quantized(np.int8([[10, 20, 31], [-128, -128, -128]]), SIGNED)
suite.quantized("mean", [x, constant([-1])], x.holding([20, -128]))
x = Quantized(np.full(70000, 32767, np.int16), Quantization(np.int16, 1.0))
suite.quantized("mean", [x, constant([0])], Quantization(np.int16, 256.0).of_reals(32767),
                forms=STATIC)

# Over whole images, the zero point is scaled and rounded apart from the sum.
p, _, r = TYPES[0]
x = p.random(rng, 2, 3, 2, 20)
sums = x.stored.sum((1, 2), keepdims=True)
mean = rescale(sums, p.scale / (np.float32(6) * r.scale), half_goes_up=np.arange(20) < 16)
suite.quantized("mean", [x, constant([1, 2])],
                r.of_steps(mean - round_away(p.zero * p.scale / r.scale)), keep_dims=True,
                forms=STATIC)

# Halves go away from zero, and what is out of range saturates.
unit = Quantization(np.int8, 1.0, 3)
reals = np.float32([0.5, -0.5, 2.5, 1e30, -np.inf, np.nan])
suite.quantized("quantize", [reals], Quantized(np.int8([4, 2, 6, 127, -128, 3]), unit))
x = Quantized(np.int8([2, 3, 4]), unit)
suite.quantized("quantize", [x], Quantized(np.int8([-128, 0, 127]), Quantization(np.int8, 1e-20)))
suite.quantized("quantize", [x], Quantized(np.int8([0, 0, 0]), Quantization(np.int8, 1e20)))

for axis in (0, 1):
    each = Quantization(np.int8, [0.01, 0.05, 0.2], 2, axis)
    reals = rng.normal(0, 3, (3, 3)).astype(np.float32)
    suite.quantized("quantize", [reals], each.of_reals(reals))
    suite.quantized("dequantize", [each.of_reals(reals)], each.of_reals(reals).reals)

for low, high, bits, narrow in ((-1.0, 2.1, 8, False), (0.2, 3.0, 4, True)):
    reals = rng.normal(1, 1.5, 40).astype(np.float32)
    step = (high - low) / (2**bits - 1 - narrow)
    first = min(round(low / step), 0)
    steps = np.clip(round_away(reals / step), first, first + 2**bits - 1 - narrow)
    suite.check("fake_quant", [reals], np.float32(steps * step), min=low, max=high,
                num_bits=bits, narrow_range=narrow)

# hard_swish, where its fixed point rounds as the real function does, and in 16 bits.
for p, r in ((Quantization(np.int8, 0.5, 1), Quantization(np.int8, 1 / 48, -100)),
             (Quantization(np.uint8, 1 / 128, 128), Quantization(np.uint8, 1 / 192, 64)),
             (TYPES[2][0], TYPES[2][2])):
    x = p.of_reals([-4, -3, -1, -0.5, 0, 0.5, 1, 3, 4] if p.dtype != np.uint8 else [-1, 0, 0.5])
    suite.quantized("hard_swish", [x], r.of_reals(x.reals * np.clip(x.reals + 3, 0, 6) / 6))

p, q, r = TYPES[0]
x, y = p.random(rng, 5, 8), q.random(rng, 8)
positive = Quantization(np.int8, 0.02, -128).of_reals(rng.uniform(0.1, 5, 8))
fine = Quantization(np.int8, 1 / 256, -128)
exponentials = np.exp(x.reals)
shares = exponentials / exponentials.sum(-1, keepdims=True)
erf = np.vectorize(math.erf)
for name, inputs, result in [
    ("cos", [x], r.of_reals(np.cos(x.reals))),
    ("div", [x, positive], r.of_reals(x.reals / positive.reals)),
    ("elu", [x], r.of_reals(np.where(x.reals > 0, x.reals, exponentials - 1))),
    ("exp", [x], r.of_reals(exponentials)),
    ("gelu", [x], r.of_reals(x.reals * (1 + erf(x.reals / 2**0.5)) / 2)),
    ("l2_normalization", [y], r.of_reals(y.reals / np.linalg.norm(y.reals))),
    ("log", [positive], r.of_reals(np.log(positive.reals))),
    ("log_softmax", [x], r.of_reals(np.log(shares))),
    ("logistic", [x], fine.of_reals(exponentials / (1 + exponentials))),
    ("neg", [x], r.of_reals(-x.reals)),
    ("reduce_prod", [x, constant([0])], r.of_reals(x.reals.prod(0))),
    ("rsqrt", [positive], r.of_reals(positive.reals**-0.5)),
    ("sin", [x], r.of_reals(np.sin(x.reals))),
    ("sqrt", [positive], r.of_reals(positive.reals**0.5)),
]:
    suite.quantized(name, inputs, result, forms=STATIC)
suite.quantized("softmax", [x], fine.of_reals(shares), beta=1.0)

# So many bytes are looked up in a table.
for p in (Quantization(np.int8, 0.03, -9), Quantization(np.uint8, 0.03, 100)):
    x = Quantized((np.arange(768).reshape(3, 256) * 7).astype(p.dtype), p)
    suite.quantized("tanh", [x], Quantization(p.dtype, 1 / 64, p.zero).of_reals(np.tanh(x.reals)))

# The same integer is another number under another scale.
x = Quantization(np.int8, 0.5, 1).of_reals([-1, 0, 1, 2, 3])
y = Quantization(np.int8, 0.25, -1).of_reals([1])
for name in ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"):
    suite.quantized(name, [x, y], getattr(np, name)(x.reals, y.reals), forms=STATIC)

# For 8 bits, the kernels compare whole 256ths.
x = Quantization(np.int8, 1 / 1024).of_steps(np.array([1, 3, 4, 7]))
suite.quantized("equal", [x, x.holding([4])], np.array([False, True, True, False]))

# A uint8 concatenation multiplies by a quotient in f32, which rounds some halves another way.
x = Quantization(np.uint8, 0.3, 7).of_steps(np.arange(249))
r = Quantization(np.uint8, 0.6)
factor = x.type.scale * (np.float32(1) / r.scale)
steps = round_away(np.float32(x.stored) * factor + np.float32(-7) * factor)
assert (r.of_steps(steps).stored != r.of_reals(x.reals).stored).any()
suite.quantized("concatenation", [x, r.of_steps(np.array([9]))], r.of_steps(np.append(steps, 9)),
                axis=0)

suite.run()
