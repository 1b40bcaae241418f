# RUN: %python %s
"""dot_general, dot and fft."""

import numpy as np

from stablehlo_suite import StablehloSuite

random = np.random.default_rng(0)
suite = StablehloSuite()


def check(equation, x, y, dtype=None, **attributes):
    """The result of `equation` lists the batch, then the free dimensions of each operand."""
    left, right, result = equation.replace("->", ",").split(",")
    batch = [c for c in result if c in left and c in right]
    summed = [c for c in left if c not in result]
    numbers = ", ".join(
        f"{side}_{kind}_dimensions = {[labels.index(c) for c in chosen]}"
        for kind, chosen in [("batching", batch), ("contracting", summed)]
        for side, labels in [("lhs", left), ("rhs", right)]
    )
    dtype = dtype or x.dtype
    expected = np.asarray(np.einsum(equation, x.astype(dtype), y.astype(dtype)))
    numbers = f"#stablehlo.dot<{numbers}>"
    suite.check("dot_general", [x, y], expected, dot_dimension_numbers=numbers, **attributes)


def numbers(*shape, dtype=np.float32):
    return random.integers(-100, 100, shape).astype(dtype)


check("ik,kj->ij", numbers(2, 3), numbers(3, 4))
check("kaibl,lbjka->baij", numbers(2, 3, 4, 1, 5), numbers(5, 1, 2, 2, 3))
check("i,j->ij", numbers(2), numbers(3))
check(",->", numbers(), numbers())
check("ik,kj->ij", numbers(2, 0), numbers(0, 3))
check("k,k->", numbers(3) * np.complex64(1 + 2j), numbers(3) * np.complex64(1j))
check("ik,kj->ij", numbers(3, 2) > 0, numbers(2, 3) > 0)
# The operands are widened, each by its own sign, before they are multiplied.
check("ik,kj->ij", numbers(2, 9, dtype=np.int8), numbers(9, 2, dtype=np.int8), np.int32)
check("ik,kj->ij", numbers(2, 9, dtype=np.uint8), numbers(9, 2, dtype=np.int8), np.int32)
check("ik,kj->ij", numbers(2, 9, dtype=np.float16), numbers(9, 2, dtype=np.float16), np.float32)
# An algorithm rounds nothing, though bf16 cannot hold these factors.
check("ik,kj->ij", numbers(2, 3) + 1000, numbers(3, 4) + 1000,
      algorithm="""#stablehlo.dot_algorithm<
    lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32,
    lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1,
    allow_imprecise_accumulation = false>""")

for x, y in [((3,), (3,)), ((2, 3), (3,)), ((3,), (3, 2)), ((2, 3), (3, 4))]:
    x, y = numbers(*x), numbers(*y)
    suite.check("dot", [x, y], x @ y)

signal = np.float32(np.random.default_rng(0).uniform(-1, 1, (2, 3, 5)))
half = np.complex64(np.fft.rfft2(signal))
for kind, given, lengths, wanted in [("RFFT", signal, [3, 5], half),
                                     ("IRFFT", half, [3, 5], signal),
                                     ("FFT", half, [2, 3, 3], np.complex64(np.fft.fftn(half))),
                                     ("IFFT", half, [3], np.complex64(np.fft.ifft(half)))]:
    suite.check("fft", [given], wanted, ["static", "dynamic"],
                fft_type=f"#stablehlo<fft_type {kind}>", fft_length=lengths)
suite.run()
