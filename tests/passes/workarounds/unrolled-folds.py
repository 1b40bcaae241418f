# RUN: %python %s
"""Unrolling folds its copies, but not with the folders that are wrong."""

import numpy as np

from value_suite import ObjectSuite

Z, R = "tensor<complex<f32>>", "tensor<f32>"
TRIPS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(3))
suite = ObjectSuite(pipeline="scf-unroll-loops")

z = np.complex64(1 + 4j)
suite.function(f"""(%x: {Z}) -> {Z} {{
  {TRIPS}
  %z = tensor.extract %x[] : {Z}
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%w = %z) -> complex<f32> {{
    %power = complex.exp %w : complex<f32>
    %log = complex.log %power : complex<f32>
    scf.yield %log : complex<f32>
  }}
  %y = tensor.from_elements %last : {Z}
  return %y : {Z}
}}""").gives(z, np.log(np.exp(z)))

suite.function(f"""() -> {R} {{
  {TRIPS}
  %zero = arith.constant 0.0 : f32
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %zero) -> f32 {{
    %angle = math.atan2 %x, %zero : f32
    scf.yield %angle : f32
  }}
  %y = tensor.from_elements %last : {R}
  return %y : {R}
}}""").gives([], np.float32(0))

suite.run()
