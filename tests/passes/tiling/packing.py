# RUN: %python %s
"""Tiles of pack and unpack that do not line up with the packing give the same values."""

import numpy as np

from native_build import run_tool
from native_module import NativeModule

PLAIN, PACKED = "tensor<13x10xi32>", "tensor<3x5x3x4xi32>"
LAYOUT = "outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [3, 4]"
SOURCE = f"""
func.func @pack(%x: {PLAIN}) -> {PACKED} {{
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : {PACKED}
  %y = linalg.pack %x padding_value(%zero : i32) {LAYOUT} into %e : {PLAIN} -> {PACKED}
  return %y : {PACKED}
}}
func.func @unpack(%x: {PACKED}) -> {PLAIN} {{
  %e = tensor.empty() : {PLAIN}
  %y = linalg.unpack %x {LAYOUT} into %e : {PACKED} -> {PLAIN}
  return %y : {PLAIN}
}}
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op {{transform.readonly}}) {{
    %p = transform.structured.match ops{{["linalg.pack"]}} in %root
      : (!transform.any_op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %p {{lowerPadLikeWithInsertSlice = false}}
      : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">,
         !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %u = transform.structured.match ops{{["linalg.unpack"]}} in %root
      : (!transform.any_op) -> !transform.op<"linalg.unpack">
    transform.structured.lower_unpack %u {{lowerUnpadLikeWithExtractSlice = false}}
      : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">,
         !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">,
         !transform.op<"tensor.extract_slice">)
    transform.yield
  }}
}}"""

plain = np.arange(130, dtype=np.int32).reshape(13, 10)
packed = np.pad(plain, [(0, 2), (0, 2)]).reshape(5, 3, 3, 4).transpose(2, 0, 1, 3)
for sizes in "2,3", "3,4", "0,1", "5,0":
    flags = f"--tile-and-fuse=tile-sizes={sizes}", "--transform-interpreter"
    text = run_tool("mlird-opt", *flags, text=SOURCE)
    assert "scf.for" in text
    module = NativeModule(text[: text.index("  module attributes")] + "}")
    assert np.array_equal(module.call("pack", plain)[0], packed), sizes
    assert np.array_equal(module.call("unpack", packed)[0], plain), sizes
