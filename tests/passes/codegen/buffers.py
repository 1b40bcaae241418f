# RUN: %python %s
"""Ops that the random programs lack: memrefs beside tensors, vectors, branches between blocks."""

import numpy as np

from value_suite import ObjectSuite

T, ANY, GRID = "tensor<4xi32>", "tensor<?xi32>", "tensor<?x?xi32>"
NUMBERS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(4))
NUMBERS += "%nine = arith.constant 9 : i32\n"
x, grid = np.int32([1, 2, 3, 4]), np.arange(24, dtype=np.int32).reshape(4, 6)
suite = ObjectSuite(shared=f"""
func.func private @double(%x: {T}) -> {T} {{
  %0 = arith.addi %x, %x : {T}
  return %0 : {T}
}}""")


def function(signature, body):
    return suite.function(f"{signature} {{\n{NUMBERS}{body}\n}}")


# A memref keeps its elements when its tensor is updated, and the other way round.
function(f"(%x: {T}) -> ({T}, {T})", f"""
  %y = arith.addi %x, %x : {T}
  %view = bufferization.to_buffer %y read_only : {T} to memref<4xi32>
  %updated = tensor.insert %nine into %y[%c0] : {T}
  %old = memref.load %view[%c0] : memref<4xi32>
  %copy = bufferization.to_buffer %x : {T} to memref<4xi32>
  memref.store %old, %copy[%c3] : memref<4xi32>
  %written = bufferization.to_tensor %copy restrict : memref<4xi32> to {T}
  return %updated, %written : {T}, {T}""").gives(x, [*np.int32([[9, 4, 6, 8], [1, 2, 3, 2]])])

# The function's own buffers are freed, also those that a loop replaces.
function(f"(%x: {T}) -> {T}", f"""
  %first = memref.alloc() : memref<4xi32>
  bufferization.materialize_in_destination %x in writable %first : ({T}, memref<4xi32>) -> ()
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %first) -> memref<4xi32> {{
    %new = memref.alloc() : memref<4xi32>
    linalg.add ins(%old, %old : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    scf.yield %new : memref<4xi32>
  }}
  %y = bufferization.to_tensor %last restrict writable : memref<4xi32> to {T}
  %z = tensor.insert %nine into %y[%c1] : {T}
  return %z : {T}""").gives(x, np.int32([8, 9, 24, 32]))

function(f"(%x: {T}) -> {ANY}", f"""
  %short = memref.alloc() : memref<4xi32>
  bufferization.materialize_in_destination %x in writable %short : ({T}, memref<4xi32>) -> ()
  %long = memref.realloc %short : memref<4xi32> to memref<5xi32>
  %last = arith.addi %c2, %c2 : index
  memref.store %nine, %long[%last] : memref<5xi32>
  %y = bufferization.to_tensor %long restrict : memref<5xi32> to tensor<5xi32>
  %z = tensor.cast %y : tensor<5xi32> to {ANY}
  return %z : {ANY}""").gives(x, np.int32([*x, 9]))

# Views of memrefs, with two dynamic sizes from one and with strides.
STRIDED = "memref<?x?xi32, strided<[?, 2], offset: ?>>"
CUBE = "memref<?x?x?xi32, strided<[?, ?, 2], offset: ?>>"
function(f"(%x: {GRID}) -> tensor<?x?x?xi32>", f"""
  %all = bufferization.to_buffer %x read_only : {GRID} to memref<?x?xi32>
  %rows = tensor.dim %x, %c0 : {GRID}
  %half = arith.divui %rows, %c2 : index
  %odd = memref.subview %all[0, %c1] [%rows, %c3] [1, 2] : memref<?x?xi32> to {STRIDED}
  %cube = memref.expand_shape %odd [[0, 1], [2]] output_shape [%half, %c2, %c3]
      : {STRIDED} into {CUBE}
  %y = bufferization.to_tensor %cube restrict : {CUBE} to tensor<?x?x?xi32>
  return %y : tensor<?x?x?xi32>""").gives(grid, grid[:, 1::2].reshape(2, 2, 3))

# A masked write goes to a copy of the input.
function(f"(%x: {T}) -> {T}", f"""
  %nines = vector.broadcast %nine : i32 to vector<4xi32>
  %mask = vector.create_mask %c2 : vector<4xi1>
  %y = vector.mask %mask {{
    vector.transfer_write %nines, %x[%c1] : vector<4xi32>, {T}
  }} : vector<4xi1> -> {T}
  return %y : {T}""").gives(x, np.int32([1, 9, 9, 4]))

