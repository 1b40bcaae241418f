# RUN: %python %s
"""The custom calls of LAPACK that JAX writes for a CPU, against numpy and their definitions."""

import subprocess

import numpy as np

from matrices import adjoint, assert_near, assert_orthonormal, eliminate, keep_triangle
from matrices import positive_definite, random_matrices
from mlir_text import element_type
from value_suite import Suite, lower

TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}
COMPLEX_NAMES = {"syevd": "heevd", "orgqr": "ungqr", "ormqr": "unmqr"}
SHAPES = [(1, 1), (2, 2), (7, 7), (8, 6), (6, 8), (11, 3), (3, 11), (4, 1), (1, 4), (0, 3), (3, 0)]
M, V, REALS, INFO = "?x?x?xT", "?x?xT", "?x?xR", "?xi32"
LAYOUTS = {0: "<> : tensor<0", 1: "<0> : tensor<1", 2: "<[1, 0]> : tensor<2",
           3: "<[1, 2, 0]> : tensor<3"}


def define(name, letter, routine, inputs, results, scalars=(), **options):
    """In types, T is the call's and R its real type. With `scalars`, it is the older form."""
    dtype = np.dtype(TYPES[letter])

    def spell(types):
        real = element_type(np.finfo(dtype).dtype)
        return [f"tensor<{x.replace('T', element_type(dtype)).replace('R', real)}>" for x in types]

    def layouts(types):
        return ", ".join(f"dense{LAYOUTS[x.count('x')]}xindex>" for x in types)

    routine = COMPLEX_NAMES.get(routine, routine) if dtype.kind == "c" else routine
    library = "blas" if scalars and routine == "trsm" else "lapack"
    config = ", ".join(
        f"{key} = " + (f"{ord(value)} : ui8" if isinstance(value, str) else str(value).lower())
        for key, value in options.items())
    operands = ["i32"] * len(scalars) + inputs
    parameters = [f"%x{len(scalars) + i}: {x}" for i, x in enumerate(spell(inputs))]
    constants = [f"%x{i} = stablehlo.constant dense<{x}> : tensor<i32>"
                 for i, x in enumerate(scalars)]
    values, returned = ", ".join(f"%y{i}" for i in range(len(results))), ", ".join(spell(results))
    return f"""func.func @{name}_{letter}({", ".join(parameters)}) -> ({returned}) {{
      {" ".join(constants)}
      {values} = stablehlo.custom_call @{library}_{letter}{routine}{"" if scalars else "_ffi"}(
        {", ".join(f"%x{i}" for i in range(len(operands)))}) {{mhlo.backend_config = {{{config}}},
        operand_layouts = [{layouts(operands)}], result_layouts = [{layouts(results)}]}}
        : ({", ".join(spell(operands))}) -> ({returned})
      return {values} : {returned}
    }}
    """


def define_all(letter):
    uplo, side = ("L", True) if letter in "sz" else ("U", False)
    return "".join([
        define("potrf", letter, "potrf", [M], [M, INFO], uplo=uplo),
        define("getrf", letter, "getrf", [M], [M, "?x?xi32", INFO]),
        define("trsm", letter, "trsm", [M, M], [M], side="R", uplo="U", trans_x="C", diag="N"),
        define("geqrf", letter, "geqrf", [M], [M, V]),
        define("orgqr", letter, "orgqr", [M, V], [M]),
        define("ormqr", letter, "ormqr", [M, V, M], [M], left=side, transpose=letter in "dz"),
        define("syevd", letter, "syevd", [M], [M, REALS, INFO], mode="V", uplo=uplo),
        define("thin", letter, "gesdd", [M], [M, REALS, M, M, INFO], mode="S"),
        define("full", letter, "gesvd", [M], [M, REALS, M, M, INFO], mode="A"),
    ])


def hard_matrices(dtype, m, n):
    """Random, zero, of rank one, with equal values, graded, and near both ends of the range."""
    x = random_matrices(dtype, 8, m, n)
    limits = np.finfo(dtype)
    x[1], x[2], x[3] = 0, 1, np.eye(m, n)[::-1]
    x[4] *= np.logspace(0, -30, n)
    x[5] = np.eye(m, n, 1) + np.eye(m, n) * np.resize([1, 0, -1], n)
    x[6] *= limits.max / 1000
    x[7] *= limits.tiny * 1000
    return x


