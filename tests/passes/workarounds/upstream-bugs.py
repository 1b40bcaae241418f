# RUN: %python %s %S/../../../passes/workarounds/Workarounds.h
"""Each bug that mlird works around is still in upstream, and not in what mlird compiles.

If upstream gets a case right, remove its workaround and keep the case as a plain test.
"""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np

from native_build import run_tool
from native_module import NativeModule
from value_suite import ObjectSuite, assert_matches

NUMBERS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(4))
WRONG = "gives a wrong value"
suite, shown, problems = ObjectSuite(), set(), []


def function(signature, body):
    return f"{signature} {{\n{NUMBERS}{body}\n}}"


def expect_symptom(name, symptom, found):
    shown.add(name)
    if symptom not in found:
        problems.append(f"[{name}] expected that upstream {symptom!r}, but: {found[:600]}")


def run_stock(text, flags, inputs, outputs):
    """Says what happens when the stock tools build and run @f."""
    try:
        module = NativeModule(run_tool("mlir-opt", *flags.split(), text=text))
        results = module.call("f", *inputs)
    except (AssertionError, RuntimeError) as error:
        return str(error)
    try:
        for result, output in zip(results, outputs, strict=True):
            assert_matches(result, output)
    except AssertionError:
        return WRONG
    return "it is right"


def bug(name, flags, symptom, signature, body, inputs, outputs):
    """mlir-opt runs with `flags` before the stock tools build the function."""
    text = function(signature, body)
    inputs, outputs = (list(map(np.asarray, arrays)) for arrays in (inputs, outputs))
    expect_symptom(name, symptom, run_stock(f"func.func @f{text}", flags, inputs, outputs))
    suite.function(text).gives(inputs, outputs)


def run(*command, text):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    return f"exit {done.returncode}\n{done.stdout}{done.stderr}"


CRASH = "PLEASE submit a bug report"
ROW, ANY, GRID, ONE = "tensor<3xi32>", "tensor<?xi32>", "tensor<?x?xi32>", "tensor<i32>"
row, grid = np.int32([1, 2, 3]), np.arange(20, dtype=np.int32).reshape(4, 5)

# Canonicalization.

bug("while-move-if-down", "--canonicalize", WRONG, f"(%x: {ONE}) -> {ONE}", f"""
  %limit = tensor.extract %x[] : {ONE}
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %r:3 = scf.while (%power = %two, %sum = %zero) : (i32, i32) -> (i32, i32, i32) {{
    %more = arith.cmpi slt, %power, %limit : i32
    %next = scf.if %more -> i32 {{
      %twice = arith.muli %power, %two : i32
      scf.yield %twice : i32
    }} else {{ scf.yield %zero : i32 }}
    scf.condition(%more) %next, %next, %sum : i32, i32, i32
  }} do {{
  ^bb0(%power: i32, %term: i32, %sum: i32):
    %new = arith.addi %sum, %term : i32
    scf.yield %power, %new : i32, i32
  }}
  %y = tensor.from_elements %r#2 : {ONE}
  return %y : {ONE}""", [np.int32(10)], [np.int32(4 + 8 + 16)])

for step, output in (
    (f"tensor.extract_slice %a[0][%less][1] : {ANY} to {ANY}", row[:1]),
    (f"tensor.concat dim(0) %a, %x : ({ANY}, {ROW}) -> {ANY}", np.tile(row, 3)),
):
    bug("for-cast", "--canonicalize", WRONG, f"(%x: {ROW}) -> {ANY}", f"""
      %start = tensor.cast %x : {ROW} to {ANY}
      %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %start) -> {ANY} {{
        %size = tensor.dim %a, %c0 : {ANY}
        %less = arith.subi %size, %c1 : index
        %next = {step}
        scf.yield %next : {ANY}
      }}
      return %last : {ANY}""", [row], [output])

for cast, wrapped in ("index_cast", 200 - 256), ("index_castui", 200):
    bug("index-cast-pair", "--canonicalize", WRONG, f"(%x: {ANY}) -> tensor<i64>", f"""
      %size = tensor.dim %x, %c0 : {ANY}
      %byte = arith.{cast} %size : index to i8
      %back = arith.{cast} %byte : i8 to index
      %wide = arith.index_cast %back : index to i64
      %y = tensor.from_elements %wide : tensor<i64>
      return %y : tensor<i64>""", [np.zeros(456, np.int32)], [np.int64(wrapped)])

