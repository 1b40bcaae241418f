# RUN: %python %s
"""Element types and ops that stock lowering gets wrong, or leaves to a runtime library."""

import numpy as np

from mlir_text import BFLOAT16, element_type, from_bfloat16, tensor_type, to_bfloat16
from native_object import NativeObject
from value_suite import ObjectSuite, lower

np.seterr(all="ignore")
rng = np.random.default_rng(0)


def check_cast(op, x, expected, *flags):
    """Exactly, but for the bits of a NaN."""
    given, wanted = tensor_type(x), tensor_type(expected)
    module = NativeObject(lower(f"""func.func @cast(%x: {given}) -> {wanted} {{
      %0 = arith.{op} %x : {given} to {wanted}
      return %0 : {wanted}
    }}"""), *flags)
    (actual,) = module.call("cast", x)
    if expected.dtype == BFLOAT16:
        actual, expected = from_bfloat16(actual), from_bfloat16(expected)
    np.testing.assert_array_equal(actual, expected)
    assert (np.signbit(actual) == np.signbit(expected))[~np.isnan(expected)].all()


# Every f16, each tie between two of them, and the numbers on either side of a tie.
halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
for wide in np.float32, np.float64:
    check_cast("extf", halves, halves.astype(wide))
    ties = np.append((halves[:-1].astype(wide) + halves[1:]) / 2, wide([65520, 1e30, -1e-30]))
    beside = [np.nextafter(ties, wide(side)) for side in (-np.inf, np.inf)]
    x = np.concatenate([halves.astype(wide), ties, *beside])
    check_cast("truncf", x, x.astype(np.float16))
bits = np.arange(1 << 16, dtype=np.uint32)[:, None] << 16 | np.uint32([0, 0x7FFF, 0x8000, 0x8001])
x = bits.view(np.float32)[~np.isnan(bits.view(np.float32))]
check_cast("truncf", x, to_bfloat16(x))
# The instruction that some CPUs have for it would lose subnormals.
check_cast("truncf", x, to_bfloat16(x), "--target-cpu", "native")

suite = ObjectSuite()

# f8E5M2 is the upper byte of an f16.
suite.function("""(%x: tensor<256xi8>) -> tensor<256xf32> {
  %0 = arith.bitcast %x : tensor<256xi8> to tensor<256xf8E5M2>
  %1 = arith.extf %0 : tensor<256xf8E5M2> to tensor<256xf32>
  return %1 : tensor<256xf32>
}""").gives(np.arange(256, dtype=np.uint8), halves[::256].astype(np.float32))

# Three bits of fraction, at most 448, and no infinity. The sum is rounded too.
suite.function("""(%x: tensor<5xf64>) -> tensor<5xf32> {
  %0 = arith.truncf %x : tensor<5xf64> to tensor<5xf8E4M3FN>
  %c = arith.constant dense<[0.0, 0.0, 0.0, 0.0, 1.0]> : tensor<5xf8E4M3FN>
  %1 = arith.addf %0, %c : tensor<5xf8E4M3FN>
  %2 = arith.extf %1 : tensor<5xf8E4M3FN> to tensor<5xf32>
  return %2 : tensor<5xf32>
}""").gives(np.float64([1.0625, -1.19, 460, 500, 16]), np.float32([1, -1.25, 448, np.nan, 16]))

small = np.float64([1e-20, -1e-18])
suite.function("""(%x: tensor<2xf64>) -> (tensor<2xf64>, tensor<2xf64>) {
  %0 = math.expm1 %x : tensor<2xf64>
  %1 = math.log1p %x : tensor<2xf64>
  %2 = arith.divf %0, %x : tensor<2xf64>
  %3 = arith.divf %1, %x : tensor<2xf64>
  return %2, %3 : tensor<2xf64>, tensor<2xf64>
}""").gives(small, [np.ones(2), np.ones(2)])

x = np.float32([1, -np.inf, np.nan, 1e-40])
suite.function("""(%x: tensor<4xf32>) -> (tensor<4xi1>, tensor<4xi1>, tensor<4xi32>) {
  %0 = math.isinf %x : tensor<4xf32>
  %1 = math.isnormal %x : tensor<4xf32>
  %2 = tensor.bitcast %x : tensor<4xf32> to tensor<4xi32>
  return %0, %1, %2 : tensor<4xi1>, tensor<4xi1>, tensor<4xi32>
}""").gives(x, [np.isinf(x), x == 1, x.view(np.int32)])

x = rng.random((4, 6), np.float32)
T = "tensor<4x6xf32>"
suite.function(f"""(%x: {T}) -> ({T}, tensor<4x3x2xf32>) {{
  %0 = linalg.softmax dimension(1) ins(%x : {T}) outs(%x : {T}) -> {T}
  %empty = tensor.empty() : tensor<4x3x2xf32>
  %1 = linalg.pack %x inner_dims_pos = [1] inner_tiles = [2] into %empty : {T} -> tensor<4x3x2xf32>
  return %0, %1 : {T}, tensor<4x3x2xf32>
}}""").gives(x, [np.exp(x) / np.exp(x).sum(1, keepdims=True), x.reshape(4, 3, 2)])
suite.run()

# Resources of each kind, small and large.
weights = [
    np.asarray(rng.random(shape) * 9 - (dtype != bool) * 4).astype(np.int8).astype(dtype)
    for shape in ((), (0,), (3, 5), (70, 70))
    for dtype in (bool, np.int8, np.float16, np.float32, np.complex128)
]
functions = "".join(
    f"""func.func @w{n}() -> {tensor_type(w)} {{
      %0 = arith.constant dense_resource<w{n}> : {tensor_type(w)}
      return %0 : {tensor_type(w)}
    }}\n"""
    for n, w in enumerate(weights)
)
blobs = ",".join(f'w{n}: "0x10000000{w.tobytes().hex()}"' for n, w in enumerate(weights))
module = NativeObject(functions + f"{{-# dialect_resources: {{builtin: {{{blobs}}}}} #-}}")
for n, w in enumerate(weights):
    np.testing.assert_array_equal(module.call(f"w{n}")[0], w, element_type(w.dtype))
