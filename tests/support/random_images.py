"""Random graphs of convolutions and the ops around them, in linalg on wrapping integers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from random_shapes import PADDING, RandomShapes, Tensor

# An index is a sum of loops, each with its factor.
Index = dict[int, int]
Read = tuple[Tensor, Sequence[Index]]


def _loops(numbers: Any) -> list[Index]:
    return [{number: 1} for number in numbers]


def _map(count: int, position: Sequence[Index]) -> str:
    loops = ", ".join(f"d{loop}" for loop in range(count))
    sums = (" + ".join(f"d{loop} * {n}" for loop, n in index.items()) for index in position)
    return f"affine_map<({loops}) -> ({', '.join(text or '0' for text in sums)})>"


class RandomImages(RandomShapes):
    """Most tensors have a batch, channels and two more dimensions, in that order."""

    def _build(self, length: int) -> Tensor:
        self._sizes = [1, 2, 3, 4]
        self._share_dynamic = self._random.choice([0, 0, 0.3, 0.8])
        sides = self._random.choice([[1, 3, 4], [5, 6, 9], [34, 40]])
        shape = [self._random.choice([1, 1, 2]), self._random.choice([1, 3, 4, 8])]
        x = self._input(shape + self._random.choices(sides, k=self._random.choice([1, 2, 2, 2])))
        steps = [self._convolve, self._convolve, self._pool, self._bias, self._add_indices]
        steps += [self._residual, self._join, self._surround, self._resize, self._center]
        steps += self._random.sample(
            [self._transpose, self._expand, self._collapse, self._extract, self._cast, self._pad]
            + [self._insert, self._multiply, self._repeat],
            3,
        )
        self._earlier = [x]
        for step in [self._convolve, *self._random.choices(steps, k=length)]:
            if 3 <= x.array.ndim <= 5 and x.array.size < 40000:
                x = step(x)
                self._earlier.append(x)
        return x

    def _blank(self, shape: Sequence[int], dynamic: list[bool], filled: bool) -> Tensor:
        array = np.full(shape, PADDING, np.int32)
        if filled:
            fill = "linalg.fill ins(%padding : i32) outs(EMPTY : RESULT) -> RESULT"
            return self._into(array, dynamic, fill)
        sizes = [self._index(size) for size, hidden in zip(shape, dynamic) if hidden]
        return self._result(array, dynamic, f"tensor.empty({', '.join(sizes)}) : RESULT")

    def _weights(self, shape: list[int]) -> Tensor:
        if np.prod(shape) > 300 or self._random.random() < 0.3:
            return self._input(shape, [False] * len(shape))
        array = np.reshape(self._random.choices(range(-9, 9), k=int(np.prod(shape))), shape)
        text = f"arith.constant dense<{array.tolist()}> : RESULT"
        return self._result(array, [False] * len(shape), text)

    def _generic(
        self, extents: list[int], rank: int, reads: list[Read], body: str, term: Callable[..., Any]
    ) -> Tensor:
        """The first `rank` loops are the result's, and any others sum the terms `%t`."""
        grid = np.indices(extents, sparse=True)
        elements = [
            x.array[tuple(sum(grid[loop] * n for loop, n in index.items()) for index in position)]
            for x, position in reads
        ]
        terms = np.broadcast_to(term(grid, *elements), extents).astype(np.int32)
        sums = len(extents) > rank
        hidden = {
            loop
            for x, position in reads
            for index, flag in zip(position, x.dynamic)
            for loop in index
            if flag
        }
        out = self._blank(extents[:rank], [loop in hidden for loop in range(rank)], sums)
        positions = [*(position for _, position in reads), _loops(range(rank))]
        maps = ", ".join(_map(len(extents), position) for position in positions)
        kinds = ", ".join(['"parallel"'] * rank + ['"reduction"'] * (len(extents) - rank))
        names, types = (", ".join(getattr(x, key) for x, _ in reads) for key in ("name", "type"))
        arguments = "".join(f"%e{number}: i32, " for number in range(len(reads)))
        end = "%s = arith.addi %out, %t : i32 linalg.yield %s" if sums else "linalg.yield %t"
        return self._result(
            terms.sum(tuple(range(rank, len(extents))), np.int32) + np.int32(PADDING * sums),
            out.dynamic,
            f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
                {f"ins({names} : {types})" if reads else ""} outs({out.name} : RESULT) {{
                ^bb0({arguments}%out: i32): {body} {end} : i32 }} -> RESULT""",
        )

    def _product(self, extents: list[int], rank: int, x: Read, y: Read) -> Tensor:
        body = "%t = arith.muli %e0, %e1 : i32"
        return self._generic(extents, rank, [x, y], body, lambda _, a, b: a * b)

    def _subtract(self, x: Tensor, y: Read) -> Tensor:
        reads: list[Read] = [(x, _loops(range(x.array.ndim))), y]
        body = "%t = arith.subi %e0, %e1 : i32"
        return self._generic(list(x.array.shape), x.array.ndim, reads, body, lambda _, a, b: a - b)

    def _surround(self, x: Tensor) -> Tensor:
        margins = [0, self._random.choice([0, 0, 0, 2]), *[1] * (x.array.ndim - 2)]
        starts = [self._random.randint(0, margin) for margin in margins]
        steps = [1] * (x.array.ndim - 1) + [self._random.choice([1, 1, 1, 2])]
        shape = [n * step + 2 * margin for n, step, margin in zip(x.array.shape, steps, margins)]
        whole = self._blank(shape, x.dynamic, True)
        text, key = self._place(starts, x.array.shape, steps, x.dynamic)
        whole.array[key] = x.array
        text = f"tensor.insert_slice {x.name} into {whole.name}{text} : {x.type} into RESULT"
        return self._result(whole.array, x.dynamic, text)

    def _slide(self, sizes: Sequence[int], first: int, tap: int) -> tuple[Any, Any, list[Index]]:
        """The positions and taps along `sizes`, whose loops start at `first` and `tap`."""
        counts, taps, position = [], [], []
        for axis, size in enumerate(sizes):
            stride, dilation = self._random.choices([1, 1, 1, 2], k=2)
            taps.append(min(self._random.choice([1, 2, 3, 3]), (size - 1) // dilation + 1))
            counts.append((size - 1 - (taps[-1] - 1) * dilation) // stride + 1)
            position.append({first + axis: stride, tap + axis: dilation})
        return counts, taps, position

    def _convolve(self, x: Tensor) -> Tensor:
        if self._random.random() < 0.6:
            x = self._surround(x)
        batch, channels, *sizes = x.array.shape
        groups = self._random.choice([1, 1, channels, 2 - channels % 2])
        outputs = self._random.choice([1, 1, 2] if groups > 2 else [1, 2, 4, 8])
        shape, dynamic = [batch, groups, channels // groups, *sizes], list(x.dynamic)
        dynamic.insert(1, False)
        rank = len(shape)
        parts = [[0], [1, 2], *([axis] for axis in range(3, rank))]
        text = f"tensor.expand_shape {x.name} {parts} output_shape {self._list(shape, dynamic)}"
        x = self._result(x.array.reshape(shape), dynamic, f"{text} : {x.type} into RESULT")
        counts, taps, position = self._slide(sizes, 3, rank + 1)
        weights = self._weights([groups, outputs, shape[2], *taps])
        y = self._product(
            [batch, groups, outputs, *counts, shape[2], *taps],
            rank,
            (x, _loops([0, 1, rank]) + position),
            (weights, _loops([1, 2, *range(rank, rank + 1 + len(taps))])),
        )
        return self._result(
            y.array.reshape(batch, -1, *counts),
            [y.dynamic[0], *y.dynamic[2:]],
            f"tensor.collapse_shape {y.name} {parts} : {y.type} into RESULT",
        )

    def _pool(self, x: Tensor) -> Tensor:
        rank = x.array.ndim
        counts, taps, position = self._slide(x.array.shape[2:], 2, rank)
        window = self._blank(taps, [False] * len(taps), False)
        reads: list[Read] = [(x, _loops([0, 1]) + position)]
        reads.append((window, _loops(range(rank, rank + len(taps)))))
        body = "%t = arith.muli %e0, %padding : i32"
        extents = [*x.array.shape[:2], *counts, *taps]
        return self._generic(extents, rank, reads, body, lambda _, a, b: a * PADDING)

    def _multiply(self, x: Tensor) -> Tensor:
        rank, axis = x.array.ndim, self._random.randrange(1, x.array.ndim)
        extents = [*x.array.shape, x.array.shape[axis]]
        extents[axis] = self._random.choice([1, 3, 8])
        weights = self._weights([extents[axis], extents[rank]])
        position = _loops(rank if loop == axis else loop for loop in range(rank))
        return self._product(extents, rank, (x, position), (weights, _loops([axis, rank])))

    def _bias(self, x: Tensor) -> Tensor:
        kept = [axis == 1 or self._random.random() < 0.3 for axis in range(x.array.ndim)]
        shape = [size if keeps else 1 for size, keeps in zip(x.array.shape, kept)]
        uniform = self._random.random() < 0.2
        y = self._blank(shape, [False] * len(shape), True) if uniform else self._weights(shape)
        return self._subtract(x, (y, [{axis: 1} if k else {} for axis, k in enumerate(kept)]))

    def _center(self, x: Tensor) -> Tensor:
        """Subtracts sums along some axes, which may be broadcast first."""
        shape, rank = list(x.array.shape), x.array.ndim
        order = self._random.sample(range(rank), rank)
        kept = order[: self._random.randrange(rank)]
        extents, body = [shape[axis] for axis in order], "%t = arith.addi %e0, %e0 : i32"
        read = (x, _loops(map(order.index, range(rank))))
        sums = self._generic(extents, len(kept), [read], body, lambda _, a: a + a)
        if self._random.random() < 0.5:
            return self._subtract(x, (sums, _loops(kept)))
        spread = self._generic(shape, rank, [(sums, _loops(kept))], "", lambda _, a: a)
        self._lines[-1] = self._lines[-1].replace("yield %t", "yield %e0")
        return self._subtract(x, (spread, _loops(range(rank))))

    def _add_indices(self, x: Tensor) -> Tensor:
        rank, axis = x.array.ndim, self._random.randrange(x.array.ndim)
        body = f"""%i = linalg.index {axis} : index
            %n = arith.index_cast %i : index to i32 %t = arith.addi %e0, %n : i32"""
        reads: list[Read] = [(x, _loops(range(rank)))]
        return self._generic(list(x.array.shape), rank, reads, body, lambda at, a: a + at[axis])

    def _resize(self, x: Tensor) -> Tensor:
        """Repeats each element of the last dimension."""
        rank, two = x.array.ndim, self._index(2)
        body = "".join(f"%i{axis} = linalg.index {axis} : index " for axis in range(rank))
        body += f"%half = arith.divui %i{rank - 1}, {two} : index "
        outer = "".join(f"%i{axis}, " for axis in range(rank - 1))
        body += f"%t = tensor.extract {x.name}[{outer}%half] : {x.type}"
        shape = [*x.array.shape[:-1], 2 * x.array.shape[-1]]
        return self._generic(shape, rank, [], body, lambda _: x.array.repeat(2, -1))

    def _residual(self, x: Tensor) -> Tensor:
        y = self._random.choice([y for y in self._earlier if y.array.shape == x.array.shape])
        return self._subtract(self._bias(x), (y, _loops(range(x.array.ndim))))

    def _join(self, x: Tensor) -> Tensor:
        """Concatenates `x` with tensors that it was computed from, or that come from it."""
        axis = self._random.choice([1, 1, 1, x.array.ndim - 1])
        alike = [
            y
            for y in self._earlier
            if y.array.ndim == x.array.ndim
            and np.array_equal(np.delete(y.array.shape, axis), np.delete(x.array.shape, axis))
        ]
        parts = [x, *self._random.choices([*alike, self._bias(x)], k=self._random.randint(1, 2))]
        self._random.shuffle(parts)
        dynamic = [any(flags) for flags in zip(*(part.dynamic for part in parts))]
        names, types = (", ".join(getattr(p, key) for p in parts) for key in ("name", "type"))
        text = f"tensor.concat dim({axis}) {names} : ({types}) -> RESULT"
        return self._result(np.concatenate([part.array for part in parts], axis), dynamic, text)

    def _repeat(self, x: Tensor) -> Tensor:
        """A loop that both carries `x` and reads it from outside."""
        bounds = f"{self._index(0)} to {self._index(2)} step {self._index(1)}"
        text = f"""scf.for %trip = {bounds} iter_args(%state = {x.name}) -> RESULT {{
            %next = arith.addi %state, {x.name} : RESULT scf.yield %next : RESULT }}"""
        return self._result(3 * x.array, x.dynamic, text)