bug("slice-constant-size", "--canonicalize", WRONG, f"(%x: tensor<2x5x2xi32>) -> {GRID}", f"""
  %y = tensor.extract_slice %x[1, 1, 1] [%c1, %c3, 1] [1, 1, 1] : tensor<2x5x2xi32> to {GRID}
  return %y : {GRID}""", [grid.reshape(2, 5, 2)], [grid.reshape(2, 5, 2)[1:, 1:4, 1]])

bug("empty-slice-at-end", "", "out-of-bounds", f"(%x: tensor<0xi32>) -> {ROW}", f"""
  %five = arith.constant 5 : i32
  %y = tensor.pad %x low[3] high[0] {{ ^bb0(%i: index): tensor.yield %five : i32 }}
      : tensor<0xi32> to {ROW}
  return %y : {ROW}""", [row[:0]], [np.int32([5, 5, 5])])

# Scalars.

Z, REAL = "tensor<complex<f32>>", "tensor<f32>"
z, huge = np.complex64(1 + 4j), np.complex64(1e30 + 1e30j)
for first, second, output in (
    ("exp %z", "log %0", np.log(np.exp(z))),
    ("sub %z, %w", "add %0, %w", np.complex64(0)),
    ("add %z, %w", "sub %0, %w", np.complex64(0)),
):
    bug("complex-folders", "", WRONG, f"(%x: {Z}, %other: {Z}) -> {Z}", f"""
      %z = tensor.extract %x[] : {Z}
      %w = tensor.extract %other[] : {Z}
      %0 = complex.{first} : complex<f32>
      %1 = complex.{second} : complex<f32>
      %y = tensor.from_elements %1 : {Z}
      return %y : {Z}""", [z, huge], [output])

bug("atan2-of-zeros", "--canonicalize", WRONG, f"() -> {REAL}", f"""
  %zero = arith.constant dense<0.0> : {REAL}
  %minus = arith.constant dense<-0.0> : {REAL}
  %y = math.atan2 %zero, %minus : {REAL}
  return %y : {REAL}""", [], [np.float32(np.pi)])

bug("int-to-bf16", "", WRONG, f"(%x: {ONE}) -> tensor<i1>", f"""
  %given = tensor.extract %x[] : {ONE}
  %known = arith.constant {2**30 + 2**22 + 1} : i32
  %first = arith.sitofp %given : i32 to bf16
  %second = arith.sitofp %known : i32 to bf16
  %agree = arith.cmpf oeq, %first, %second : bf16
  %y = tensor.from_elements %agree : tensor<i1>
  return %y : tensor<i1>""", [np.int32(2**30 + 2**22 + 1)], [True])

for name in "expm1", "log1p":
    bug(f"{name}-precision", "", WRONG, f"(%x: {REAL}) -> {REAL}", f"""
      %small = tensor.extract %x[] : {REAL}
      %same = math.{name} %small : f32
      %ratio = arith.divf %same, %small : f32
      %y = tensor.from_elements %ratio : {REAL}
      return %y : {REAL}""", [np.float32(1e-10)], [np.float32(1)])

widened = run("mlir-opt", "--math-extend-to-supported-types", text="""
  func.func @f(%x: f16) -> i1 { %y = math.isnormal %x : f16 return %y : i1 }""")
expect_symptom("isnormal-widened", "math.isnormal %0 : f32", widened)
suite.function(function("(%x: tensor<4xf16>) -> tensor<4xi1>", """
  %y = math.isnormal %x : tensor<4xf16>
  return %y : tensor<4xi1>""")).gives(np.float16([1e-7, 1e-4, 0, np.inf]), np.bool_([0, 1, 0, 0]))

bug("clampf-bounds", "--math-expand-ops=ops=clampf --convert-elementwise-to-linalg", WRONG,
    "(%x: tensor<3xf32>) -> tensor<3xf32>", """
  %low = arith.constant dense<2.0> : tensor<3xf32>
  %high = arith.constant dense<4.0> : tensor<3xf32>
  %y = math.clampf %x to [%low, %high] : tensor<3xf32>
  return %y : tensor<3xf32>""", [np.float32([1, 3, 5])], [np.float32([2, 3, 4])])

LONG = "tensor<i64>"
AS_INDEX = f"""%number = tensor.extract %x[] : {LONG}
  %index = arith.index_cast %number : i64 to index"""
FROM_INDEX = f"""%wide = arith.index_cast %result : index to i64
  %y = tensor.from_elements %wide : {LONG}
  return %y : {LONG}"""
