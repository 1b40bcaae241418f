"""Inputs and checks for tests of matrix factorizations."""

from typing import Any

import numpy as np

from mlir_text import Array

_random = np.random.default_rng(5)


def random_matrices(dtype: Any, *shape: int) -> Array:
    values = _random.normal(size=shape)
    if np.dtype(dtype).kind == "c":
        return np.asarray(values + 1j * _random.normal(size=shape), dtype)
    return values.astype(dtype)


def adjoint(x: Array) -> Array:
    return np.swapaxes(x, -1, -2).conj()


def positive_definite(dtype: Any, *shape: int) -> Array:
    x = random_matrices(dtype, *shape)
    return np.asarray(x @ adjoint(x) / max(shape[-1], 1) + np.eye(shape[-1]), dtype)


def keep_triangle(x: Array, lower: bool, diagonal: bool = True) -> Array:
    """NaN elsewhere shows whether that is read."""
    kept = np.tri(x.shape[-1], k=0 if diagonal else -1, dtype=bool)
    return np.where(kept if lower else kept.T, x, np.nan).astype(x.dtype)


def eliminate(matrix: Array, size: Any = np.abs) -> tuple[Array, Array, Array]:
    """The LU factors of one matrix, the row that each step swaps in, and the rows' order."""
    a, swaps, order = matrix.copy(), [], np.arange(len(matrix), dtype=np.int32)
    for k in range(min(a.shape)):
        swaps.append(top := k + int(np.argmax(size(a[k:, k]))))
        a[[k, top]], order[[k, top]] = a[[top, k]], order[[top, k]]
        a[k + 1:, k] /= a[k, k] or 1
        a[k + 1:, k + 1:] -= np.outer(a[k + 1:, k], a[k, k + 1:])
    return a, np.array(swaps, np.int32), order


def assert_near(actual: Array, expected: Array) -> None:
    """Up to rounding in the type of `actual`, relative to each matrix's largest element."""
    assert actual.shape == expected.shape, f"got {actual.shape}, expected {expected.shape}"
    axes = tuple(range(min(1, expected.ndim - 1), expected.ndim))
    bound = 400 * np.finfo(actual.dtype).eps * np.abs(expected).max(axes, initial=0)
    error = np.abs(actual - expected).max(axes, initial=0)
    assert np.all(error <= bound), f"got\n{actual}\nexpected\n{expected}"


def assert_orthonormal(columns: Array) -> None:
    products = adjoint(columns) @ columns
    assert_near(products, np.broadcast_to(np.eye(columns.shape[-1]), products.shape))
