# RUN: %python %s
"""Fused and vectorized code gives the same bits as the plain loops of the stock tools.

Sums that may be reassociated get small whole numbers, which add exactly in any order.
"""

import re
from dataclasses import dataclass

import numpy as np

from linalg_case import Generic
from mlir_text import BFLOAT16, to_bfloat16
from native_module import NativeModule
from native_object import NativeObject, find_cpus

random = np.random.default_rng(9)


@dataclass
class Case(Generic):
    special: bool = False

    def arrays(self, exact, scale=lambda extent: extent):
        shapes = self.shapes({loop: scale(extent) for loop, extent in self.extents.items()})
        return [sample(*operand, exact, self.special) for operand in zip(shapes, self.dtypes())]


def sample(shape, dtype, exact, special=False):
    if dtype is BFLOAT16:
        return to_bfloat16(sample(shape, "float32", exact))
    if special:
        values = [-0.0, 0.0, np.nan, -np.inf, -1.0]
        return np.asarray(random.choice(values, shape, p=[.5, .02, .01, .2, .27]), dtype)
    if np.dtype(dtype).kind == "i":
        return np.asarray(random.integers(-100, 100, shape) | 1, dtype)
    return np.asarray(random.integers(-3, 4, shape) if exact else random.normal(size=shape), dtype)


def fold(op):
    return f"%s = arith.{op} %acc, %a : !t\nlinalg.yield %s : !t"


DOT = "%p = arith.mulf %a, %b : !t\n%s = arith.addf %acc, %p : !t\nlinalg.yield %s : !t"
WIDENING_DOT = """
  %wa = arith.extsi %a : i8 to i32
  %wb = arith.extui %b : i8 to i32
  %p = arith.muli %wa, %wb : i32
  %s = arith.addi %p, %acc : i32
  linalg.yield %s : i32"""
NARROW_DOT = """
  %wa = arith.extf %a : !t to f32
  %wb = arith.extf %b : !t to f32
  %p = arith.mulf %wa, %wb : f32
  %s = arith.addf %acc, %p : f32
  linalg.yield %s : f32"""
ARGMAX = """
  %i = linalg.index 0 : index
  %j = linalg.index 1 : index
  %ij = arith.muli %i, %j : index
  %here = arith.index_cast %ij : index to i64
  %wins = arith.cmpf ogt, %a, %acc : !t
  %best = arith.select %wins, %a, %acc : !t
  %where = arith.select %wins, %here, %at : i64
  linalg.yield %best, %where : !t, i64"""
WEIGHTED = """
  %k = linalg.index 1 : index
  %w = arith.index_cast %k : index to !t
  %p = arith.muli %a, %w : !t
  %s = arith.addi %acc, %p : !t
  linalg.yield %s : !t"""
HORNER = "%p = arith.muli %acc, %a : !t\n%s = arith.addi %p, %a : !t\nlinalg.yield %s : !t"
ROWS, COLUMNS = ("i, K -> i", dict(i=7, K=149)), ("K, j -> j", dict(K=21, j=47))
MATRIX = dict(i=13, j=31, K=9)

CASES = [
    Case("i, K; K, j -> i, j", MATRIX, DOT),
    Case("K, i; j, K -> i, j", MATRIX, DOT, "float64"),
    Case("i, K; K, j -> i, j", MATRIX, WIDENING_DOT, "int8", ("int32",)),
    Case("i, K; j, K -> i, j", MATRIX, NARROW_DOT, BFLOAT16, ("float32",)),
    Case("i, K; K -> i", ROWS[1], NARROW_DOT, "float16", ("float32",)),
    Case("n, i, K; n, K, j -> n, j, i", dict(n=2, **MATRIX), DOT),
    Case("n, i, K; K, j -> n, i, j", dict(n=3, i=4, j=16, K=5), DOT),
    Case("i, K; K -> i", dict(i=9, K=77), DOT),
    Case("K; K, j -> j", dict(j=45, K=19), DOT),
    Case("K; K -> ", dict(K=555), DOT),
    Case("C, y + U, x * 2 + V; f, C, U, V -> f, y, x", dict(f=7, y=2, x=13, C=2, U=2, V=3), DOT),
    Case("x + U, C; f, U, C -> x, f", dict(x=8, f=21, U=3, C=4), DOT),
    Case("c, x + U; c, U -> c, x", dict(c=5, x=43, U=3), DOT),
    Case("J, i, K -> i", dict(J=3, i=5, K=37), fold("addf")),
    Case("J, K, i, u -> i, u", dict(J=3, K=17, i=11, u=1), fold("addf")),
    *(Case(*shape, fold(op), special=op != "addf")
      for shape in (ROWS, COLUMNS) for op in ("addf", "maximumf", "minimumf")),
    *(Case(*ROWS, fold(op), dtype)
      for op, dtype in [("addi", "int8"), ("muli", "int32"), ("xori", "int64"),
                        ("minui", "int16"), ("maxsi", "int32"), ("subi", "int32")]),
    Case(*ROWS, WEIGHTED, "int32"),
    Case(*ROWS, HORNER, "int32"),
    Case(*ROWS, fold("maximumf"), "float16"),
    *(Case(*shape, ARGMAX, results=("float32", "int64")) for shape in (ROWS, COLUMNS)),
]