bug("ceildivs-least", "", WRONG, f"(%x: {LONG}) -> {LONG}", f"""{AS_INDEX}
  %result = index.ceildivs %index, %c2
  {FROM_INDEX}""", [np.int64(-2**63)], [np.int64(-2**62)])

# Vectors.

FOUR = "tensor<4xi32>"
for read, write, output in ("", ", %mask", [1, 2, 7, 8]), (", %mask", "", [1, 2, 0, 0]):
    bug("masked-transfer", "--canonicalize", WRONG, f"(%x: {FOUR}, %into: {FOUR}) -> {FOUR}", f"""
      %zero = arith.constant 0 : i32
      %mask = vector.create_mask %c2 : vector<4xi1>
      %lanes = vector.transfer_read %x[%c0], %zero{read} : {FOUR}, vector<4xi32>
      %y = vector.transfer_write %lanes, %into[%c0]{write} : vector<4xi32>, {FOUR}
      return %y : {FOUR}""", np.int32([[1, 2, 3, 4], [5, 6, 7, 8]]), [np.int32(output)])

# Views.

bug("expand-two-dynamic", "", CRASH, f"(%x: {ANY}) -> {GRID}", f"""
  %size = tensor.dim %x, %c0 : {ANY}
  %columns = arith.divui %size, %c2 : index
  %rows = arith.divui %size, %columns : index
  %y = tensor.expand_shape %x [[0, 1]] output_shape [%rows, %columns] : {ANY} into {GRID}
  return %y : {GRID}""", [grid.ravel()], [grid.reshape(2, 10)])

bug("subview-unit-stride", "", CRASH,
    f"(%x: tensor<4x5xi32>, %at: {ONE}) -> tensor<1xi32>", f"""
  %number = tensor.extract %at[] : {ONE}
  %i = arith.index_cast %number : i32 to index
  %y = tensor.extract_slice %x[%i, 2] [1, 1] [2, 1] : tensor<4x5xi32> to tensor<1xi32>
  return %y : tensor<1xi32>""", [grid, np.int32(3)], [grid[3, 2:3]])

bug("escaping-view", "", "not contiguous", f"(%x: {GRID}) -> {GRID}", f"""
  %rows = tensor.dim %x, %c0 : {GRID}
  %columns = tensor.dim %x, %c1 : {GRID}
  %fewer = arith.subi %columns, %c1 : index
  %part = tensor.extract_slice %x[0, 0][%rows, %fewer][1, 1] : {GRID} to {GRID}
  return %part : {GRID}""", [grid], [grid[:, :4]])

bug("scalar-transpose", "", CRASH, f"(%x: {ONE}) -> {ONE}", f"""
  %empty = tensor.empty() : {ONE}
  %y = linalg.transpose ins(%x : {ONE}) outs(%empty : {ONE}) permutation = []
  return %y : {ONE}""", [np.int32(7)], [np.int32(7)])

# Bufferization.

bug("loop-yields-twice", "", WRONG, f"(%x: {ROW}) -> ({ROW}, {ROW})", f"""
  %zero = arith.constant 0 : i32
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %x, %b = %x) -> ({ROW}, {ROW}) {{
    %empty = tensor.empty() : {ROW}
    %sum = linalg.add ins(%a, %b : {ROW}, {ROW}) outs(%empty : {ROW}) -> {ROW}
    scf.yield %sum, %sum : {ROW}, {ROW}
  }}
  %cleared = tensor.insert %zero into %r#0[%c0] : {ROW}
  return %cleared, %r#1 : {ROW}, {ROW}""", [row], [np.int32([0, 8, 12]), 4 * row])

bug("while-writes-input", "", WRONG, f"(%x: {ROW}, %y: {ROW}) -> ({ROW}, {ROW})", f"""
  %zero = arith.constant 0 : i32
  %r:2 = scf.while (%i = %c0, %a = %x) : (index, {ROW}) -> (index, {ROW}) {{
    %cleared = tensor.insert %zero into %a[%i] : {ROW}
    %more = arith.cmpi ult, %i, %c2 : index
    scf.condition(%more) %i, %cleared : index, {ROW}
  }} do {{
  ^bb0(%i: index, %a: {ROW}):
    %next = arith.addi %i, %c1 : index
    scf.yield %next, %y : index, {ROW}
  }}
  return %r#1, %y : {ROW}, {ROW}""", [row, row], [np.int32([1, 2, 0]), row])

