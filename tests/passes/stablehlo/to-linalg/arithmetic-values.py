# RUN: %python %s
"""Arithmetic, logic and comparisons against numpy, with StableHLO's rules at the edges."""

import operator

import numpy as np

from mlir_text import to_bfloat16
from operator_suite import runtime
from stablehlo_suite import StablehloSuite

np.seterr(all="ignore")
suite = StablehloSuite()
STATIC = ("static",)
x = np.float32([-2.5, -0.0, 0.5, 1.5, 7, np.inf, -np.inf, np.nan])
y = np.float32([2, 3, -0.25, 1.5, np.nan, 2, -np.inf, 1])
z = np.complex64([1 + 2j, -3 + 0.5j, 0, 2 - 1j, 2 + 1j])
w = np.complex64([1 + 3j, 2 - 1j, 1j, 2 - 1j, 2 - 4j])
p, q = np.array([False, False, True, True]), np.array([False, True, False, True])

for name, function in {
    "abs": np.abs, "negate": np.negative, "sign": np.sign, "ceil": np.ceil, "floor": np.floor,
    "round_nearest_even": np.rint, "is_finite": np.isfinite, "real": np.real, "imag": np.imag,
    "round_nearest_afz": lambda v: np.trunc(v + np.copysign(v.dtype.type(0.5), v)),
    "chlo.square": np.square, "chlo.conj": np.conj, "chlo.is_inf": np.isinf,
    "chlo.is_pos_inf": np.isposinf, "chlo.is_neg_inf": np.isneginf,
}.items():
    suite.check(name, [x], function(x))
    suite.check(name, [x.astype(np.float16)], function(x.astype(np.float16)), STATIC)
for name, function in {
    "abs": np.abs, "negate": np.negative, "real": np.real, "imag": np.imag, "chlo.conj": np.conj,
    "chlo.square": np.square, "sign": lambda v: np.where(v == 0, v, v / abs(v)),
}.items():
    suite.check(name, [z], function(z), STATIC)
suite.check("complex", [z.real, z.imag], z)

for name, function in {
    "add": np.add, "subtract": np.subtract, "multiply": np.multiply, "divide": np.divide,
    "maximum": np.maximum, "minimum": np.minimum,
}.items():
    suite.check(name, [x, y], function(x, y))
    suite.check(name, [z, w], function(z, w), STATIC)
    suite.check(name, [to_bfloat16(x), to_bfloat16(y)], to_bfloat16(function(x, y)), STATIC)
suite.check("remainder", [x, y], np.fmod(x, y))
for name, result in {
    "add": p | q, "maximum": p | q, "or": p | q, "xor": p ^ q,
    "multiply": p & q, "minimum": p & q, "and": p & q,
}.items():
    suite.check(name, [p, q], result, STATIC)
suite.check("not", [p], ~p)


def quotient(a, b):
    return -1 if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


for dtype in (np.int8, np.uint8, np.int64, np.uint64):
    info = np.iinfo(dtype)
    size = 2**info.bits

    def wrap(values):
        return np.array([value % size for value in values], np.uint64).astype(dtype)

    edges = wrap([0, 1, 3, info.bits - 1, info.bits, -1, -7, size // 2]).tolist()
    left, right = [a for a in edges for _ in edges], edges * len(edges)
    for name, function in {
        "add": operator.add, "subtract": operator.sub, "multiply": operator.mul,
        "and": operator.and_, "or": operator.or_, "xor": operator.xor,
        "maximum": max, "minimum": min, "divide": quotient,
        "remainder": lambda a, b: a - b * quotient(a, b),
        "power": lambda a, b: pow(a, abs(b), size) if b >= 0 or abs(a) == 1 else 0,
        "shift_left": lambda a, b: a << min(b % size, 64),
        "shift_right_logical": lambda a, b: a % size >> min(b % size, 64),
        "shift_right_arithmetic":
            lambda a, b: (a + size // 2) % size - size // 2 >> min(b % size, 64),
    }.items():
        inputs = [wrap(left), wrap(right), wrap(map(function, left, right))]
        suite.check(name, inputs[:2], inputs[2], STATIC)
        suite.check(name, [v[-24:] for v in inputs[:2]], inputs[2][-24:], ("constant",))
    for name, function in {
        "not": operator.invert, "negate": operator.neg, "abs": abs,
        "sign": lambda a: (a > 0) - (a < 0),
        "popcnt": lambda a: (a % size).bit_count(),
        "count_leading_zeros": lambda a: info.bits - (a % size).bit_length(),
    }.items():
        suite.check(name, [wrap(edges)], wrap(map(function, edges)), ("static", "constant"))

for dtype in np.int8, np.uint8, np.int32, np.uint32, np.int64, np.uint64:
    info = np.iinfo(dtype)
    factors = [info.min, info.min // 3, 0, 1, info.max // 7, info.max - 1, info.max]
    pairs = np.array([(a, b) for a in factors for b in factors], dtype).T
    upper = np.array([a * b >> info.bits for a in factors for b in factors], dtype)
    suite.check("chlo.mulhi", list(pairs), upper, ("static", "constant"))

ordered = np.float32([-np.nan, -np.inf, -1, -0.0, 0.0, 1e-40, np.inf, np.nan])
rows, columns = np.indices((8, 8))
for name in ("eq", "ne", "lt", "le", "gt", "ge"):
    function = getattr(operator, name)
    direction = {"comparison_direction": f"#stablehlo<comparison_direction {name.upper()}>"}
    for pair in ([x, y], [z, w], [p, q], np.uint8([[200, 1, 5], [1, 200, 5]])):
        suite.check("compare", list(pair), function(*pair), STATIC, **direction)
    suite.check("compare", [ordered[rows], ordered[columns]], function(rows, columns), STATIC,
                compare_type="#stablehlo<comparison_type TOTALORDER>", **direction)

suite.check("select", [x > 0, x, y], np.where(x > 0, x, y))
suite.check("select", [runtime(False, bool), z, w], w)
suite.check("clamp", [y, x, y + 1], np.minimum(np.maximum(x, y), y + 1))
suite.check("clamp", [np.int32(2), np.int32([0, 3, 9]), np.int32(5)], np.int32([2, 3, 5]))

suite.function("""(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %sum = stablehlo.add %x, %y : tensor<?xf32>
  return %sum : tensor<?xf32>
}""").aborts([x, y[:1]], "expected the shape")
suite.run()
