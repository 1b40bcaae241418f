"""Philox and Threefry, and the samples that TensorFlow makes of Philox, one number at a time."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlir_text import BFLOAT16, Array, to_bfloat16

WORD = 2**32


@dataclass
class Philox:
    key: int
    counter: int

    @staticmethod
    def from_seed(seed: Array) -> "Philox":
        """As the stateless ops scramble theirs."""
        low, high = (int(part) % 2**64 for part in seed)
        a, b, c, d = Philox(0x02461E293EC8F720, low + (high << 64)).take(4)
        return Philox(a + b * WORD, (c + d * WORD) << 64)

    def skip(self, blocks: int) -> "Philox":
        return Philox(self.key, (self.counter + blocks) % 2**128)

    def words(self) -> Iterator[int]:
        for counter in itertools.count(self.counter):
            a, b, c, d = (counter // WORD**i % WORD for i in range(4))
            for step in range(10):
                keys = self.key + step * 0x9E3779B9, self.key // WORD + step * 0xBB67AE85
                p, q = a * 0xD2511F53, c * 0xCD9E8D57
                a, b, c, d = (x % WORD for x in (
                    q // WORD ^ b ^ keys[0], q, p // WORD ^ d ^ keys[1], p))
            yield from (a, b, c, d)

    def take(self, count: int) -> list[int]:
        return list(itertools.islice(self.words(), count))

    def bits(self, shape: Sequence[int], dtype: Any) -> Array:
        size = np.dtype(dtype).itemsize
        words = np.array(self.take(math.prod(shape) * (2 if size == 8 else 1)), np.uint32)
        bits: Array = words if size == 8 else words.astype(f"u{size}")
        return np.asarray(bits.view(dtype).reshape(shape))

    def integers(self, shape: Sequence[int], low: int, high: int, dtype: Any) -> Array:
        bits = self.bits(shape, f"u{np.dtype(dtype).itemsize}")
        return np.array([low + int(x) % (high - low) for x in bits.flat], dtype).reshape(shape)

    def _fractions(self, dtype: Any) -> Iterator[float]:
        digits, words = 7 if dtype == BFLOAT16 else np.finfo(dtype).nmant, self.words()
        for word in words:
            yield (word * WORD + next(words) if digits > 32 else word) % 2**digits / 2**digits

    def _normals(self, dtype: Any) -> Iterator[float]:
        fractions = self._fractions(np.float64 if dtype == np.float64 else np.float32)
        for u, v in zip(fractions, fractions):
            radius = math.sqrt(-2 * math.log(max(u, 1e-7)))
            yield from (radius * wave(2 * math.pi * v) for wave in (math.sin, math.cos))

    def uniform(self, shape: Sequence[int], dtype: Any) -> Array:
        return _collect(self._fractions(dtype), shape, dtype)

    def normal(self, shape: Sequence[int], dtype: Any) -> Array:
        return _collect(self._normals(dtype), shape, dtype)

    def truncated(self, shape: Sequence[int], dtype: Any) -> Array:
        lanes = 2 if dtype == np.float64 else 4
        groups = (self.skip(64 * first)._normals(dtype) for first in itertools.count(0, lanes))
        kept = (itertools.islice((x for x in group if abs(x) < 2), lanes) for group in groups)
        return _collect(itertools.chain.from_iterable(kept), shape, dtype)

    def categories(self, logits: Array, count: int) -> Array:
        totals = np.where(np.isfinite(logits), np.exp(logits.astype(float)), 0).cumsum(1)
        goals = self.uniform((len(logits), count), np.float64) * totals[:, -1:]
        return np.asarray((totals[:, None] <= goals[..., None]).sum(2))

    def shuffled(self, x: Array) -> Array:
        x = x.copy()
        for i, word in zip(range(len(x) - 1 if x.ndim else 0), self.words()):
            j = i + word % (len(x) - i)
            x[[i, j]] = x[[j, i]]
        return x


def _collect(numbers: Iterator[float], shape: Sequence[int], dtype: Any) -> Array:
    values = np.fromiter(numbers, float, math.prod(shape)).reshape(shape)
    return to_bfloat16(values) if dtype == BFLOAT16 else values.astype(dtype)


def threefry(key: int, counter: int) -> tuple[int, int]:
    keys = [key % WORD, key // WORD, key % WORD ^ key // WORD ^ 0x1BD11BDA]
    x, y = (counter + keys[0]) % WORD, (counter // WORD + keys[1]) % WORD
    for i, distance in zip(range(1, 21), itertools.cycle((13, 15, 26, 6, 17, 29, 16, 24))):
        x = (x + y) % WORD
        y = (y << distance | y >> 32 - distance) % WORD ^ x
        if i % 4 == 0:
            x, y = (x + keys[i // 4 % 3]) % WORD, (y + keys[(i // 4 + 1) % 3] + i // 4) % WORD
    return x, y