bug("empty-reduction", "", WRONG, f"(%x: tensor<?x3xi32>) -> {ROW}", f"""
  %first = arith.constant dense<[1, 2, 3]> : {ROW}
  %last = linalg.reduce ins(%x : tensor<?x3xi32>) outs(%first : {ROW}) dimensions = [0]
      (%term: i32, %earlier: i32) {{ linalg.yield %term : i32 }}
  return %last : {ROW}""", [grid[:0, :3]], [row])

# codegen/random-loops.py has such functions for mlird.
liveness = "--pass-pipeline=builtin.module(func.func(optimize-allocation-liveness))"
escape = run("mlir-opt", liveness, text="""
  func.func @f(%given: memref<i32>, %which: i1) -> i32 {
    %chosen = scf.execute_region -> memref<i32> {
      %own = memref.alloc() : memref<i32>
      %either = arith.select %which, %own, %given : memref<i32>
      memref.dealloc %own : memref<i32>
      scf.yield %either : memref<i32>
    }
    %item = memref.load %chosen[] : memref<i32>
    return %item : i32
  }""")
expect_symptom("liveness-escape", CRASH, escape)

far = """
  %far = memref.alloc() : memref<i32, 1>
  %item = tensor.extract %x[] : tensor<i32>
  memref.store %item, %far[] : memref<i32, 1>
  %same = memref.load %far[] : memref<i32, 1>
  %y = tensor.from_elements %same : tensor<i32>"""
freed = function(f"(%x: {ONE})", f"{far}\nmemref.dealloc %far : memref<i32, 1>\nreturn")
lowered = run("mlir-opt", "--finalize-memref-to-llvm", text=f"func.func @f{freed}")
expect_symptom("free-memory-space", "operand type mismatch", lowered)
suite.function(function(f"(%x: {ONE}) -> {ONE}", f"{far}\nreturn %y : {ONE}")).gives(row[1], row[1])

# Tiling and packing, which upstream only does from a script.


def transform(text, name, step):
    """Runs `step` on the op called `name`, which it sees as %op."""
    return run("mlir-opt", "--transform-interpreter", text=f"""
      module attributes {{transform.with_named_sequence}} {{
        func.func @f{text}
        transform.named_sequence @__transform_main(%root: !transform.any_op) {{
          %op = transform.structured.match ops{{["{name}"]}} in %root
              : (!transform.any_op) -> !transform.op<"{name}">
          {step}
          transform.yield
        }}
      }}""")


def tile(text, name, sizes):
    """`sizes` tile one loop."""
    return transform(text, name, f"""%tile, %loop = transform.structured.tile_using_for %op
        tile_sizes {sizes} : (!transform.op<"{name}">) -> (!transform.any_op, !transform.any_op)""")


def expect_here(text, sizes, answer):
    pipeline = f"tile-and-fuse{{tile-sizes={sizes}}}"
    found = run("mlird", "compile", "-", "-p", pipeline, text=f"func.func @f{text}")
    if answer not in found:
        problems.append(f"expected {answer!r} from mlird, but: {found[:600]}")


unpack = function("(%x: tensor<1x1x4xi32>, %into: tensor<?x1xi32>) -> tensor<?x1xi32>", """
  %y = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %into
      : tensor<1x1x4xi32> -> tensor<?x1xi32>
  return %y : tensor<?x1xi32>""")
lowered = transform(unpack, "linalg.unpack", """%parts:4 = transform.structured.lower_unpack %op
    : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">,
      !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">,
      !transform.op<"tensor.extract_slice">)""")
expect_symptom("unpack-as-slice", "%arg0[0, 0, 0] [1, %dim, 1]", lowered)
suite.function(unpack).gives([grid[None, :1, :4], grid[:3, :1]], grid[0, :3, None])

pad = function(f"(%x: {ROW}) -> {ANY}", f"""
  %five = arith.constant 5 : i32
  %y = tensor.pad %x low[%c1] high[%c2] {{ ^bb0(%i: index): tensor.yield %five : i32 }}
      : {ROW} to {ANY}
  return %y : {ANY}""")
expect_symptom("tiled-pad-type", "doesn't match function result", tile(pad, "tensor.pad", [2]))
expect_here(pad, 2, "scf.for")

inside = function(f"(%x: {ROW}) -> tensor<9xi32>", f"""
  %y = tensor.pad %x low[6] high[0] {{
  ^bb0(%i: index):
    %five = arith.constant 5 : i32
    tensor.yield %five : i32
  }} : {ROW} to tensor<9xi32>
  return %y : tensor<9xi32>""")
