# RUN: %python %s
"""cholesky, triangular_solve, and the custom calls that XLA expands on any platform."""

import itertools
import subprocess

import numpy as np

from matrices import adjoint, eliminate, keep_triangle, positive_definite, random_matrices
from stablehlo_suite import StablehloSuite
from value_suite import lower as lower_module

suite = StablehloSuite()

for dtype, lower, form in [(np.float32, True, "static"), (np.complex128, False, "dynamic")]:
    x = positive_definite(dtype, 2, 2, 6, 6)
    factor = np.linalg.cholesky(x)
    x[1, 0, 4, 4], factor[1, 0] = -1, np.nan
    suite.check("cholesky", [keep_triangle(x, lower)], factor if lower else adjoint(factor),
                [form], lower=lower)
suite.check("cholesky", [np.float16([[4, 2], [9, 10]])], np.float16([[2, 1], [0, 3]]))
suite.check("cholesky", [np.zeros((2, 0, 0))], np.zeros((2, 0, 0)), lower=True)

changes = {"NO_TRANSPOSE": lambda a: a, "TRANSPOSE": lambda a: a.swapaxes(1, 2), "ADJOINT": adjoint}
options = itertools.product([True, False], [True, False], changes)
for number, (left, lower, change) in enumerate(options):
    unit, width = number % 4 == 1, 1 if number % 5 == 0 else 3
    a = positive_definite(np.complex128, 2, 6, 6) * (1 + 0.5j)
    triangle = keep_triangle(a, lower, diagonal=not unit)
    matrix = changes[change](np.nan_to_num(triangle) + unit * np.eye(6))
    x = random_matrices(a.dtype, 2, 6, width) if left else random_matrices(a.dtype, 2, width, 6)
    suite.check("triangular_solve", [triangle, matrix @ x if left else x @ matrix], x,
                ["static" if number % 2 else "dynamic"], left_side=left, lower=lower,
                unit_diagonal=unit, transpose_a=f"#stablehlo<transpose {change}>")

suite.function("""(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = "stablehlo.triangular_solve"(%a, %b) <{left_side = true, lower = true, unit_diagonal = false,
    transpose_a = #stablehlo<transpose NO_TRANSPOSE>}>
    : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}""").gives([np.float32([[0]]), np.float32([[1]])], np.float32([[np.inf]])).aborts(
    [np.ones((2, 3), np.float32)] * 2, "are not square"
).aborts([np.eye(2, dtype=np.float32), np.ones((3, 1), np.float32)], "expected the shape")


def check_call(target, inputs, outputs, **attributes):
    suite.check("custom_call", inputs, outputs, ["static"], call_target_name=f'"{target}"',
                **attributes)


x = random_matrices(np.float64, 5, 3)
check_call("LuDecomposition", [x], eliminate(x))
factors, scales = np.linalg.qr(x, "raw")
check_call("Qr", [x], [factors.T, scales], xla_shape='"(f64[5,3]{1,0}, f64[3]{0})"')
check_call("ProductOfElementaryHouseholderReflectors", [factors.T, scales], np.linalg.qr(x)[0])
x = positive_definite(np.float64, 4, 4)
for lower in (True, False):
    check_call("Eigh", [keep_triangle(x, lower)], np.linalg.eigh(x, "UL"[lower])[::-1],
               backend_config=f'"{lower:d},1,15,0.000010"')
suite.run()

# Two uses share one function, and with static sizes a call allocates nothing.
text = lower_module("""func.func @main(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = stablehlo.cholesky %x : tensor<3x3xf32>
  %1 = stablehlo.cholesky %0 : tensor<3x3xf32>
  return %1 : tensor<3x3xf32>
}""")
assert text.count("func.func private") == 1 and text.count("call @mlird.cholesky") == 2, text
code = subprocess.check_output(["mlird", "compile", "-", "--emit", "obj", "-o", "-"],
                               input=text.encode())
assert b'"allocates":false' in code
