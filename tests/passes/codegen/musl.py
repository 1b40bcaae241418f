# RUN: %python %s %t
"""Each function of libm that the code calls is in musl too, and gives what glibc's does."""

import subprocess
import sys
from pathlib import Path

import numpy as np

UNARY = """absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor
    log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc""".split()
BINARY = """math.atan2 math.copysign math.powf arith.maximumf arith.maxnumf arith.minimumf
    arith.minnumf arith.remf""".split()
BODIES = {name: f"%r = math.{name} %x : T" for name in UNARY}
BODIES |= {name.replace(".", "_"): f"%r = {name} %x, %y : T" for name in BINARY}
BODIES["fma"] = "%r = math.fma %x, %y, %x : T"
# LLVM turns these two into other calls.
BODIES["sincos"] = "%s = math.sin %x : T %c = math.cos %x : T %r = arith.addf %s, %c : T"
BODIES["exp10"] = "%ten = arith.constant 10.0 : T %r = math.powf %ten, %x : T"
INPUTS = [-2.5, -0.5, -0.0, 0.25, 0.5, 1.5, 2.5, 3.5]

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
functions = [(name, *types) for name in BODIES for types in [("f32", "float"), ("f64", "double")]]
(folder / "m.mlir").write_text("\n".join(
    f"func.func @{name}_T(%x: T, %y: T) -> T {{ {BODIES[name]} return %r : T }}".replace("T", mlir)
    for name, mlir, _ in functions))
calls = "".join(
    f'{c} m_{name}_{mlir}({c}, {c}); printf("%.17g ", m_{name}_{mlir}(inputs[i], 1.25));\n'
    for name, mlir, c in functions)
(folder / "main.c").write_text(f"""#include <stdio.h>
double inputs[] = {{{", ".join(map(str, INPUTS))}}};
int main(void) {{ for (int i = 0; i < {len(INPUTS)}; ++i) {{ {calls} }} }}""")


def run(triple, compiler):
    for command in [["mlird", "compile", "m.mlir", "--target-triple", triple, "-o", "m.o"],
                    [*compiler, "main.c", "m.o", "-lm", "-o", "main"]]:
        subprocess.run(command, cwd=folder, check=True)
    printed = subprocess.check_output(folder / "main").split()
    return np.array([float(word) for word in printed]).reshape(len(INPUTS), -1)


musl = run("x86_64-linux-musl", ["musl-gcc", "-static"])
np.testing.assert_allclose(musl, run("x86_64-linux-gnu", ["cc"]), rtol=1e-6)
for column, (name, _, _) in enumerate(functions):
    if name == "roundeven":
        assert musl[:, column].tobytes() == np.rint(INPUTS).tobytes()

# musl has no fmodf128, and its fmodl would give a wrong value.
quad = "func.func @f(%x: T, %y: T) -> T { %r = arith.remf %x, %y : T return %r : T }"
done = subprocess.run(["mlird", "compile", "-", "--emit", "llvm", "--target-triple",
                       "x86_64-linux-musl"], input=quad.replace("T", "f128"), text=True,
                      capture_output=True)
assert done.returncode == 1 and "has no functions on f128" in done.stderr, done.stderr