function(f"(%x: {T}) -> {T}", f"""
  %mask = vector.create_mask %c2 : vector<4xi1>
  %lanes = vector.mask %mask {{
    vector.transfer_read %x[%c0], %nine : {T}, vector<4xi32>
  }} : vector<4xi1> -> vector<4xi32>
  %y = vector.transfer_write %lanes, %x[%c0] : vector<4xi32>, {T}
  return %y : {T}""").gives(x, np.int32([1, 2, 9, 9]))

# A loop of branches between blocks swaps two tensors and updates one.
function(f"(%x: {T}, %y: {T}) -> ({T}, {T})", f"""
  cf.br ^test(%c0, %x, %y : index, {T}, {T})
^test(%i: index, %a: {T}, %b: {T}):
  %more = arith.cmpi ult, %i, %c3 : index
  cf.cond_br %more, ^body, ^done
^body:
  %marked = tensor.insert %nine into %a[%i] : {T}
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next, %b, %marked : index, {T}, {T})
^done:
  return %a, %b : {T}, {T}""").gives([x, -x], [np.int32([-1, 9, -3, -4]), np.int32([9, 2, 9, 4])])

function(f"(%x: {T}) -> {T}", f"""
  %double = func.constant @double : ({T}) -> {T}
  %y = func.call_indirect %double(%x) : ({T}) -> {T}
  return %y : {T}""").gives(x, 2 * x)

# A loop yields its buffer in another shape, and starts from a slice.
function(f"(%x: {GRID}) -> {GRID}", f"""
  %twice = arith.addi %x, %x : {GRID}
  %part = tensor.extract_slice %twice[1, 1] [%c2, %c3] [1, 1] : {GRID} to {GRID}
  %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %part) -> {GRID} {{
    %rows = tensor.dim %a, %c0 : {GRID}
    %columns = tensor.dim %a, %c1 : {GRID}
    %flat = tensor.collapse_shape %a [[0, 1]] : {GRID} into {ANY}
    %b = tensor.expand_shape %flat [[0, 1]] output_shape [%columns, %rows] : {ANY} into {GRID}
    scf.yield %b : {GRID}
  }}
  return %y : {GRID}""").gives(grid, 2 * grid[1:3, 1:4].reshape(3, 2))

# A select may choose between two sizes.
function(f"(%x: {ANY}, %y: {ANY}, %given: tensor<i1>) -> {ANY}", f"""
  %first = tensor.extract %given[] : tensor<i1>
  %z = arith.select %first, %x, %y : {ANY}
  return %z : {ANY}""").gives([x, x[:2], True], x).gives([x, x[:2], False], x[:2])

# An op that writes a diagonal keeps the rest of its output.
SQUARE = "tensor<4x4xi32>"
function(f"(%x: {T}, %into: {SQUARE}) -> {SQUARE}", f"""
  %y = linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>],
      iterator_types = ["parallel"]}} ins(%x : {T}) outs(%into : {SQUARE}) {{
    ^bb0(%item: i32, %old: i32): linalg.yield %item : i32
  }} -> {SQUARE}
  return %y : {SQUARE}""").gives([x, np.ones((4, 4), np.int32)], np.diag(x - 1) + 1)

function(f"(%x: {T}, %given: tensor<i32>) -> {ANY}", f"""
  %number = tensor.extract %given[] : tensor<i32>
  %low = arith.index_cast %number : i32 to index
  %y = tensor.pad %x low[%low] high[0] {{ ^bb0(%i: index): tensor.yield %nine : i32 }}
      : {T} to {ANY}
  return %y : {ANY}""").gives([x, np.int32(1)], np.int32([9, *x])).aborts(
    [x, np.int32(-1)], "pads by a negative amount"
)

Z = "tensor<2x2xcomplex<f32>>"
z = np.complex64([[1 + 2j, 3], [-1j, 2 - 1j]])
function(f"(%z: {Z}) -> {Z}", f"""
  %y = linalg.matmul ins(%z, %z : {Z}, {Z}) outs(%z : {Z}) -> {Z}
  return %y : {Z}""").gives(z, z + z @ z)

suite.run()
