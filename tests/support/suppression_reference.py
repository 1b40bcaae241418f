"""Greedy non-maximum suppression in numpy."""

from collections.abc import Callable

import numpy as np

from mlir_text import Array


def random_boxes(rng: np.random.Generator, count: int) -> Array:
    """Their corners come in any order."""
    return rng.uniform(0, 1, (count, 4)).astype(np.float32)


def overlaps(boxes: Array, index: int) -> Array:
    low, high = np.minimum(boxes[:, :2], boxes[:, 2:]), np.maximum(boxes[:, :2], boxes[:, 2:])
    areas = (high - low).prod(1)
    common = np.maximum(np.minimum(high, high[index]) - np.maximum(low, low[index]), 0).prod(1)
    return np.asarray(common / (areas + areas[index] - common))


def choose(
    boxes: Array, scores: Array, quota: int, least: float, rescore: Callable[[Array, Array], Array]
) -> tuple[Array, Array]:
    """Gives the chosen boxes and their scores, which are above `least`."""
    chosen: list[int] = []
    values = []
    while len(chosen) < quota and scores.max(initial=-np.inf) > least:
        chosen.append(int(scores.argmax()))
        values.append(scores.max())
        scores = rescore(scores, overlaps(boxes, chosen[-1]))
        scores[chosen[-1]] = -np.inf
    return np.array(chosen, np.int32), np.array(values, np.float32)
