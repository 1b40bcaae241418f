# RUN: %python %s
"""Transcendental functions of real and complex numbers, against numpy and Python's own."""

import math
from fractions import Fraction
from statistics import NormalDist

import numpy as np

from operator_suite import runtime
from stablehlo_suite import StablehloSuite
from value_suite import lower

np.seterr(all="ignore")
suite = StablehloSuite()


def check(name, function, inputs, dtypes):
    for dtype in dtypes:
        given = [np.asarray(x).astype(dtype) for x in inputs]
        wide = [x.astype(np.promote_types(dtype, np.float64)) for x in given]
        suite.check(name, given, np.asarray(function(*wide)).astype(dtype), ("static",))


REALS, COMPLEX = (np.float16, np.float32, np.float64), (np.complex64, np.complex128)
x = np.array([-30, -2.5, -1, -0.3, 0, 1e-3, 0.7, 1, 4, np.inf, np.nan])
z = np.array([0.3 + 0.4j, -2 + 1.5j, -0.5 - 3j, 4 - 0.1j, 1e-3 + 1e-3j])
on_cuts = np.array([complex(a, b) for a in (2, -2) for b in (0.0, -0.0)])

for name, function in {
    "exponential": np.exp, "exponential_minus_one": np.expm1, "log": np.log,
    "log_plus_one": np.log1p, "logistic": lambda v: 1 / (1 + np.exp(-v)), "sqrt": np.sqrt,
    "rsqrt": lambda v: 1 / np.sqrt(v), "sine": np.sin, "cosine": np.cos, "tan": np.tan,
    "tanh": np.tanh, "chlo.tan": np.tan, "chlo.sinh": np.sinh, "chlo.cosh": np.cosh,
}.items():
    check(name, function, [x], REALS)
    check(name, function, [np.append(z, on_cuts)], COMPLEX)
for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh"):
    function = getattr(np, f"arc{name}")
    check(f"chlo.a{name}", function, [x], REALS)
    check(f"chlo.a{name}", function, [np.concatenate([z, on_cuts, on_cuts * 1j])], COMPLEX)
poles = np.array([-1, 1, -1 + 1e-6j])
check("log_plus_one", np.log1p, [poles], COMPLEX)
check("chlo.atanh", np.arctanh, [poles], COMPLEX)
check("chlo.atan", np.arctan, [poles * 1j], COMPLEX)
check("cbrt", np.cbrt, [x], REALS)
check("cbrt", lambda v: v ** (1 / 3), [z], COMPLEX)
check("power", np.power, [x, x[::-1]], REALS)
check("power", np.power, [z, z[::-1]], COMPLEX)
check("atan2", np.arctan2, [x, np.roll(x, 3)], REALS)
check("atan2", lambda b, a: -1j * np.log((a + 1j * b) / np.sqrt(a * a + b * b)),
      [z, np.roll(z, 1)], COMPLEX)

suite.function("""(%x: tensor<f32>) -> tensor<complex<f32>> {
  %z = stablehlo.complex %x, %x : tensor<complex<f32>>
  %e = stablehlo.exponential %z : tensor<complex<f32>>
  %l = stablehlo.log %e : tensor<complex<f32>>
  return %l : tensor<complex<f32>>
}""").gives(np.float32(4), np.complex64(4 + (4 - 2 * np.pi) * 1j))


def is_pole(v):
    return v <= 0 and v == math.floor(v)


def lgamma(v):
    return math.inf if is_pole(v) else math.lgamma(v)


def digamma(v):
    """Sums the recurrence up to where two terms of the expansion are exact."""
    if is_pole(v):
        return math.nan
    far = v + 20000
    return math.log(far) - 0.5 / far - math.fsum(1 / (v + k) for k in range(20000)) \
        - 1 / (12 * far * far)


def erf_inv(v):
    if not abs(v) < 1:
        return v * math.inf if abs(v) == 1 else math.nan
    return math.copysign(NormalDist().inv_cdf((1 - abs(v)) / 2) / math.sqrt(2), v)


def bessel_i1e(v):
    half, factorial = Fraction(v) / 2, math.factorial
    total = sum(half ** (2 * k + 1) / (factorial(k) * factorial(k + 1)) for k in range(150))
    return float(total) * math.exp(-abs(v))


spread = [-60.5, -18.25, -3, -2.75, -1e-3, 0, 1e-4, 0.4, 0.5, 1, 1.5, 2, 9.9, 10, 17.9, 18, 90]
for name, function, values in (
    ("erf", math.erf, x),
    ("erfc", math.erfc, x),
    ("lgamma", lgamma, spread + [1e30, np.inf, np.nan]),
    ("digamma", digamma, spread + [np.nan]),
    ("bessel_i1e", bessel_i1e, spread),
    ("erf_inv", erf_inv, [-1, -0.999, -0.5, 0, 1e-9, 0.2, 0.9, 1 - 1e-7, 1 - 2e-16, 1, 2, np.nan]),
):
    check(f"chlo.{name}", np.vectorize(function), [values], REALS)

# An op that asks for accuracy is computed in f64.
for mode in "DEFAULT", "HIGHEST", "TOLERANCE":
    accuracy = f"#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<{mode}>>"
    given = np.float32([-1.5, 0.25, 7])
    function = suite.node("exponential", [runtime(given, np.float32)], [given],
                          result_accuracy=accuracy).gives(given, np.exp(given))
    assert ("f64" in lower(function.text)) == (mode != "DEFAULT")

# TensorFlow's tests have more of these two.
orders, places = np.float32([1, 3]), np.float32([1, 0.5])
sums = np.float32([np.pi**2 / 6, np.pi**4 / 6])
suite.check("chlo.zeta", [orders + 1, places], sums)
suite.check("chlo.polygamma", [orders, places], sums * np.float32([1, 6]))
suite.run()
