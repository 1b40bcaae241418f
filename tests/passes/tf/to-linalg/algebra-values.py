# RUN: %python %s
"""The factorizations of tf.linalg. Their algorithms are tested with StableHLO's LAPACK calls."""

import numpy as np

from matrices import adjoint, eliminate, keep_triangle, positive_definite, random_matrices
from operator_suite import Input
from tf_suite import TFSuite

suite = TFSuite()
for dtype, forms in [(np.float64, ["static"]), (np.complex128, ["dynamic"])]:
    def check(operator, inputs, outputs, **attributes):
        suite.check(operator, inputs, outputs, forms, **attributes)

    definite, x = positive_definite(dtype, 2, 4, 4), random_matrices(dtype, 2, 4, 4)
    rhs, tall = random_matrices(dtype, 2, 4, 3), random_matrices(dtype, 2, 5, 3)
    nothing = np.zeros(0, dtype)

    check("Cholesky", [keep_triangle(definite, True)], np.linalg.cholesky(definite))
    check("MatrixTriangularSolve", [keep_triangle(definite, True)[:, None], rhs],
          np.linalg.solve(np.tril(definite)[:, None], rhs[None]))
    check("MatrixTriangularSolve", [definite, rhs],
          np.linalg.solve(adjoint(np.triu(definite)), rhs), lower=False, adjoint=True)
    check("MatrixSolve", [x, rhs], np.linalg.solve(adjoint(x), rhs), adjoint=True)
    check("MatrixInverse", [x], np.linalg.inv(x))
    factors, _, order = eliminate(x[0])
    check("Lu", [x[0]], [factors, order.astype(np.int64)])

    x = x.copy()
    x[1, :, 2] = 0
    suite.node("MatrixInverse", [Input(x, forms[0])], [x]).aborts([x], "is not invertible")
    check("MatrixDeterminant", [x], np.linalg.det(x))
    check("LogMatrixDeterminant", [x], [y.astype(dtype) for y in np.linalg.slogdet(x)])
    check("MatrixDeterminant", [np.zeros((2, 0, 0), dtype)], np.ones(2, dtype))

    check("Qr", [tall], np.linalg.qr(tall))
    check("Qr", [tall], np.linalg.qr(tall, "complete"), full_matrices=True)
    check("Qr", [adjoint(tall)], np.linalg.qr(adjoint(tall)))

    values, vectors = np.linalg.eigh(definite)
    check("SelfAdjointEigV2", [keep_triangle(definite, True)], [values.astype(dtype), vectors])
    check("SelfAdjointEigV2", [definite], [values.astype(dtype), nothing], compute_v=False)
    u, values, vh = np.linalg.svd(tall)
    check("Svd", [tall], [values.astype(dtype), u, adjoint(vh)], full_matrices=True)
    check("Svd", [tall], [values.astype(dtype), nothing, nothing], compute_uv=False)
suite.run()
