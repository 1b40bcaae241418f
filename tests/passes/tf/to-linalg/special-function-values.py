# RUN: %python %s
"""Special functions keep their relative accuracy in each of the ways that they are computed."""

from math import e, inf, nan, pi

import numpy as np

from tf_suite import Input, TFSuite
from value_suite import lower

# The operands, and the result from arithmetic with 60 digits.
VALUES = {
    "Zeta": [
        (1.0001, 3, 9999.077257603696),
        (2.5, 0.01, 100001.31377370734),
        (40, 7.5, 1.0011090498720574e-35),
        (2, 1e+150, 1e-150),
        (3, -20.25, -62.01139276237192),
        (4, -1e-05, 9.999999999999997e+19),
        (5, -7.5, 6.0255206861549874e-05),
    ],
    "Polygamma": [
        (1, 0.5, 4.934802200544679),
        (2, 30, -0.0011487652037286),
        (3, -4.75, 1558.5318783056007),
        (6, -0.25, 11791071.073496904),
        (200, 100, -9.125424691096223e-28),
    ],
    "Igamma": [
        (0.05, 0.5, 0.971317371244164),
        (0.5, 1.5, 0.9167354833364496),
        (3, 0.001, 1.6654171665278076e-10),
        (30, 20, 0.02181821752555739),
        (5000, 5100, 0.9206711189223811),
        (200000, 198000, 3.622095177056045e-06),
        (1e+16, 9999999800000000.0, 0.02275013140826954),
    ],
    "Igammac": [
        (0.05, 0.5, 0.02868262875583602),
        (0.5, 1.5, 0.0832645166635504),
        (30, 20, 0.9781817824744427),
        (7.5, 90, 2.377395917459974e-30),
        (5000, 5100, 0.07932888107761897),
        (200000, 203000, 1.2302927129303856e-11),
    ],
    "Betainc": [
        (0.5, 0.5, 0.25, 0.3333333333333333),
        (2, 3, 0.9, 0.9963),
        (0.01, 40, 0.001, 0.9733561208548194),
        (60, 7, 0.1, 4.881855336346016e-53),
        (3, 1000000000.0, 2e-09, 0.3233235848996188),
        (40000.0, 60000.0, 0.395, 0.0006154410617892193),
        (2199023255552.0, 6597069766656.0, 0.25, 0.5000000517741852),
    ],
    "Ndtri": [
        (1e-300, -37.0470962993612),
        (1e-09, -5.9978070150076865),
        (0.3, -0.5244005127080408),
        (0.5000001, 2.506628273311648e-07),
        (0.999, 3.090232306167813),
    ],
    "BesselI0": [
        (-0.5, 1.0634833707413236),
        (712, 2.4684110577627523e+307),
    ],
    "BesselI0e": [
        (17.5, 0.09606995511180381),
        (-18, 0.0947062952127641),
        (1e+300, 3.9894228040143264e-151),
    ],
    "BesselI1": [
        (-0.5, -0.2578943053908963),
        (712, 2.4666770135246153e+307),
    ],
    "BesselI1e": [
        (17.5, 0.09328341820003219),
        (-18, -0.09203679687202057),
        (1e+300, 3.9894228040143264e-151),
    ],
    "Lgamma": [(0.5, np.log(pi) / 2), (5, np.log(24))],
    "Digamma": [(1, -np.euler_gamma)],
    "Erfinv": [(0.5, 0.4769362762044699)],
}
EDGES = {
    "Zeta": [(1, 2, inf), (0.5, 2, nan), (2, 0, inf), (3, -2, nan), (2.5, -0.5, nan), (2, inf, 0),
             (1e30, 1, 1), (2, nan, nan), (nan, 2, nan)],
    "Polygamma": [(0, 1, -np.euler_gamma), (1, 1, pi**2 / 6), (1, -1, inf), (2, -1, nan),
                  (1.5, 1, nan), (-1, 1, nan), (1, inf, 0)],
    "Igamma": [(1, 1, 1 - 1 / e), (2, 0, 0), (0, 0, 0), (2, inf, 1), (inf, 2, 0), (0, 1, nan),
               (1, -1, nan), (nan, 1, nan), (1e30, 1, 0), (1e30, 1e30, 0.5), (1, 1e30, 1)],
    "Igammac": [(1, 1, 1 / e), (2, 0, 1), (2, inf, 0), (inf, 2, 1), (-1, 1, nan), (1, nan, nan)],
    "Betainc": [(2, 3, 0, 0), (2, 3, 1, 1), (0, 1, 0.5, nan), (1, 1, 1.5, nan), (1, nan, 0.5, nan),
                (1e30, 1e30, 0.5, 0.5), (1e30, 1, 0.5, 0), (1e-30, 1e-30, 0.25, 0.5)],
    "Ndtri": [(0, -inf), (0.5, 0), (1, inf), (-1, nan), (2, nan), (nan, nan)],
    "BesselI0e": [(0, 1), (-inf, 0), (nan, nan)],
    "BesselI1": [(0, 0), (-1000, -inf)],
    "NextAfter": [(1, 1, 1), (nan, 1, nan)],
}

suite, cases = TFSuite(), []
for table, dtype, tolerance in (VALUES, np.float64, 2e-12), (EDGES, np.float32, 3e-7):
    for name, rows in table.items():
        *inputs, expected = np.array(rows, dtype).T.copy()
        for form in "dynamic", "constant":
            function = suite.node(name, [Input(x, form) for x in inputs], [expected])
            cases.append((function, inputs if form == "dynamic" else [], expected, tolerance))
module = suite.build(lower("".join(function.text for function, *_ in cases)))
for function, inputs, expected, tolerance in cases:
    [actual] = module.call(function.name, *inputs)
    np.testing.assert_allclose(actual, expected, tolerance, err_msg=function.text)

suite = TFSuite()
x = np.float32([[0.25], [0.5]])
suite.check("Betainc", [np.float32(2), np.float32(1), x], x * x)
suite.check("Igammac", [np.float16([1, 2]), np.float16(x)],
            np.float16(np.exp(-x) * (1 + x * [0, 1])))
one, ends = np.float64(1), np.float64([0, 2])
suite.function("""(%x: tensor<f64>, %y: tensor<2xf64>) -> tensor<2xi64> {
  %0 = "tf.NextAfter"(%x, %y) : (tensor<f64>, tensor<2xf64>) -> tensor<2xf64>
  %1 = "tf.Bitcast"(%0) : (tensor<2xf64>) -> tensor<2xi64>
  return %1 : tensor<2xi64>
}""").gives([one, ends], np.nextafter(one, ends).view(np.int64))
suite.run()
