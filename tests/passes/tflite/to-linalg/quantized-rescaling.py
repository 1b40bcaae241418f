# RUN: %python %s
"""The merged forms of the fixed-point multiplication give what the kernels' two roundings do."""

import numpy as np

from operator_suite import Input
from quantized_suite import Quantization, Quantized, QuantizedSuite, round_away

rng = np.random.default_rng(0)
LOW, HIGH = -2**31, 2**31 - 1
UNIT = Quantization(np.int8, 1.0)
BYTES = np.arange(-128, 128)


class CountingSuite(QuantizedSuite):
    def build(self, text):
        assert text.count("arith.mulsi_extended") > 20, "the short formula is not in use"
        assert text.count("arith.constant 32 : i64") > 4, "the long formula is not in use"
        return super().build(text)


def multiply(x, factor, half_goes_up=False):
    """In the kernels' steps, on Python's integers."""
    fraction, exponent = np.frexp(float(factor))
    significand, exponent = int(round_away(fraction * 2**31)), int(exponent)
    if significand == 2**31:
        significand, exponent = 2**30, exponent + 1
    if exponent < -31:
        return 0
    x = min(max(int(x) << max(exponent, 0), LOW), HIGH)
    high, count = (x * significand + 2**30) >> 31, max(-exponent, 0)
    whole, rest = divmod(high, 2**count)
    return whole + (2 * rest > 2**count or (2 * rest == 2**count and (high >= 0 or half_goes_up)))


multiply_all = np.vectorize(multiply, [np.int64])


def check_channels(factors, bias, result, relu=False):
    """Each channel sees 256 totals in a row, around its bias. The last 7 round away from zero."""
    count = len(factors)
    assert count % 8 == 7
    w = Quantization(np.int8, factors, axis=3).of_steps(np.ones((1, 1, 1, count)))
    x = UNIT.of_steps(np.broadcast_to(BYTES[:, None], (1, 1, 256, count)))
    steps = multiply_all(x.steps + bias, w.type.scale, np.arange(count) < count - 7)
    suite.quantized(
        "depthwise_conv_2d", [x, w, Input(np.int32(bias), "constant")],
        result.of_steps(steps, 0 if relu else -np.inf), forms=["static"], stride_h=1, stride_w=1,
        padding="VALID", fused_activation_function="RELU" if relu else "NONE",
    )


suite = CountingSuite()
for count, bits in (7, 28), (7, 30), (15, 28), (15, 30), (39, 28), (39, 30):
    for significands in rng.uniform(0.5, 1, count), rng.choice([0.5, 0.75, 1 - 2**-24], count):
        factors = np.float32(significands * 2.0 ** rng.integers(-33, 4, count))
        # The totals lie around a half, where the two roundings matter.
        halves = rng.integers(-100, 100, count) + 0.5
        halves = np.where(abs(halves / factors) < 2**bits, halves, np.sign(halves) / 2)
        bias = np.clip(halves / factors, -2**bits, 2**bits).astype(np.int64)
        result = Quantization(np.int8, 1.0, int(rng.integers(-20, 20)))
        check_channels(factors, bias, result, relu=rng.random() < 0.25)

# Totals and shifts that just fit 32 bits, and some that do not.
for factor, reach in [
    (2**-24, 2**31 - 2**14 - 1), (2**-24, 2**31 - 1), (0.75, 2**30), (2**17, 0), (2**13, 0),
    (2**-22 - 2**-46, 2**29 - 2**14 - 1), (2**-22, 2**29), (2**-30 - 2**-54, 2**29 - 2**14 - 1),
    (2**-31 - 2**-55, 2**29 - 2**14 - 1), (2**-31, 2**30),
]:
    check_channels(np.float32([factor] * 7), np.resize([reach, -reach], 7), UNIT)

for _ in range(8):
    p, q, r = (
        Quantization(np.int8, scale, int(rng.choice([-128, 127, rng.integers(-128, 128)])))
        for scale in 2.0 ** (rng.integers(-6, 0, 3) + rng.random(3) * rng.integers(2))
    )
    x, y = Quantized(np.int8(BYTES[:, None]), p), Quantized(np.int8(BYTES[::3]), q)
    coarse = 2 * float(max(p.scale, q.scale))
    first, second = (multiply_all(z.steps << 20, float(z.type.scale) / coarse) for z in (x, y))
    for name, total in ("add", first + second), ("sub", first - second):
        steps = multiply_all(total, coarse / 2**20 / float(r.scale))
        suite.quantized(name, [x, y], r.of_steps(steps), forms=["static"])
    steps = multiply_all(x.steps * y.steps, p.scale * q.scale / r.scale)
    suite.quantized("mul", [x, y], r.of_steps(steps), forms=["static"])
    steps = np.where(x.steps < 0, multiply_all(x.steps, p.scale * np.float32(-0.375) / r.scale),
                     multiply_all(x.steps, p.scale / r.scale))
    suite.quantized("leaky_relu", [x], r.of_steps(steps), forms=["static"], alpha=-0.375)

# Floats round away from zero at a half, and not just before it.
halves = np.float32(np.arange(-600, 600) / 2)
x = np.concatenate([halves, np.nextafter(halves, halves - 1), np.nextafter(halves, halves + 1)])
x = np.append(x, np.float32([np.inf, -np.inf, 3e38, -2**31, 65534.5, -65534.5, np.nan]))
for dtype in np.int8, np.uint8, np.int16:
    for zero in np.iinfo(dtype).min, np.iinfo(dtype).max, 1:
        y = Quantization(dtype, 1.0, zero).of_steps(np.nan_to_num(round_away(x)))
        suite.quantized("quantize", [x], y, forms=["static"])
suite.run()
