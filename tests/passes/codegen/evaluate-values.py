# RUN: %python %s
"""codegen-evaluate-constants gives the bits that the generated code does.

A case is compiled with its inputs as constants, where no op may be left, and as arguments.
"""

import itertools
import sys

import numpy as np

from mlir_text import BFLOAT16, dense, element_type, from_bfloat16, tensor_type, to_bfloat16
from native_object import NativeObject
from special_values import differs, special
from value_suite import lower

random = np.random.default_rng(21)
cases = []


def add(name, inputs, lines, result, exact=True, expected=None):
    """`lines` make %r of %x0, %x1 and so on. With `expected`, there is no second form."""
    number, end = len(cases), f"{lines}\nreturn %r : {result}\n}}\n"
    constants = "".join(f"%x{n} = arith.constant {dense(x)}\n" for n, x in enumerate(inputs))
    parameters = ", ".join(f"%x{n}: {tensor_type(x)}" for n, x in enumerate(inputs))
    folded = f"func.func @folded{number}() -> {result} {{\n{constants}{end}"
    computed = f"func.func @computed{number}({parameters}) -> {result} {{\n{end}"
    cases.append((name, inputs, folded, computed * (expected is None), exact, expected))


def generic(inputs, output, maps, kinds, body, start="tensor.empty()"):
    """The body makes %y of %a0, %a1 and so on, and of the output's %old."""
    loops = ", ".join(f"d{n}" for n in range(len(kinds)))
    maps = ", ".join(f"affine_map<({loops}) -> ({text})>" for text in maps)
    kinds = ", ".join({"p": '"parallel"', "r": '"reduction"'}[kind] for kind in kinds)
    type, element = tensor_type(output), element_type(output.dtype)
    arguments = "".join(f"%a{n}: {element_type(x.dtype)}, " for n, x in enumerate(inputs))
    return f"""%start = {start} : {type}
        %r = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
        ins({", ".join(f"%x{n}" for n in range(len(inputs)))} :
            {", ".join(map(tensor_type, inputs))}) outs(%start : {type}) {{
        ^bb0({arguments}%old: {element}):
          {body}
          linalg.yield %y : {element}
        }} -> {type}""", type


def scalar(op, inputs, result=None, exact=True):
    """Tries every choice of one element of each input."""
    source, result = element_type(inputs[0].dtype), np.dtype(result or inputs[0].dtype)
    is_cast = result != inputs[0].dtype and "cmp" not in op
    types = f"{source} to {element_type(result)}" if is_cast else source
    dims = [f"d{n}" for n in range(len(inputs))]
    body = f"%y = {op} {', '.join(f'%a{n}' for n in range(len(inputs)))} : {types}"
    output = np.empty([len(x) for x in inputs], result)
    add(f"{op} : {types}", inputs,
        *generic(inputs, output, [*dims, ", ".join(dims)], "p" * len(dims), body), exact)


def widen(x):
    return from_bfloat16(x) if x.dtype == BFLOAT16 else x


def reals(dtype, count, spread=12):
    """Finite numbers, down to the subnormals of f16."""
    values = random.normal(size=count) * 2.0 ** random.integers(-2 * spread, spread, count)
    return to_bfloat16(values) if dtype == BFLOAT16 else values.astype(dtype)


def integers(dtype, *shape):
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)


REALS = np.float16, BFLOAT16, np.float32, np.float64
for dtype in REALS:
    corners, some = special(dtype), reals(dtype, 150)
    x = np.concatenate([corners[~np.isnan(widen(corners))], some])
    finite = x[np.isfinite(widen(x))]
    nonzero, positive = finite[widen(finite) != 0], x[widen(x) > 0]
    for op in "addf", "subf", "mulf":
        scalar(f"arith.{op}", [finite[:40], finite[:40]])
    for op in "divf", "remf":
        scalar(f"arith.{op}", [finite[:40], nonzero[:40]])
    for op in "arith.maximumf", "arith.minimumf", "math.copysign":
        scalar(op, [x[:20], x[:20]])
    for op in "arith.negf math.absf math.floor math.ceil math.round math.roundeven".split():
        scalar(op, [x])
    scalar("math.sqrt", [positive])
    for other in REALS:
        if change := np.dtype(other).itemsize - x.itemsize:
            scalar("arith.extf" if change > 0 else "arith.truncf", [x], other)
    scalar("arith.fptosi", [x[abs(widen(x)) < 128]], np.int8)
    scalar("arith.fptoui", [x[(widen(x) > -1) & (widen(x) < 256)]], np.int8)
    for op in "sitofp", "uitofp":
        shifted = integers(np.int64, 200) >> random.integers(0, 63, 200)
        scalar(f"arith.{op}", [np.concatenate([special(np.int64), shifted])], dtype)