def check_cholesky(call, dtype, is_lower):
    x = positive_definite(dtype, 3, 9, 9)
    expected = np.linalg.cholesky(x[0])
    x[1, 6, 6], x[2, 2, 2] = 0, np.nan
    factor, info = call("potrf", np.tril(x) if is_lower else np.triu(x))
    assert_near(factor[0], expected if is_lower else adjoint(expected))
    assert info.tolist() == [0, 7, 3]
    other = np.tri(9, k=-1, dtype=bool).T if is_lower else np.tri(9, k=-1, dtype=bool)
    assert np.array_equal(call("potrf", x)[0][:, other], x[:, other])

    triangle, rhs = np.triu(x[:1]), random_matrices(dtype, 1, 2, 9)
    assert_near(call("trsm", keep_triangle(triangle, False), rhs)[0] @ adjoint(triangle), rhs)


def check_lu(call, dtype):
    for m, n in SHAPES:
        x = random_matrices(dtype, 2, m, n)
        x[1, :, 1:3] = 0
        factors, pivots, info = call("getrf", x)
        for i in range(2):
            expected, swaps, _ = eliminate(x[i], lambda z: abs(z.real) + abs(z.imag))
            assert_near(factors[i:i + 1], expected[None])
            assert np.array_equal(pivots[i], swaps + 1)
        assert info.tolist() == [0, 2 * (min(m, n) > 1)]


def check_qr(call, dtype, is_left, is_adjoint):
    for m, n in SHAPES:
        x, k = hard_matrices(dtype, m, n), min(m, n)
        factors, scales = call("geqrf", x)
        if k:
            expected, expected_scales = np.linalg.qr(x[0], "raw")
            assert_near(factors[:1], expected.T[None])
            assert_near(scales[0], expected_scales)
        (q,) = call("orgqr", np.pad(factors[..., :k], [(0, 0), (0, 0), (0, m - k)]), scales)
        assert_orthonormal(q)
        assert_near(q @ np.triu(factors), x)
        q, c = adjoint(q) if is_adjoint else q, random_matrices(dtype, 8, m, m)
        assert_near(call("ormqr", factors, scales, c)[0], q @ c if is_left else c @ q)


def check_eigh(call, dtype, is_lower):
    for n in (0, 1, 2, 3, 9, 30):
        x = hard_matrices(dtype, n, n)
        x += adjoint(x)
        vectors, values, info = call("syevd", keep_triangle(x, is_lower))
        assert not info.any() and np.all(np.diff(values) >= 0)
        assert_orthonormal(vectors)
        assert_near(vectors * values[:, None] @ adjoint(vectors), x)
        if 0 < n < 9:
            assert_near(vectors[:1], np.linalg.eigh(x[:1], "UL"[is_lower])[1])


def check_svd(call, dtype):
    for m, n in [*SHAPES, (30, 28)]:
        x, k = hard_matrices(dtype, m, n), min(m, n)
        for name in ("thin", "full"):
            _, values, u, vh, info = call(name, x)
            assert not info.any() and np.all(np.diff(values) <= 0) and np.all(values >= 0)
            assert (u.shape[2], vh.shape[1]) == ((m, n) if name == "full" else (k, k))
            assert_orthonormal(u)
            assert_orthonormal(adjoint(vh))
            assert_near(u[..., :k] * values[:, None] @ vh[:, :k], x)
            # numpy computes in double precision, where more sweeps may change a sign.
            if 0 < k < 9 and values.dtype == np.float64:
                assert_near(u[:1], np.linalg.svd(x[:1], name == "full")[0])


def check_not_finite(call, dtype):
    x = positive_definite(dtype, 3, 5, 5)
    x[0, 2, 2], x[1, 3, 3] = np.nan, np.inf
    for *arrays, info in (call("syevd", x), call("thin", x)[1:]):
        assert info.tolist() == [1, 1, 0]
        assert all(np.isnan(y[:2]).all() and np.isfinite(y[2]).all() for y in arrays)


