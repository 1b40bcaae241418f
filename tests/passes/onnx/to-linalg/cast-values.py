# RUN: %python %s
"""Casts and quantization. numpy has no tiny floats, so a table of their values is the judge."""

import numpy as np

from onnx_suite import UNKNOWN, OnnxSuite, constant

suite = OnnxSuite()
V, BYTES = "tensor<?xf32>", "tensor<?xui8>"
inf, nan = np.inf, np.nan


def chain(argument, *steps, opset=24):
    """A function that applies nodes, given as operator and attributes, one after another."""
    body, type = "", argument
    for n, (operator, attributes) in enumerate(steps):
        body += f'%x{n + 1} = "onnx.{operator}"(%x{n}) {{{attributes}}} : ({type}) -> {UNKNOWN}\n'
        type = UNKNOWN
    return suite.function(
        f"(%x0: {argument}) -> {type} attributes {{onnx.opset = {opset}}}"
        f" {{\n{body}return %x{len(steps)} : {type}\n}}"
    )


def through(type, attributes="", **options):
    return chain(V, ("Cast", f"to = {type}{attributes}"), ("Cast", "to = f32"), **options)


def list_values(fraction_bits, bias, count):
    """Those that are finite and not negative, in the order of their bits."""
    exponent, fraction = np.divmod(np.arange(count), 1 << fraction_bits)
    significand = fraction / (1 << fraction_bits) + (exponent > 0)
    return np.float32(significand * 2.0 ** (np.maximum(exponent, 1) - bias))


TO_BITS = ("BitCast", "to = 2 : si64")
for type, number, values, beyond in [
    ("f8E4M3FN", 17, list_values(3, 7, 127), nan),
    ("f8E4M3FNUZ", 18, list_values(3, 8, 128), nan),
    ("f8E5M2", 19, list_values(2, 15, 124), inf),
    ("f8E5M2FNUZ", 20, list_values(2, 16, 128), nan),
]:
    codes, top = np.arange(len(values), dtype=np.uint8), values[-1]
    # Scaled so that the tolerance hides no error in the smallest values.
    suite.function(f"""(%bits: {BYTES}, %scale: tensor<f32>) -> {UNKNOWN} {{
      %0 = "onnx.BitCast"(%bits) {{to = {number} : si64}} : ({BYTES}) -> {UNKNOWN}
      %1 = "onnx.DequantizeLinear"(%0, %scale) : ({UNKNOWN}, tensor<f32>) -> {UNKNOWN}
      return %1 : {UNKNOWN}
    }}""").gives([codes, np.float32(2**20)], values * np.float32(2**20))

    encode = chain(V, ("Cast", f"to = {type}"), TO_BITS).gives(values, codes)
    middle = (values[:-1] + values[1:]) / 2
    encode.gives(middle, codes[:-1] + codes[:-1] % 2).gives(-values[1:], codes[1:] + 128)
    encode.gives(np.nextafter(middle, np.float32(0)), codes[:-1])
    encode.gives(np.nextafter(middle, top), codes[1:])
    encode.gives(np.float32([-1e-20]), np.uint8([0 if "UZ" in type else 128]))

    extremes = np.float32([1e9, -inf, nan])
    through(type).gives(extremes, np.float32([top, -top, nan]))
    through(type, ", saturate = 0 : si64").gives(extremes, np.float32([beyond, -beyond, nan]))
through("f8E5M2FNUZ", opset=21).gives(np.float32([1e9, inf]), np.float32([57344, nan]))
through("f4E2M1FN").gives(
    np.float32([0.25, 0.3, -1.75, 2.5, 5, 99, -inf, nan]), np.float32([0, 0.5, -2, 2, 4, 6, -6, 6])
)
chain(BYTES, ("BitCast", "to = 24 : si64"), ("Cast", "to = f32")).gives(
    np.uint8([126, 130, 255]), np.float32([0.5, 8, nan])
)
through("i4").gives(np.float32([2.5, 3.5, -8, 9]), np.float32([2, 4, -8, -7]))
through("ui4").gives(np.float32([15, 17]), np.float32([15, 1]))
chain("tensor<?xi1>", TO_BITS).gives(np.array([True, False]), np.uint8([1, 0]))

x = np.float32([[1, 3, -5, 900], [5, -900, 8, 0]])
two = constant(2, np.float32)
suite.check("QuantizeLinear", [x, two], np.uint8([[0, 2, 0, 255], [2, 0, 4, 0]]))
rows = [np.float32([2, 1]), np.int8([1, -3])]
q = np.int8([[1, 3, -1, 127], [2, -128, 5, -3]])
suite.check("QuantizeLinear", [x, *rows], q, axis=0)
suite.check("DequantizeLinear", [q, *rows], np.float32([[0, 4, -4, 252], [5, -125, 8, 0]]), axis=0)
blocks = np.float32([[1, 10], [2, 3]])
suite.check("DequantizeLinear", [q, blocks], q * blocks[:, [0, 0, 0, 1]], block_size=3)
suite.function(f"""(%x: {V}, %scale: tensor<f32>) -> {UNKNOWN} {{
  %0 = "onnx.QuantizeLinear"(%x, %scale) {{output_dtype = 22 : si64}}
      : ({V}, tensor<f32>) -> {UNKNOWN}
  %1 = "onnx.DequantizeLinear"(%0, %scale) : ({UNKNOWN}, tensor<f32>) -> {UNKNOWN}
  return %1 : {UNKNOWN}
}}""").gives([np.float32([3, 99, -99]), np.float32(2)], np.float32([4, 14, -16]))
suite.check(
    "DynamicQuantizeLinear",
    [np.float32([-10, 3, 500])],
    [np.uint8([0, 7, 255]), np.float32(2), np.uint8(5)],
)
suite.run()