# Every f16, and every number half way between two.
halves = np.arange(0x7C00, dtype=np.uint16).view(np.float16)
scalar("arith.extf", [halves], np.float32)
scalar("arith.truncf", [(halves[1:].astype(np.float32) + halves[:-1]) / 2], np.float16)
x = special(np.float32)
for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split():
    scalar(f"arith.cmpf {predicate},", [x, x], bool)
x = reals(np.float32, 50, spread=2)
for op in "maxnumf", "minnumf":
    scalar(f"arith.{op}", [x, x])
for op in "exp exp2 expm1 log log2 log1p sin cos tanh erf rsqrt".split():
    scalar(f"math.{op}", [abs(x)], exact=False)
scalar("math.powf", [abs(x), x], exact=False)

for dtype in np.int8, np.int64:
    n = np.concatenate([special(dtype), integers(dtype, 8)])
    for op in "addi subi muli andi ori xori maxsi maxui minsi minui".split():
        scalar(f"arith.{op}", [n, n])
    for op in "divsi divui remsi remui ceildivsi ceildivui floordivsi".split():
        scalar(f"arith.{op}", [n, n[(n != 0) & (n != -1)]])
    for op in "shli", "shrsi", "shrui":
        scalar(f"arith.{op}", [n, dtype([0, 1, 8 * n.itemsize - 1])])
    for op in "absi", "ctlz", "ctpop":
        scalar(f"math.{op}", [n])
    for predicate in "eq ne slt sle sgt sge ult ule ugt uge".split():
        scalar(f"arith.cmpi {predicate},", [n, n], bool)
truths = np.array([True, False, True])
for op, x in itertools.product(("arith.extsi", "arith.extui"), (truths, special(np.int16))):
    scalar(op, [x], np.int32)
for dtype in bool, np.int16:
    scalar("arith.trunci", [special(np.int64)], dtype)
scalar("arith.addi", [truths, truths])
scalar("arith.bitcast", [special(np.float32)], np.int32)

SUM = "%w = arith.extsi %a0 : i8 to i32\n %y = arith.addi %old, %w : i32"
w = integers(np.int8, 150, 3, 40)
for kinds in "prr", "rrp", "rpr", "prp", "rrr":
    kept = [n for n, kind in enumerate(kinds) if kind == "p"]
    start = integers(np.int32, *(w.shape[n] for n in kept))
    maps = ["d0, d1, d2", ", ".join(f"d{n}" for n in kept)]
    first = "arith.constant " + dense(start).split(" : ")[0]
    add(f"a sum over {kinds}", [w], *generic([w], start, maps, kinds, SUM, first))

signal, taps = reals(np.float32, 300, spread=1), reals(np.float32, 5, spread=1)
total = np.zeros(148, np.float32)
for tap in range(5):
    total += signal[4 - tap::2][:148] * taps[tap]
add("a convolution", [signal, taps], *generic(
    [signal, taps], total, ["d0 * 2 + 4 - d1", "d1", "d0"], "pr",
    "%p = arith.mulf %a0, %a1 : f32\n %y = arith.addf %old, %p : f32",
    "arith.constant dense<0.0>"), expected=total)