expect_symptom("tiled-pad-constant", CRASH, tile(inside, "tensor.pad", [2]))
expect_here(inside, 2, "scf.for")

softmax = function("(%x: tensor<2xf32>, %into: tensor<?xf32>) -> tensor<?xf32>", """
  %y = linalg.softmax dimension(0) ins(%x : tensor<2xf32>) outs(%into : tensor<?xf32>)
      -> tensor<?xf32>
  return %y : tensor<?xf32>""")
parts = transform(softmax, "linalg.softmax", """transform.structured.decompose_interface %op
    : (!transform.op<"linalg.softmax">) -> !transform.any_op""")
expect_symptom("softmax-types", "to match type of corresponding result", parts)
suite.function(softmax).gives([np.float32([3, 3])] * 2, np.float32([0.5, 0.5]))

outside = function(f"(%x: {ANY}) -> {ANY}", f"""
  %far = arith.constant 1000000000 : index
  %size = tensor.dim %x, %far : {ANY}
  %least = affine.min affine_map<()[n] -> (n, 2)>()[%size]
  %empty = tensor.empty(%least) : {ANY}
  %y = linalg.copy ins(%x : {ANY}) outs(%empty : {ANY}) -> {ANY}
  return %y : {ANY}""")
simplify = "--pass-pipeline=builtin.module(func.func(affine-simplify-min-max))"
bounded = run("mlir-opt", simplify, text=f"func.func @f{outside}")
expect_symptom("dim-out-of-range", CRASH, bounded)
expect_here(outside, 2, "asks for dimension 1000000000")

reverse = function("(%x: tensor<4xi32>) -> tensor<4xi32>", """
  %empty = tensor.empty() : tensor<4xi32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%x : tensor<4xi32>) outs(%empty : tensor<4xi32>) {
    ^bb0(%item: i32, %old: i32): linalg.yield %item : i32
  } -> tensor<4xi32>
  return %y : tensor<4xi32>""")
expect_symptom("tiled-falling-index", "but found 3", tile(reverse, "linalg.generic", [2]))
expect_here(reverse, 2, "does not rise evenly")

nothing = function("(%x: tensor<0x4xi32>) -> tensor<0x4xi32>", """
  %y = linalg.add ins(%x, %x : tensor<0x4xi32>, tensor<0x4xi32>) outs(%x : tensor<0x4xi32>)
      -> tensor<0x4xi32>
  return %y : tensor<0x4xi32>""")
expect_symptom("tiled-empty-loop", CRASH, tile(nothing, "linalg.add", [0, 2]))
expect_here(nothing, "0,2", "exit 0")

# Loops and assertions.

# 100 + 100 wraps to -56, so the loop goes on. The folder stops it after one trip.
wraps = function("() -> tensor<i8>", """
  %hundred = arith.constant 100 : i8
  %end = arith.constant 120 : i8
  %last = scf.for %i = %hundred to %end step %hundred iter_args(%seen = %end) -> i8 : i8 {
    scf.yield %i : i8
  }
  %y = tensor.from_elements %last : tensor<i8>
  return %y : tensor<i8>""")
plain, folded = (
    NativeModule(run_tool("mlir-opt", *flags, text=f"func.func @f{wraps}")).call("f")
    for flags in ([], ["--canonicalize"])
)
expect_symptom("for-overflow", "differ", "differ" if plain != folded else "agree")
suite.function(wraps).gives([], np.int8(100))
suite.function(function("(%x: tensor<i8>) -> tensor<i8>", """
  %end = tensor.extract %x[] : tensor<i8>
  %zero = arith.constant 0 : i8
  %two = arith.constant 2 : i8
  %last = scf.for unsigned %i = %zero to %end step %two iter_args(%seen = %end) -> i8 : i8 {
    scf.yield %i : i8
  }
  %y = tensor.from_elements %last : tensor<i8>
  return %y : tensor<i8>""")).gives(np.uint8(255), np.uint8(254))

for case, given, output in (1, 2**32 + 1, 3), (2**32, 0, 3):
    bug("switch-32-bits", "", WRONG, f"(%x: {LONG}) -> {LONG}", f"""{AS_INDEX}
      %result = scf.index_switch %index -> index
      case {case} {{ scf.yield %c2 : index }}
      default {{ scf.yield %c3 : index }}
      {FROM_INDEX}""", [np.int64(given)], [np.int64(output)])

