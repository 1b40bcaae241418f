# RUN: %python %s
"""Reductions of f16 and bf16 accumulate in f32, however their regions are written."""

import numpy as np

from mlir_text import BFLOAT16, dense, element_type, to_bfloat16
from stablehlo_suite import StablehloSuite, reducer, scalar_type

suite = StablehloSuite(shared="".join(f"""
func.func private @plus_{t}(%a: tensor<{t}>, %b: tensor<{t}>) -> tensor<{t}> {{
  %c = stablehlo.add %a, %b : tensor<{t}>
  return %c : tensor<{t}>
}}""" for t in ("f16", "bf16")))
FORMS = ("static", "dynamic")
N = 3000

for dtype, narrow in (np.float16, np.float16), (BFLOAT16, to_bfloat16):
    T, W = scalar_type(dtype), "tensor<f32>"
    ones, zero = narrow(np.ones(N)), narrow(0)

    def body(*lines):
        return "\n".join([f"^bb0(%a: {T}, %b: {T}):", *lines, f"stablehlo.return %c : {T}"])

    for region in (
        reducer("add", dtype),
        body(f"%n = stablehlo.negate %a : {T}", f"%c = stablehlo.subtract %b, %n : {T}"),
        body(f"%c = func.call @plus_{element_type(dtype)}(%a, %b) : ({T}, {T}) -> {T}"),
        body(f"%one = stablehlo.constant dense<1.0> : {T}",
             f"%term = stablehlo.multiply %b, %one : {T}", f"%sum = stablehlo.add %term, %a : {T}",
             f"%nan = stablehlo.compare NE, %b, %b : ({T}, {T}) -> tensor<i1>",
             f"%c = stablehlo.select %nan, %a, %sum : tensor<i1>, {T}"),
        body(f"%x = stablehlo.convert %a : ({T}) -> {W}",
             f"%y = stablehlo.convert %b : ({T}) -> {W}", f"%sum = stablehlo.add %x, %y : {W}",
             f"%c = stablehlo.convert %sum : ({W}) -> {T}"),
    ):
        suite.check("reduce", [ones, zero], narrow(N), FORMS, dimensions=[0], regions=[region])

    # Each of these terms is too small to move the total by itself, also at compile time.
    suite.check("reduce", [narrow(np.ones(30) / 2), narrow(2048)], narrow(2063), dimensions=[0],
                regions=[reducer("add", dtype)])
    suite.check("reduce", [narrow(np.full(300, 1 + 2**-7)), narrow(1)], narrow((1 + 2**-7)**300),
                FORMS, dimensions=[0], regions=[reducer("multiply", dtype)])
    suite.check("reduce", [ones, np.ones(N, np.int32), zero, np.int32(0)], [narrow(N), np.int32(N)],
                FORMS, dimensions=[0], regions=[f"""
      ^bb0(%a: {T}, %n: tensor<i32>, %b: {T}, %m: tensor<i32>):
        %c = stablehlo.add %a, %b : {T}
        %k = stablehlo.add %n, %m : tensor<i32>
        stablehlo.return %c, %k : {T}, tensor<i32>"""])
    suite.check("reduce_window", [ones, zero], narrow([1000, 2000, 3000]), FORMS,
                window_dimensions=[N], window_strides=[1000],
                padding=dense(np.int64([[2000, 0]])), regions=[reducer("add", dtype)])

    suite.function(f"""(%x: tensor<{N}x{element_type(dtype)}>, %scale: {T}) -> {T} {{
      %zero = stablehlo.constant dense<0.0> : {T}
      %y = "stablehlo.reduce"(%x, %zero) <{{dimensions = array<i64: 0>}}> ({{
        {body(f"%t = stablehlo.multiply %b, %scale : {T}", f"%c = stablehlo.add %a, %t : {T}")}
      }}) : (tensor<{N}x{element_type(dtype)}>, {T}) -> {T}
      return %y : {T}
    }}""").gives([ones, narrow(2)], narrow(2 * N))

    # A region that reads the bits stays in its own type.
    bits = "tensor<i16>"
    suite.check("reduce", [narrow([1, -0.0]), zero], narrow(-1), dimensions=[0], regions=[body(
        f"%x = stablehlo.bitcast_convert %a : ({T}) -> {bits}",
        f"%y = stablehlo.bitcast_convert %b : ({T}) -> {bits}",
        f"%or = stablehlo.or %x, %y : {bits}",
        f"%c = stablehlo.bitcast_convert %or : ({bits}) -> {T}")])
suite.run()
