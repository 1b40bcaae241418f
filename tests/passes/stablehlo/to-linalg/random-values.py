# RUN: %python %s
"""rng_bit_generator gives XLA's bits, and rng the right distributions."""

import math

import numpy as np

from mlir_text import tensor_type
from operator_suite import Input, constant, runtime
from random_reference import Philox, threefry
from stablehlo_suite import StablehloSuite
from value_suite import lower

suite = StablehloSuite()
KEY, COUNTER = 2**63 + 11, 2**64 - 2


def philox_bits(state, shape, dtype):
    start = Philox(KEY, COUNTER + (int(state[2 % len(state)]) << 64))
    end = start.skip(math.ceil(math.prod(shape) / (2 if np.dtype(dtype).itemsize == 8 else 4)))
    after = [KEY, end.counter % 2**64, end.counter >> 64][:len(state)]
    return [np.uint64(after), start.bits(shape, dtype)]


def threefry_bits(state, shape, dtype):
    size, sizes = np.dtype(dtype).itemsize, list(shape) or [1]
    axis = next((i for i, n in enumerate(sizes) if n % 2 == 0), np.argmax(sizes))
    groups = [(n + 1) // 2 if i == axis and size < 8 else n for i, n in enumerate(sizes)]
    count = math.prod(groups)
    words = np.uint32([threefry(KEY, COUNTER + i) for i in range(count)]).reshape(*groups, 2)
    if size < 8:
        groups[axis] *= 2
        words = np.moveaxis(words, -1, axis + 1).reshape(groups)
        words = words.take(range(sizes[axis]), axis).astype(f"u{size}")
    return [np.uint64([KEY, (COUNTER + count) % 2**64]), words.view(dtype).reshape(shape)]


def named(algorithm):
    return f"#stablehlo<rng_algorithm {algorithm}>"


def check(algorithm, state, outputs):
    suite.check("rng_bit_generator", [state], outputs, ["static"], rng_algorithm=named(algorithm))


# These two are XLA's own results.
check("THREE_FRY", np.uint64([1, 2]),
      [np.uint64([1, 4]), np.uint32([[43444564, 2150618427, 3979645651]])])
check("DEFAULT", np.uint64([1, 2]),
      [np.uint64([1, 3]), np.uint32([2100602697, 2847456232, 2074354647])])

for algorithm, state, reference in (
    ("PHILOX", np.uint64([KEY, COUNTER, 7]), philox_bits),
    ("DEFAULT", np.uint64([KEY, COUNTER]), philox_bits),
    ("THREE_FRY", np.uint64([KEY, COUNTER]), threefry_bits),
):
    for shape, dtype in ([], np.uint32), ([3, 5], np.uint8), ([3, 4, 6], np.int16), \
            ([0, 2], np.uint32), ([3, 3], np.uint64), ([2], np.float32):
        check(algorithm, state, reference(state, shape, dtype))
    dynamic = suite.one_op(
        "stablehlo.custom_call", [Input(state, "static"), runtime([0, 0, 0])],
        '{call_target_name = "stablehlo.dynamic_rng_bit_generator", api_version = 2 : i32, '
        f"rng_algorithm = {named(algorithm)}}}", [tensor_type(state), "tensor<?x?x?xui32>"])
    for shape in [1, 1, 1], [3, 5, 5], [3, 1, 2], [4, 6, 1], [3, 0, 3], [7, 3, 1]:
        dynamic.gives([state, np.int64(shape)], reference(state, shape, np.uint32))
suite.run()

COUNT = 20000


def make_rng(distribution, dtype):
    bound, result = runtime(0, dtype), np.empty(COUNT, dtype)
    function = suite.node("rng", [bound, bound, constant([COUNT])], [result],
                          rng_distribution=f"#stablehlo<rng_distribution {distribution}>")
    texts.append(function.text)
    return lambda a, b: np.float64(module.call(function.name, dtype(a), dtype(b))[0])


def assert_near(actual, expected, tolerance):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


texts = []
single, half, small = (make_rng("UNIFORM", dtype) for dtype in (np.float32, np.float16, np.int8))
normal = make_rng("NORMAL", np.float64)
module = suite.build(lower("".join(texts)))
for draw, low, high in (single, 2, 5), (single, -3e38, 3e38), (half, -1, 1), (small, -100, 100):
    x = draw(low, high)
    assert low <= x.min() and x.max() < high
    assert_near(np.histogram(x, 10, (low, high))[0] / COUNT, 0.1, 0.01)
first, second = (normal(1, 2) - 1) / 2, normal(0, 1)
assert_near([first.mean(), first.std(), (abs(first) < 1).mean()], [0, 1, 0.683], 0.025)
assert_near(np.corrcoef(first, second)[0, 1], 0, 0.04)