rows, table = random.integers(-9, 9, 200), integers(np.int16, 9, 30)
add("a gather", [rows, table], *generic([rows], table[rows], ["d0", "d0, d1"], "pp", f"""
    %zero = arith.constant 0 : index
    %size = arith.constant 9 : index
    %i = arith.index_cast %a0 : i64 to index
    %isNegative = arith.cmpi slt, %i, %zero : index
    %row = scf.if %isNegative -> index {{
      %wrapped = arith.addi %i, %size : index
      scf.yield %wrapped : index
    }} else {{
      scf.yield %i : index
    }}
    %column = linalg.index 1 : index
    %y = tensor.extract %x1[%row, %column] : {tensor_type(table)}"""))


def move(x, old, new):
    """A random op that only moves elements, and its result."""
    source, dims = f"{old} : {tensor_type(x)}", range(x.ndim)
    starts = [int(random.integers(size // 2 + 1)) for size in x.shape]
    steps = random.integers(1, 3, x.ndim).tolist()
    part = tuple(slice(start, None, step) for start, step in zip(starts, steps))
    place = f"{starts} {list(x[part].shape)} {steps}"

    def structured(op, y, tail):
        return y, f"""{new}e = tensor.empty() : {tensor_type(y)}
            {new} = linalg.{op} ins({source}) outs({new}e : {tensor_type(y)}) {tail}"""

    kind = random.choice(["transpose", "broadcast", "slice", "insert", "collapse", "expand"])
    if kind == "broadcast" and x.nbytes < 5000:
        axis = int(random.integers(x.ndim + 1))
        return structured(kind, np.stack([x] * 3, axis), f"dimensions = [{axis}]")
    if kind == "slice":
        return x[part], f"{new} = tensor.extract_slice {old}{place} : " \
            f"{tensor_type(x)} to {tensor_type(x[part])}"
    if kind == "insert":
        y, other = x.copy(), random.permuted(x[part])
        y[part] = other
        return y, f"""{new}p = arith.constant {dense(other)}
            {new} = tensor.insert_slice {new}p into {old}{place} :
                {tensor_type(other)} into {tensor_type(x)}"""
    if kind == "collapse" and x.ndim > 1:
        y = x.reshape(-1, *x.shape[2:])
        return y, f"{new} = tensor.collapse_shape {old} {[[0, 1], *([n] for n in dims[2:])]} : " \
            f"{tensor_type(x)} into {tensor_type(y)}"
    if kind == "expand" and x.shape[0] % 2 == 0:
        y = x.reshape(2, -1, *x.shape[1:])
        return y, f"{new} = tensor.expand_shape {old} {[[0, 1], *([n + 1] for n in dims[1:])]} " \
            f"output_shape {list(y.shape)} : {tensor_type(x)} into {tensor_type(y)}"
    order = random.permutation(x.ndim).tolist()
    return structured("transpose", x.transpose(order), f"permutation = {order}")


for number in range(60):
    shape = random.permutation([[4, 6, 1, 3], [2, 18, 8], [260, 18]][number % 3])
    dtype = [np.int8, np.float16, np.float32, np.int64, np.complex128][number % 5]
    x = first = random.integers(-128, 128, shape).astype(dtype)
    names, lines = ["%x0", *(f"%v{n}" for n in range(5)), "%r"], []
    for old, new in itertools.pairwise(names):
        x, line = move(x, old, new)
        lines.append(line)
    add(f"moves {number}", [first], "\n".join(lines), tensor_type(x), expected=x)

folded = lower("".join(case[2] for case in cases), "codegen-evaluate-constants")
both = folded.replace("module {", "module {\n" + "".join(case[3] for case in cases), 1)
module, faults = NativeObject(both), []
for number, (name, inputs, _, _, exact, expected) in enumerate(cases):
    text = folded.split(f"@folded{number}(")[1].split("return")[0]
    if "linalg.generic" in text or "linalg.transpose" in text or "_slice" in text:
        faults.append(f"{name} is left for run time")
    [actual] = module.call(f"folded{number}")
    if expected is None:
        [expected] = module.call(f"computed{number}", *inputs)
    if actual.tobytes() != expected.tobytes() and (exact or differs(actual, expected).any()):
        wrong = actual != expected
        faults.append(f"{name} gives {actual[wrong][:4]}, not {expected[wrong][:4]}")
sys.exit("\n".join(faults) or 0)
