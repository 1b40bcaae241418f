# RUN: %python %s
"""The functions that codegen-expand-math inlines are within 5 ULP, and exact at the corners."""

import math

import numpy as np

from native_object import NativeObject
from special_values import special

LANES, COUNT = 8, 1 << 16
FUNCTIONS = {
    "exp": np.exp, "exp2": np.exp2, "expm1": np.expm1, "log": np.log, "log2": np.log2,
    "log1p": np.log1p, "tanh": np.tanh, "rsqrt": lambda x: 1 / np.sqrt(x),
    "erf": np.vectorize(math.erf), "erfc": np.vectorize(math.erfc),
}
# With a list of exponents, numpy calls pow and takes no square root.
POWERS = {f"pow{n}": e for n, e in enumerate([-2.0, -1.0, -0.5, 0.5, 1.0, 2.0, 3.0, 4.0])}
FUNCTIONS |= {name: lambda x, e=e: np.power(x, np.full_like(x, e)) for name, e in POWERS.items()}
EXTREMES = "maximumf", "minimumf", "relu"


def body(name, type):
    def constant(number):
        value = f"dense<{number}>" if "vector" in type else number
        return f"%k = arith.constant {value} : {type}\n"

    if name in POWERS:
        return constant(POWERS[name]) + f"%r = math.powf %a, %k : {type}"
    if name == "relu":
        return constant(0.0) + f"%r = arith.maximumf %a, %k : {type}"
    if name in EXTREMES:
        return f"%r = arith.{name} %a, %b : {type}"
    return f"%r = math.{name} %a : {type}"


def function(name, element):
    """Computes the op on scalars and on vectors."""
    all, vector = f"tensor<{COUNT}x{element}>", f"vector<{LANES}x{element}>"
    return f"""
func.func @{name}_{element}(%x: {all}, %y: {all}) -> ({all}, {all}) {{
  %scalars = linalg.map ins(%x, %y : {all}, {all}) outs(%x : {all})
    (%a: {element}, %b: {element}, %unused: {element}) {{
      {body(name, element)}
      linalg.yield %r : {element}
    }}
  %zero = arith.constant 0.0 : {element}
  %first = arith.constant 0 : index
  %lanes = arith.constant {LANES} : index
  %count = arith.constant {COUNT} : index
  %vectors = scf.for %i = %first to %count step %lanes iter_args(%done = %x) -> {all} {{
    %a = vector.transfer_read %x[%i], %zero {{in_bounds = [true]}} : {all}, {vector}
    %b = vector.transfer_read %y[%i], %zero {{in_bounds = [true]}} : {all}, {vector}
    {body(name, vector)}
    %next = vector.transfer_write %r, %done[%i] {{in_bounds = [true]}} : {vector}, {all}
    scf.yield %next : {all}
  }}
  return %scalars, %vectors : {all}, {all}
}}"""


def sample():
    """Any bits, the ranges where the functions bend, and where they overflow or vanish."""
    rng, share = np.random.default_rng(5), COUNT // 8
    parts = [special(np.float32), np.exp2(np.arange(-149, 128)), np.arange(-160, 130)]
    parts += [rng.uniform(-bound, bound, share) for bound in (1, 4, 11, 152)]
    parts += [rng.normal(centre, 1e-3, share // 8) for centre in (-103.97, -87.34, -1, 1, 88.72)]
    x = np.concatenate([np.float32(part) for part in parts])
    return np.concatenate([x, rng.integers(0, 2**32, COUNT - len(x), np.uint32).view(np.float32)])


def same(x, y):
    return ((x == y) & (np.signbit(x) == np.signbit(y))) | (np.isnan(x) & np.isnan(y))


def check(module, name, element, x, bound):
    scalars, vectors = module.call(f"{name}_{element}", x, x)
    assert same(scalars, vectors).all(), f"{name} differs between scalars and vectors"
    exact = FUNCTIONS[name](x.astype(float))
    rounded, info = exact.astype(x.dtype), np.finfo(x.dtype)
    unit = np.spacing(np.minimum(np.abs(rounded), np.nextafter(info.max, 0, dtype=x.dtype)))
    is_close = (np.abs(scalars - exact) <= bound * unit.astype(float)) & (exact != 0)
    is_corner = ~np.isfinite(x) | (x == 0)
    wrong = ~(same(scalars, rounded) | (is_close & ~is_corner))
    assert not wrong.any(), f"{name} of {x[wrong]} is {scalars[wrong]}, not {exact[wrong]}"
    if name in ("tanh", "erf"):
        assert not (np.abs(scalars) > 1).any(), f"{name} exceeds 1"


def check_extremes(module):
    x, y = (np.resize(grid, COUNT) for grid in np.meshgrid(*[special(np.float32)] * 2))

    def maximum(p, q):
        return np.where((p == 0) & (q == 0), p + q, np.maximum(p, q))

    for name, expected in zip(EXTREMES, [maximum(x, y), -maximum(-x, -y), maximum(x, 0)]):
        for actual in module.call(f"{name}_f32", x, y):
            assert same(actual, expected).all(), name


np.seterr(all="ignore")
HALVES = "exp", "log", "tanh", "erf", "pow6"
text = "".join(function(name, "f32") for name in [*FUNCTIONS, *EXTREMES])
text += "".join(function(name, "f16") for name in HALVES)
# The first has no fused multiply-add, and the second most likely has.
for cpu in ["x86-64-v2", "native"]:
    module = NativeObject(text, "--target-cpu", cpu)
    for name in FUNCTIONS:
        check(module, name, "f32", sample(), 5)
    for name in HALVES:
        check(module, name, "f16", np.arange(COUNT, dtype=np.uint16).view(np.float16), 0.51)
    check_extremes(module)
