# RUN: %python %s
"""Each scalar op of upstream gives the same for special values as constants and as arguments.

Constants meet MLIR's folders and LLVM's, and arguments neither.
"""

import itertools
import sys

import numpy as np

from mlir_text import BFLOAT16, dense, element_type, tensor_type
from native_object import NativeObject
from special_values import differs, special
from value_suite import lower

REALS = np.float16, BFLOAT16, np.float32, np.float64
cases = []


def check(op, inputs, result=None, types=None):
    """Tries every choice of one element of each input, with each subset of them constant."""
    grids = [grid.ravel() for grid in np.meshgrid(*inputs, indexing="ij")]
    element, result = element_type(inputs[0].dtype), result or inputs[0].dtype
    output = tensor_type(np.empty(len(grids[0]), result))
    lines, forms = [], list(itertools.product("ak", repeat=len(inputs)))
    for n, values in enumerate(inputs):
        type = tensor_type(values)
        lines.append(f"%all{n} = arith.constant {dense(values)}")
        for i in range(len(values)):
            lines.append(f"%i{n}_{i} = arith.constant {i} : index")
            lines.append(f"%a{n}_{i} = tensor.extract %x{n}[%i{n}_{i}] : {type}")
            if values.dtype.kind == "c":
                lines.append(complex_constant(f"%k{n}_{i}", values[i]))
            else:
                lines.append(f"%k{n}_{i} = tensor.extract %all{n}[%i{n}_{i}] : {type}")
    for number, form in enumerate(forms):
        names = []
        for choice in np.ndindex(*map(len, inputs)):
            operands = ", ".join(f"%{form[n]}{n}_{i}" for n, i in enumerate(choice))
            names.append(f"%y{len(lines)}")
            lines.append(f"{names[-1]} = {op} {operands} : {types or element}")
        lines.append(f"%r{number} = tensor.from_elements {', '.join(names)} : {output}")
    parameters = ", ".join(f"%x{n}: {tensor_type(x)}" for n, x in enumerate(inputs))
    outputs = ", ".join([output] * len(forms))
    lines.append(f"return {', '.join(f'%r{n}' for n in range(len(forms)))} : {outputs}")
    text = f"func.func @f{len(cases)}({parameters}) -> ({outputs}) {{\n" + "\n".join(lines) + "\n}"
    cases.append((f"{op} on {element}", text, inputs, grids, forms))


def complex_constant(name, z):
    part = element_type(z.real.dtype)
    re, im = (f"0x{int(x.view(f'u{x.itemsize}')):X} : {part}" for x in (z.real, z.imag))
    return f"{name} = complex.constant [{re}, {im}] : complex<{part}>"


for dtype in REALS:
    x, few, name = special(dtype), special(dtype, few=True), element_type(dtype)
    for op in """absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1
            floor log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh
            trunc""".split():
        check(f"math.{op}", [x])
    for op in "isnan", "isinf", "isfinite", "isnormal":
        check(f"math.{op}", [x], bool)
    for wider in np.float16, np.float32, np.float64:
        if (change := np.dtype(wider).itemsize - x.itemsize) != 0:
            op = "arith.extf" if change > 0 else "arith.truncf"
            check(op, [x], wider, f"{name} to {element_type(wider)}")
    if dtype in (np.float16, np.float64):
        continue
    for op in "addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf":
        check(f"arith.{op}", [few, few])
    # These may take either zero for the larger.
    for op in "maxnumf", "minnumf":
        check(f"arith.{op}", [np.delete(few, 1)] * 2)
    for op in "atan2", "copysign", "powf":
        check(f"math.{op}", [few, few])
    for predicate in "oeq", "olt", "one", "ord", "uge", "une":
        check(f"arith.cmpf {predicate},", [few, few], bool)
    check("math.fpowi", [few, np.int32([0, 1, -1, 2, -3])], types=f"{name}, i32")

z, few = special(np.complex64), special(np.complex64, few=True)
for op in "conj cos exp expm1 log log1p neg rsqrt sign sin sqrt tan tanh".split():
    check(f"complex.{op}", [z])
for op in "abs", "angle":
    check(f"complex.{op}", [z], np.float32)
for op in "add", "sub", "mul", "div":
    check(f"complex.{op}", [few, few])
for op in "pow", "atan2":
    check(f"complex.{op}", [few[:3], few[:3]])

n = special(np.int8)
for op in "addi subi muli andi ori xori maxsi maxui minsi minui".split():
    check(f"arith.{op}", [n, n])
# Division by 0, its overflow and a shift by the whole width are undefined.
for op in "divsi divui remsi remui ceildivsi ceildivui floordivsi".split():
    check(f"arith.{op}", [n, n[(n != 0) & (n != -1)]])
    check(f"arith.{op}", [n[n != -128], np.int8([-1])])
for op in "shli", "shrsi", "shrui":
    check(f"arith.{op}", [n, np.int8([0, 1, 7])])
for op in "absi", "ctlz", "cttz", "ctpop":
    check(f"math.{op}", [n])
check("math.ipowi", [n[n != 0], np.int8([0, 1, -1, 2, -2, 7])])
for op, dtype in itertools.product(("sitofp", "uitofp"), REALS):
    check(f"arith.{op}", [special(np.int64)], dtype, f"i64 to {element_type(dtype)}")

module, faults = NativeObject(lower("\n".join(case[1] for case in cases))), []
for number, (name, _, inputs, grids, forms) in enumerate(cases):
    reference, *others = module.call(f"f{number}", *inputs)
    for form, output in zip(forms[1:], others, strict=True):
        for i in np.flatnonzero(differs(output, reference)):
            given = ", ".join(f"{'constant ' * (f == 'k')}{g[i]}" for f, g in zip(form, grids))
            faults.append(f"{name}: {given} gives {output[i]}, not {reference[i]}")
sys.exit("\n".join(faults) or 0)