bug("scope-blocks", "", "to have 0 or 1 blocks", f"(%x: {LONG}) -> {LONG}", f"""{AS_INDEX}
  %result = memref.alloca_scope -> index {{
    %cell = memref.alloca() : memref<index>
    %spare = memref.alloc() : memref<index>
    scf.for %i = %c0 to %index step %c1 {{ memref.store %i, %cell[] : memref<index> }}
    memref.copy %cell, %spare : memref<index> to memref<index>
    %last = memref.load %spare[] : memref<index>
    memref.alloca_scope.return %last : index
  }}
  {FROM_INDEX}""", [np.int64(5)], [np.int64(4)])

fails = function("(%x: tensor<i1>)", """
  %holds = tensor.extract %x[] : tensor<i1>
  cf.assert %holds, "it does not hold"
  return""")
lowered = run("mlir-opt", "--convert-cf-to-llvm", text=f"func.func @f{fails}")
expect_symptom("lost-assertion", "llvm.call @puts", lowered)
suite.function(fails).aborts(np.array(False), "it does not hold")

# What mlird refuses.


def refused(name, flags, symptom, answer, signature, body, inputs, outputs):
    text = f"func.func @f{function(signature, body)}"
    expect_symptom(name, symptom, run_stock(text, flags, inputs, outputs))
    found = run("mlird", "compile", "-", "-p", "lower-to-llvm", text=text)
    if answer not in found:
        problems.append(f"expected {answer!r} from mlird, but: {found[:600]}")


refused("truncf-rounding", "", WRONG, "has a rounding mode", "(%x: tensor<f64>) -> tensor<i1>", """
  %wide = tensor.extract %x[] : tensor<f64>
  %cut = arith.truncf %wide toward_zero : f64 to f32
  %one = arith.constant 1.0 : f32
  %isOne = arith.cmpf oeq, %cut, %one : f32
  %y = tensor.from_elements %isOne : tensor<i1>
  return %y : tensor<i1>""", [np.array(1 + 3 * 2.0**-25)], [np.array(True)])

expect_symptom("unknown-dialect", "exit -11", run(
    "mlir-opt", "--allow-unregistered-dialect", "--math-extend-to-supported-types",
    text='"acme.op"() : () -> ()'))

refused("packed-vectors", "", WRONG, "are not whole words",
        "(%x: tensor<8xi1>) -> tensor<i1>", """
  %memory = bufferization.to_buffer %x read_only : tensor<8xi1> to memref<8xi1>
  %lanes = vector.load %memory[%c0] : memref<8xi1>, vector<8xi1>
  %second = vector.extract %lanes[1] : i1 from vector<8xi1>
  %y = tensor.from_elements %second : tensor<i1>
  return %y : tensor<i1>""", [np.ones(8, bool)], [np.array(True)])

HALVES = "".join(f"""
  %low{n} = shufflevector <{2 * n} x i32> %sum{2 * n}, <{2 * n} x i32> poison,
    <{n} x i32> <{", ".join(f"i32 {i}" for i in range(n))}>
  %high{n} = shufflevector <{2 * n} x i32> %sum{2 * n}, <{2 * n} x i32> poison,
    <{n} x i32> <{", ".join(f"i32 {i}" for i in range(n, 2 * n))}>
  %sum{n} = add <{n} x i32> %low{n}, %high{n}""" for n in (8, 4, 2, 1))
# Only the first of four lanes is taken. tests/passes/codegen/lane-sums.py has mlird's values.
expect_symptom("sum-by-halves", "vpdpbusd %xmm1, %xmm0, %xmm2 vmovd", " ".join(run_tool(
    "llc", "-mtriple=x86_64-linux-gnu", "-mcpu=cascadelake", text=f"""
define i32 @f(<16 x i8> %x, <16 x i8> %w) {{
  %a = zext <16 x i8> %x to <16 x i32>
  %b = sext <16 x i8> %w to <16 x i32>
  %sum16 = mul <16 x i32> %a, %b {HALVES}
  %y = extractelement <1 x i32> %sum1, i32 0
  ret i32 %y
}}""").split()))

listed = set(re.findall(r"\[([a-z0-9]+(?:-[a-z0-9]+)+)\]", Path(sys.argv[1]).read_text()))
if listed != shown:
    problems.append(f"listed or shown, but not both: {sorted(listed ^ shown)}")
suite.run()
sys.exit("\n".join(problems) or 0)