def check_static_and_older_forms():
    A, WIDE, PAIR, ONE, WORK = "1x4x4xT", "1x2x4xT", "1x2xT", "1xi32", "9xT"
    module = Suite().build(lower("".join([
        define("values", "d", "gesdd", [WIDE], [WIDE, PAIR, "1x2x2xT", A, ONE], mode="N"),
        define("spectrum", "d", "syevd", [A], [A, "1x4xT", ONE], mode="N", uplo="L"),
        define("potrf", "d", "potrf", [A], [A, ONE], [1, 1, 4]),
        define("getrf", "d", "getrf", [A], [A, "1x4xi32", ONE], [1, 4, 4]),
        define("trsm", "d", "trsm", ["T", A, WIDE], [WIDE], [0, 1, 1, 1, 2, 4, 1]),
        define("geqrf", "d", "geqrf", [A], [A, "1x4xT", ONE, WORK], [1, 4, 4, 9]),
        define("orgqr", "d", "orgqr", [A, "1x4xT"], [A, ONE, WORK], [1, 4, 4, 4, 9]),
        define("syevd", "d", "syevd", [A], [A, "1x4xT", ONE, WORK, "7xi32"], [0, 1, 4]),
        define("gesdd", "d", "gesdd", [WIDE], [WIDE, PAIR, "1x2x2xT", A, ONE, "7xi32", WORK],
               [1, 1, 1, 2, 4, 9]),
    ])))
    a, wide = positive_definite(np.float64, 1, 4, 4), random_matrices(np.float64, 1, 2, 4)
    assert_near(module.call("values_d", wide)[1], np.linalg.svd(wide)[1])
    assert_near(module.call("spectrum_d", a)[1], np.linalg.eigvalsh(a))
    assert_near(module.call("potrf_d", np.tril(a))[0], np.linalg.cholesky(a))
    assert_near(module.call("getrf_d", a)[0][0], eliminate(a[0])[0])
    (solution,) = module.call("trsm_d", np.array(2.0), a, wide)
    assert_near(solution @ adjoint(np.tril(a, -1) + np.eye(4)), 2 * wide)
    factors, scales, info, _ = module.call("geqrf_d", a)
    assert_near(module.call("orgqr_d", factors, scales)[0], np.linalg.qr(a)[0])
    assert not info.any()
    assert_near(module.call("syevd_d", np.triu(a))[0], np.linalg.eigh(a, "U")[1])
    assert_near(module.call("gesdd_d", wide)[3], np.linalg.svd(wide)[2])


def refuses(text, message):
    done = subprocess.run(["mlird", "compile", "-", "-p", "lower-to-linalg"], input=text,
                          capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and message in done.stderr, f"{text}\n{done.stderr}"


module = Suite().build(lower("".join(map(define_all, TYPES))))
for letter, dtype in TYPES.items():
    def call(name, *inputs):
        return module.call(f"{name}_{letter}", *inputs)

    check_cholesky(call, dtype, is_lower=letter in "sz")
    check_lu(call, dtype)
    check_qr(call, dtype, is_left=letter in "sz", is_adjoint=letter in "dz")
    check_eigh(call, dtype, is_lower=letter in "sz")
    check_svd(call, dtype)
    check_not_finite(call, dtype)
check_static_and_older_forms()

potrf = define("f", "s", "potrf", [M], [M, INFO], uplo="L")
refuses(potrf.replace("[1, 2, 0]", "[2, 1, 0]"), "entry 0 of 'operand_layouts' must be [1, 2, 0]")
refuses(potrf.replace("76", "77"), "the option 'uplo' must be the code of one of the letters UL")
refuses(potrf.replace("spotrf", "dpotrf"), "expected f64, but got f32")
refuses(define("f", "s", "orgqr", ["1x2x3xT", "1x2xT"], [M]), "Q has 2 columns, but 3 are asked")
refuses(define("f", "s", "orgqr", ["1x3x2xT", "1x3xT"], [M]), "cannot hold 3 reflectors")
refuses(define("f", "s", "getrf", ["3xT"], [M]), "expected matrices, but got rank 1")
