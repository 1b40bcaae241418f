# RUN: %python %s
"""Conversions, bit casts and the ops on a float's bits, against numpy."""

import itertools

import numpy as np

from mlir_text import tensor_type, to_bfloat16
from stablehlo_suite import StablehloSuite

np.seterr(all="ignore")
suite = StablehloSuite()

for source, target in itertools.permutations(
        (bool, np.int8, np.uint32, np.float16, np.float64, np.complex64), 2):
    x = np.array([0, 1, 2.75, 100]).astype(source)
    suite.check("convert", [x], x.real.astype(target), ("static",))
suite.check("convert", [np.int32([-1, 300])], np.uint8([255, 44]))
suite.check("convert", [np.uint8([255])], np.int64([255]))
wild = np.float32([np.nan, -np.inf, -200, -1.9, 300])
suite.check("convert", [wild], np.int8([0, -128, -128, -1, 127]))
suite.check("convert", [wild], np.uint8([0, 0, 0, 0, 255]))
suite.check("convert", [wild], to_bfloat16(wild))
suite.check("convert", [to_bfloat16([1.5, -3])], np.float16([1.5, -3]))
suite.check("convert", [np.complex64([1j, 2])], np.array([False, True]))
suite.check("convert", [np.complex64([1 - 2j])], np.complex128([1 - 2j]))

x = np.float32([[1.5, -2], [3e-9, 7e8]])
suite.check("bitcast_convert", [x], x)
suite.check("bitcast_convert", [x], x.view(np.uint32))
suite.check("bitcast_convert", [x.view(np.uint32)], x.view(np.int32))
for wide, narrow in (
    (x, x.view(np.uint8).reshape(2, 2, 4)),
    (x.view(np.int64)[:, 0], x),
    (x.view(np.complex64)[:, 0], x),
    (x.astype(np.float64).view(np.complex128)[:, 0], x.astype(np.float64)),
    (np.int8([-126, 5]), np.array([[0, 1, 0, 0, 0, 0, 0, 1], [1, 0, 1, 0, 0, 0, 0, 0]], bool)),
):
    suite.check("bitcast_convert", [wide], narrow, static_results=True)
    suite.check("bitcast_convert", [narrow], wide, static_results=True)


def check_bits(operation, inputs, expected):
    """The usual tolerance would hide the last place."""
    bits = expected.view(f"i{expected.itemsize}")
    type, result = tensor_type(expected), tensor_type(bits)
    suite.function(f"""({", ".join(f"%x{i}: {type}" for i in range(len(inputs)))}) -> {result} {{
      %y = {operation.replace("TYPE", type)}
      %bits = stablehlo.bitcast_convert %y : ({type}) -> {result}
      return %bits : {result}
    }}""").gives(inputs, bits)


for dtype in (np.float16, np.float32, np.float64):
    info = np.finfo(dtype)
    edges = np.array([-np.inf, -1, -info.smallest_subnormal, 0, 2, info.max, np.inf], dtype)
    start, target = (v.ravel() for v in np.meshgrid(edges, edges))
    check_bits("chlo.next_after %x0, %x1 : TYPE, TYPE -> TYPE", [start, target],
               np.nextafter(start, target))
suite.check("chlo.next_after", list(np.float32([[np.nan, 1], [1, np.nan]])), wild[[0, 0]])

x = np.float32([1 + 2**-11, 1 + 3 * 2**-11, -0.1, 65519, 65520, -1e9, 2**-14, 0, np.inf, np.nan])
reduce = "stablehlo.reduce_precision %x0, format = {} : TYPE".format
for dtype in (np.float32, np.float64):
    check_bits(reduce("e5m10"), [x.astype(dtype)], x.astype(np.float16).astype(dtype))
check_bits(reduce("e5m10"), [np.float32([3e-5, -3e-5])], np.float32([0.0, -0.0]))
check_bits(reduce("e11m52"), [x], x)
check_bits(reduce("e5m1"), [np.float16([1.25, 1.75, 6e4])], np.float16([1, 2, np.inf]))
suite.run()