# x * x is read twice, through a transpose, and by an op that knows its position.
CHAIN = """
  func.func @chain(%x: !m, %y: !m, %start: tensor<23xf32>) -> tensor<23xf32> {
    %e = tensor.empty() : !m
    %square = linalg.mul ins(%x, %x : !m, !m) outs(%e : !m) -> !m
    %placed = linalg.generic {indexing_maps = [#same, #same],
        iterator_types = ["parallel", "parallel"]} ins(%square : !m) outs(%e : !m) {
    ^bb0(%a: f32, %out: f32):
      %i = linalg.index 0 : index
      %n = arith.index_cast %i : index to i32
      %f = arith.sitofp %n : i32 to f32
      %s = arith.subf %a, %f : f32
      linalg.yield %s : f32
    } -> !m
    %turned = linalg.transpose ins(%placed : !m) outs(%e : !m) permutation = [1, 0]
    %both = linalg.add ins(%turned, %square : !m, !m) outs(%e : !m) -> !m
    %updated = linalg.generic {indexing_maps = [#same, #same],
        iterator_types = ["parallel", "parallel"]} ins(%both : !m) outs(%y : !m) {
    ^bb0(%a: f32, %out: f32):
      %s = arith.subf %out, %a : f32
      linalg.yield %s : f32
    } -> !m
    %twice = linalg.add ins(%updated, %updated : !m, !m) outs(%e : !m) -> !m
    %sum = linalg.reduce { arith.addf } ins(%twice : !m) outs(%start : tensor<23xf32>)
        dimensions = [1]
    return %sum : tensor<23xf32>
  }""".replace("!m", "tensor<23x23xf32>").replace("#same", "affine_map<(i, j) -> (i, j)>")


def layers(constants):
    """Enough ops to be outlined. Those that differ only in a constant must stay apart."""
    text = "func.func @layers(%x0: !m, %w: !m) -> !m {\n%e = tensor.empty() : !m"
    for n, constant in enumerate(constants):
        text += f"""
          %c{n} = arith.constant {constant} : i32
          %f{n} = linalg.fill ins(%c{n} : i32) outs(%e : !m) -> !m
          %x{n + 1} = linalg.matmul ins(%x{n}, %w : !m, !m) outs(%f{n} : !m) -> !m"""
    return f"{text}\nreturn %x{len(constants)} : !m\n}}".replace("!m", "tensor<9x9xi32>")


def bits(array):
    """All NaNs count as one, and the two zeros as two."""
    if array.dtype.kind == "f":
        array = np.where(np.isnan(array), np.nan, array)
    return array.tobytes()


def check(cases, cpus, reassociate):
    text = CHAIN + "\n" + layers([1, 2, 1, 3, 2, 4, 5, 1])
    calls = [("chain", [sample(s, "float32", reassociate) for s in [(23, 23), (23, 23), (23,)]])]
    calls.append(("layers", [sample((9, 9), "int32", True) for _ in range(2)]))
    for n, case in enumerate(cases):
        arrays = case.arrays(reassociate)
        text += case.function(f"static{n}", arrays, False)
        text += case.function(f"dynamic{n}", arrays, True)
        calls += [(f"static{n}", arrays), (f"dynamic{n}", arrays)]
        for _ in range(8):
            shrunk = case.arrays(reassociate, lambda extent: int(random.integers(1, extent + 1)))
            calls.append((f"dynamic{n}", shrunk))
        if not re.search("[+*]", case.loops):
            for _ in range(3):
                hollow = case.arrays(reassociate, lambda extent: random.choice([0, extent]))
                calls.append((f"dynamic{n}", hollow))
        if case.loops == ROWS[0] and case.dtype == "float32":
            calls.append((f"static{n}", [np.full_like(array, -0.0) for array in arrays]))
    text = f"module {{\n{text}\n}}"

    # The stock arith-expand takes the two zeros for equal.
    extreme = r"arith\.(maximum|minimum)f (%acc, %a) : (\w+)"
    plain = NativeModule(re.sub(extreme, r"llvm.intr.\1(\2) : (\3, \3) -> \3", text))
    for cpu in cpus:
        pipeline = f"lower-to-llvm{{reassociate={str(reassociate).lower()}}}"
        fast = NativeObject(text, "-p", pipeline, "--target-cpu", cpu)
        for name, arrays in calls:
            for actual, expected in zip(fast.call(name, *arrays), plain.call(name, *arrays)):
                assert bits(actual) == bits(expected), (cpu, pipeline, name, actual, expected)


cpus = find_cpus()
check(CASES, cpus, reassociate=True)
check([case for case in CASES if "addf" in case.body][::3], cpus[-1:], reassociate=False)
