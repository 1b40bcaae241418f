# RUN: %python %s
"""Long f32 sums lose no term, and are within 1e-5 of the sum of the magnitudes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linalg_case import Generic
from native_object import NativeObject

random = np.random.default_rng(15)
np.seterr(all="ignore")


@dataclass
class Sum(Generic):
    """`terms` takes the inputs at each point, and gives what is added to each of the sums."""

    terms: Callable = lambda a: [a]

    def arrays(self, extents, fill):
        operands = zip(self.shapes(extents), self.dtypes())
        return [
            np.asarray(fill(shape) * (1 + 0.5j if np.dtype(dtype).kind == "c" else 1), dtype)
            for shape, dtype in operands
        ]

    def check(self, results, extents, arrays, tolerance):
        grid = dict(zip(extents, np.indices(extents.values(), sparse=True)))
        size, count = tuple(extents.values()), self.count_inputs()
        places = [eval(f"({text},)" if text else "()", {}, grid) for text in self.indices()]
        wide = [array.astype(np.result_type(array, np.float64)) for array in arrays]
        inputs = [np.broadcast_to(x[place], size) for x, place in zip(wide[:count], places)]
        outputs = zip(results, wide[count:], places[count:], self.terms(*inputs))
        for actual, start, place, terms in outputs:
            number = np.arange(start.size).reshape(start.shape)[place]
            for part in [np.real, np.imag][: 1 + np.iscomplexobj(actual)]:
                want, scale = (
                    take(start) + add_up(number, take(terms), start)
                    for take in (part, lambda x: abs(part(x)))
                )
                got, finite = part(actual), np.isfinite(want)
                assert np.array_equal(got[~finite], want[~finite], equal_nan=True), self
                assert (abs(got - want) <= tolerance * scale)[finite].all(), (self, got, want)


def add_up(number, terms, like):
    number = np.broadcast_to(number, terms.shape)
    return np.bincount(number.ravel(), terms.ravel(), like.size).reshape(like.shape)


def body(*lines, yields="%s : !t"):
    return "\n".join([*lines, f"linalg.yield {yields}"])


ADD = body("%s = arith.addf %acc, %a : !t")
DOT = body("%p = arith.mulf %a, %b : !t", "%s = arith.addf %p, %acc : !t")
COMPLEX_ADD = body("%s = complex.add %acc, %a : !t")
POSITIVE = "%z = arith.constant 0.0 : !t", "%yes = arith.cmpf ogt, %a, %z : !t"
MOMENTS = body(
    "%s = arith.addf %acc, %a : !t", "%p = arith.mulf %a, %a : !t", "%q = arith.addf %p, %at : !t",
    yields="%s, %q : !t, !t",
)
ROWS, COLUMNS = ("i, K -> i", dict(i=5, K=70_001)), ("K, j -> j", dict(K=9_001, j=23))
PAIR, F32 = ("float32", "float32"), ("float32",)


def products(a, b):
    return [a * b]


def moments(a):
    return [a, a * a]


SHAPES = [
    Sum("K -> ", dict(K=1_000_003), ADD),
    Sum(*ROWS, ADD),
    Sum(*COLUMNS, ADD),
    Sum("K, j -> j", dict(K=50_000, j=2), ADD),
    Sum("K, j -> 0, j", dict(K=5_000, j=5), ADD),
    Sum("J, K, L -> ", dict(J=131, K=43, L=37), ADD),
    Sum("J, i, K -> i", dict(J=3_001, i=3, K=19), ADD),
    Sum("i, J, K, j -> j, i", dict(i=2, J=1_001, K=7, j=9), ADD),
    Sum("i, K, 1 -> i", dict(i=6, K=9_000), ADD),
    Sum("K; K -> ", dict(K=400_000), DOT, terms=products),
    Sum("i, K; K, j -> i, j", dict(i=7, j=9, K=9_001), DOT, terms=products),
    Sum("C, x + U; f, C, U -> f, x", dict(f=8, x=5, C=1_700, U=3), DOT, terms=products),
    # Outputs that are not each summed along the same loops.
    Sum("i, K -> i; K", dict(i=700, K=900), MOMENTS, results=PAIR, terms=moments),
    Sum("i, K -> i + K", dict(i=600, K=700), COMPLEX_ADD, "complex64"),
]
BODIES = [
    dict(body=MOMENTS, results=PAIR, terms=moments),
    dict(body=body("%s = arith.subf %acc, %a : !t"), terms=lambda a: [-a]),
    dict(body=body("%s = math.fma %a, %a, %acc : !t"), terms=lambda a: [a * a]),
    dict(body=body("%e = math.ceil %a : !t", "%h = arith.addf %acc, %e : !t",
                   "%s = arith.addf %a, %h : !t"), terms=lambda a: [np.ceil(a) + a]),
    dict(body=body(*POSITIVE, "%n = arith.addf %acc, %a : !t",
                   "%s = arith.select %yes, %n, %acc : !t"),
         terms=lambda a: [np.where(a > 0, a, 0)]),
    dict(body=body(*POSITIVE, "%s = scf.if %yes -> !t {", "%n = arith.addf %acc, %a : !t",
                   "scf.yield %n : !t } else { scf.yield %acc : !t }"),
         terms=lambda a: [np.where(a > 0, a, 0)]),
    dict(body=body("%i = linalg.index 0 : index", "%j = linalg.index 1 : index",
                   "%e = tensor.extract %x0[%i, %j] : SOURCE", "%s = arith.addf %e, %acc : !t")),
    dict(body=COMPLEX_ADD, dtype="complex64"),
    dict(body=body("%re = complex.re %acc : !t", "%im = complex.im %acc : !t",
                   "%x = complex.re %a : !t", "%sum = arith.addf %re, %x : f32",
                   "%s = complex.create %sum, %im : !t"),
         dtype="complex64", terms=lambda a: [a.real]),
    dict(body=body("%w = arith.extf %acc : f32 to !t", "%n = arith.addf %w, %a : !t",
                   "%s = arith.truncf %n : !t to f32", yields="%s : f32"),
         dtype="float64", results=F32),
    dict(body=body("%w = arith.extf %a : f16 to f32", "%s = arith.addf %acc, %w : f32",
                   yields="%s : f32"), dtype="float16", results=F32),
]
SUMS = SHAPES + [Sum(*shape, **how) for how in BODIES for shape in (ROWS, COLUMNS)]

# Something sees the running total, so these are not sums to be made in parts.
LOOKALIKES = [
    Generic("i, K -> i", dict(i=5, K=3_001), text, results=results)
    for text, results in [
        (body("%s = arith.subf %a, %acc : !t"), ()),
        (body("%s = math.fma %acc, %a, %a : !t"), ()),
        (body("%h = arith.addf %acc, %a : !t", "%s = arith.subf %h, %acc : !t"), ()),
        (body(*POSITIVE, "%n = arith.addf %acc, %a : !t", "%s = arith.select %yes, %n, %a : !t"),
         ()),
        (body("%s = arith.addf %acc, %a : !t", "%m = arith.maximumf %at, %s : !t",
              yields="%s, %m : !t, !t"), PAIR),
    ]
]


def whole_numbers(shape):
    return random.integers(-3, 4, shape)


def tenths(shape):
    return np.full(shape, 0.1)


def one_then_crumbs(shape):
    """A running total stays at 1."""
    array = np.full(shape, 2.0**-24)
    array.flat[:1] = 1
    return array


def with_special_values(shape):
    array = tenths(shape)
    for value in np.inf, random.choice([np.nan, -np.inf, 0]):
        array.flat[random.integers(array.size)] = value
    return array


def compile_cases(cases, *flags):
    text = ""
    for n, case in enumerate(cases):
        arrays = [np.empty(*operand) for operand in zip(case.shapes(case.extents), case.dtypes())]
        for name, dynamic in (f"static{n}", False), (f"dynamic{n}", True):
            function = case.function(name, arrays, dynamic)
            text += function.replace("SOURCE", function.split("%x0: ")[1].split(", ")[0])
    return NativeObject(f"module {{\n{text}\n}}", *flags)


def check_sums(cases, *flags):
    module = compile_cases(cases, *flags)
    for n, case in enumerate(cases):
        def check(names, extents, fill, tolerance):
            arrays = case.arrays(extents, fill)
            for name in names:
                case.check(module.call(f"{name}{n}", *arrays), extents, arrays, tolerance)

        check(["static", "dynamic"], case.extents, whole_numbers, 0)
        for fill in tenths, one_then_crumbs, with_special_values:
            check(["static", "dynamic"], case.extents, fill, 1e-5)
        for _ in range(8):
            least = 0 if "+" not in case.loops else 1
            shrunk = {
                loop: max(int((extent + 1) ** random.random() - 0.1), least)
                for loop, extent in case.extents.items()
            }
            check(["dynamic"], shrunk, whole_numbers, 0)
        if case.body == ADD:
            zeros = case.arrays(case.extents, lambda shape: np.full(shape, -0.0))
            for name in "static", "dynamic":
                assert np.signbit(module.call(f"{name}{n}", *zeros)[0]).all(), case


check_sums(SUMS)
check_sums(SHAPES, "--target-cpu", "native")
check_sums([Sum(*ROWS, ADD), Sum("K, j -> j", dict(K=3_000, j=150), ADD)], "-p", "tile-and-fuse")

x = random.normal(size=(5, 3_001)).astype(np.float32)
start = np.zeros(5, np.float32)
free = compile_cases(LOOKALIKES)
strict = compile_cases([*LOOKALIKES, Sum(*ROWS, ADD)], "-p", "lower-to-llvm{reassociate=false}")
for n, case in enumerate(LOOKALIKES):
    inputs = [x, *[start] * len(case.results or [0])]
    for name in f"static{n}", f"dynamic{n}":
        np.testing.assert_array_equal(free.call(name, *inputs), strict.call(name, *inputs))
(total,) = strict.call(f"dynamic{len(LOOKALIKES)}", x, start)
np.testing.assert_array_equal(total, x.cumsum(1)[:, -1])
