# RUN: %python %s
"""Loops free what they allocate, updates are in place, and a reset restores the state."""

import resource

import numpy as np

from plain_library import PlainLibrary

BIG = "tensor<1000000xi32>"
CONSTANTS = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32"""
library = PlainLibrary(f"""
func.func private @set(%t: {BIG}, %i: index, %x: i32) -> {BIG} {{
  %rows = tensor.expand_shape %t [[0, 1]] output_shape [1000000, 1]
      : {BIG} into tensor<1000000x1xi32>
  %row = tensor.splat %x : tensor<1xi32>
  %new = tensor.insert_slice %row into %rows[%i, 0] [1, 1] [1, 1]
      : tensor<1xi32> into tensor<1000000x1xi32>
  %flat = tensor.collapse_shape %new [[0, 1]] : tensor<1000000x1xi32> into {BIG}
  return %flat : {BIG}
}}
func.func @update(%x: {BIG}, %n: index) -> ({BIG}, {BIG}) {{ {CONSTANTS}
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %x) -> {BIG} {{
    %isOdd = arith.index_cast %i : index to i1
    %next = scf.if %isOdd -> {BIG} {{
      %a = tensor.insert %one into %t[%i] : {BIG}
      scf.yield %a : {BIG}
    }} else {{
      %two = arith.constant 2 : i32
      %b = func.call @set(%t, %i, %two) : ({BIG}, index, i32) -> {BIG}
      scf.yield %b : {BIG}
    }}
    scf.yield %next : {BIG}
  }}
  return %r, %x : {BIG}, {BIG}
}}
func.func @blocks(%x: {BIG}, %n: index) -> {BIG} {{ {CONSTANTS}
  cf.br ^head(%c0, %x : index, {BIG})
^head(%i: index, %t: {BIG}):
  %copy = tensor.insert %one into %x[%i] : {BIG}
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^end
^body:
  %m = memref.alloc() : memref<1000000xi32>
  memref.store %one, %m[%i] : memref<1000000xi32>
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %copy : index, {BIG})
^end:
  return %t : {BIG}
}}
ml_program.global private mutable @total(0 : i32) : i32
memref.global @count : memref<i32> = dense<5>
func.func @add(%x: i32, %old: memref<i32>) -> i32 {{
  %before = ml_program.global_load @total : i32
  %after = arith.addi %before, %x : i32
  ml_program.global_store @total = %after : i32
  %count = memref.get_global @count : memref<i32>
  memref.copy %count, %old : memref<i32> to memref<i32>
  memref.store %x, %count[] : memref<i32>
  return %after : i32
}}
""")

# A copy in each trip would move four terabytes.
zeros = np.zeros(1_000_000, np.int32)
updated, same = library.run("update", zeros, np.array(zeros.size))
np.testing.assert_array_equal(updated, np.resize([2, 1], zeros.size))
assert not same.any()

before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
(last,) = library.run("blocks", zeros, np.array(100))
assert np.flatnonzero(last).tolist() == [99]
assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 100_000, "it leaks"

assert library.description["state_bytes"] > 0
ports = library.description["entries"][2]["inputs"]
assert [port.get("in_place") for port in ports] == [None, True]
old = np.array(0, np.int32)
for _ in range(2):
    assert (library.run("add", np.array(3, np.int32), old), old) == ([3], 5)
    assert (library.run("add", np.array(4, np.int32), old), old) == ([7], 3)
    library.reset(0x4B)
