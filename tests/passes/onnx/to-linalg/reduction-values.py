# RUN: %python %s
"""Every reduction on every kind of element, against numpy."""

import numpy as np

from onnx_suite import UNKNOWN, OnnxSuite, constant, runtime

np.seterr(all="ignore")
suite = OnnxSuite()
random = np.random.default_rng(1)
nan, inf = np.nan, np.inf

REFERENCES = {
    "Sum": np.sum,
    "Prod": np.prod,
    "Max": lambda x, **how: np.max(x, initial=-inf, **how),
    "Min": lambda x, **how: np.min(x, initial=inf, **how),
    "Mean": lambda x, **how: np.sum(x, **how) / np.sum(np.ones_like(x), **how),
    "L1": lambda x, **how: np.sum(abs(x), **how),
    "L2": lambda x, **how: np.sqrt(np.sum(x * x, **how)),
    "SumSquare": lambda x, **how: np.sum(x * x, **how),
    "LogSum": lambda x, **how: np.log(np.sum(x, **how)),
    "LogSumExp": lambda x, **how: np.logaddexp.reduce(x, **how),
}


def check(name, x, axis=-1, expected=None, forms=("static",), given=constant):
    if expected is None:
        expected = REFERENCES[name](x.astype(np.float64), axis=axis)
    expected = np.array(expected).astype(x.dtype)
    suite.check(f"Reduce{name}", [x, given([axis])], expected, forms, keepdims=0)


for name in REFERENCES:
    mixed = random.uniform(-1, 3, (2, 3, 4)).astype(np.float32)
    check(name, mixed, 1, forms=("static", "dynamic", "constant"))
    check(name, mixed, -3, forms=("dynamic",), given=runtime)
    for dtype in (np.float16, np.float64):
        check(name, mixed.astype(dtype))
    check(name, np.array([[1, 2, 4], [7, -2, 3]], np.int32))
    check(name, np.array([[nan, 1, 2], [1, nan, 2], [1, 2, nan]], np.float32))
    for axis in (0, 1):
        check(name, np.zeros((2, 0), np.float32), axis, forms=("static", "dynamic"))
    scalar = np.float32(2.5)
    suite.check(f"Reduce{name}", [scalar], np.float32(REFERENCES[name](scalar)), ("static",))
    unreduced = REFERENCES[name](mixed[..., None], axis=-1)
    suite.check(f"Reduce{name}", [mixed], unreduced, ("static",), noop_with_empty_axes=1)

# The identity and the comparison fit the type.
for dtype in (np.int8, np.int64, np.uint8, np.uint32, np.uint64):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    x = np.array([[low, low], [high, high], [low + 1, high - 1]], dtype)
    for name, reference, identity in (("Max", np.max, low), ("Min", np.min, high)):
        check(name, x, expected=reference(x, axis=-1), forms=("static", "constant"))
        check(name, x[:1, :0], expected=np.array([identity], dtype))
        suite.check(f"Arg{name}", [x], getattr(np, f"arg{name.lower()}")(x, 0)[None], ("static",))
truths = np.array([[False, False], [False, True], [True, True]])
check("Max", truths, expected=truths.any(-1))
check("Min", truths, expected=truths.all(-1))
check("Max", truths[:1, :0], expected=[False])
check("Min", truths[:1, :0], expected=[True])
check("Sum", np.array([2**53, 1, 2**60]), expected=2**53 + 1 + 2**60)
check("L1", np.array([200, 30], np.uint8), expected=230)
check("L2", np.array([30000, 40000], np.int32) * 10, expected=500000)
check("Mean", np.array([[-7, 2], [2**31 - 1] * 2], np.int32), expected=[-2, 2**31 - 1])
check("Mean", np.array([2**32 - 1] * 2, np.uint32), expected=2**32 - 1)
check("Mean", np.zeros(0, np.int32), expected=0, forms=("dynamic",))

# Narrow floats accumulate in f32.
check("Sum", np.ones(4096, np.float16))
check("Mean", np.full(4096, 60000, np.float16))
check("L2", np.array([3000, 4000], np.float16))
suite.function(f"""(%x: tensor<?xf32>) -> {UNKNOWN} {{
  %0 = "onnx.Cast"(%x) {{to = bf16}} : (tensor<?xf32>) -> {UNKNOWN}
  %1 = "onnx.ReduceSum"(%0) : ({UNKNOWN}) -> {UNKNOWN}
  %2 = "onnx.Cast"(%1) {{to = f32}} : ({UNKNOWN}) -> {UNKNOWN}
  return %2 : {UNKNOWN}
}}""").gives(np.ones(1024, np.float32), np.float32([1024]))

extremes = [[1e30, 1e30], [-1e30, -1e30], [1000, 1001], [-inf, -inf], [inf, 0], [-inf, 3]]
check("LogSumExp", np.array(extremes, np.float32), forms=("static", "constant"))

# Ties go to the first or the last, and NaN beats everything.
ties = np.array(
    [[1, 3, 3, 1], [nan, 5, nan, 0], [0, nan, inf, -inf], [-inf] * 4, [inf] * 4], np.float32
)
for name, reference in (("ArgMax", np.argmax), ("ArgMin", np.argmin)):
    suite.check(name, [ties], reference(ties, 1), axis=-1, keepdims=0)
    suite.check(name, [ties], 3 - reference(ties[:, ::-1], 1)[:, None], axis=1, select_last_index=1)
    suite.check(name, [ties.astype(np.float16)], reference(ties, 0)[None], ("static",))

suite.run()
