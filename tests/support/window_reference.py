"""Convolution and pooling as plain loops over images with the channels first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mlir_text import Array

Position = tuple[int, ...]


def same_pads(
    extents: Sequence[int], sizes: Sequence[int], strides: Sequence[int], dilations: Sequence[int]
) -> list[tuple[int, int]]:
    """An odd element goes to the end."""
    totals = [
        max((-(-n // s) - 1) * s + (k - 1) * d + 1 - n, 0)
        for n, k, s, d in zip(extents, sizes, strides, dilations)
    ]
    return [(total // 2, total - total // 2) for total in totals]


def _first_greatest(pairs: Array) -> Array:
    """Along the first axis, by the real part."""
    return np.take_along_axis(pairs, pairs.real.argmax(0)[None], 0).squeeze(0)


@dataclass
class Window:
    """Each list has an entry for each spatial dimension."""

    extents: Sequence[int]
    sizes: Sequence[int]
    strides: Sequence[int]
    dilations: Sequence[int]
    pads: Sequence[tuple[int, int]]

    @property
    def counts(self) -> Position:
        rows = zip(self.extents, self.sizes, self.strides, self.dilations, self.pads)
        return tuple((n + sum(p) - (k - 1) * d - 1) // s + 1 for n, k, s, d, p in rows)

    def taps(self, window: Position) -> Iterator[tuple[Position, Position]]:
        """The elements of a window that are not padding: where in it, and where in the input."""
        for offset in np.ndindex(*self.sizes):
            rows = zip(window, offset, self.strides, self.dilations, self.pads)
            at = tuple(w * s + k * d - p[0] for w, k, s, d, p in rows)
            if all(0 <= i < n for i, n in zip(at, self.extents)):
                yield offset, at

    def pool(self, x: Array, reduce: Callable[[Array], Array]) -> Array:
        """`reduce` is given the elements of a window along the first axis."""
        pixels = np.moveaxis(x, (0, 1), (-2, -1))
        results = [
            reduce(np.stack([pixels[at] for _, at in self.taps(window)]))
            for window in np.ndindex(*self.counts)
        ]
        return np.stack(results, -1).reshape(x.shape[:2] + self.counts)

    def argmax(self, x: Array) -> Array:
        """The row-major offset in `x` of each window's first maximum."""
        offsets = np.arange(x.size).reshape(x.shape)
        pairs = np.stack([x, offsets], -1).astype(np.float64).view(np.complex128)[..., 0]
        best = self.pool(pairs, _first_greatest)
        winners: Array = best.imag.astype(np.int64)
        return winners

    def convolve(self, x: Array, w: Array, dy: Array) -> tuple[Array, Array, Array]:
        """For an OIHW filter: the result, and the gradients for `x` and `w` given `dy`."""
        groups = x.shape[1] // w.shape[1]
        y, dx, dw = np.zeros_like(dy), np.zeros_like(x), np.zeros_like(w)
        runs = zip(
            *(np.split(image, groups, 1) for image in (x, dx, y, dy)),
            *(np.split(weights, groups, 0) for weights in (w, dw)),
        )
        for xs, dxs, ys, dys, ws, dws in runs:
            for window in np.ndindex(*self.counts):
                for offset, at in self.taps(window):
                    ys[(..., *window)] += xs[(..., *at)] @ ws[(..., *offset)].T
                    dxs[(..., *at)] += dys[(..., *window)] @ ws[(..., *offset)]
                    dws[(..., *offset)] += dys[(..., *window)].T @ xs[(..., *at)]
        return y, dx, dw
