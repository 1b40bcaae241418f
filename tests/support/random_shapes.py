"""Random chains of ops that only move elements, with many sizes of 0 and 1.

A size or an offset is a literal, a constant, or a value that is only known at run time.
"""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlir_text import Array

PADDING = -7


@dataclass
class Tensor:
    name: str
    array: Array
    dynamic: list[bool]

    @property
    def type(self) -> str:
        pairs = zip(self.array.shape, self.dynamic, strict=True)
        return f"tensor<{''.join('?x' if hidden else f'{size}x' for size, hidden in pairs)}i32>"


class RandomShapes:
    """`text` is what follows a function's name. It turns `inputs` into `output`."""

    def __init__(self, seed: int, length: int = 5) -> None:
        self._random = random.Random(seed)
        self._share_dynamic = self._random.choice([0, 0.3, 0.8])
        self._sizes = self._random.choice([[1, 2, 3], [1, 1, 4], [0, 1, 2, 3]])
        self._lines: list[str] = []
        self._inputs: list[Tensor] = []
        x = self._build(length)
        self.inputs = [np.array(0, np.int32), *(given.array for given in self._inputs)]
        self.output = x.array
        parameters = "".join(f", {given.name}: {given.type}" for given in self._inputs)
        self.text = f"""(%given: tensor<i32>{parameters}) -> {x.type} {{
          %padding = arith.constant {PADDING} : i32
          %number = tensor.extract %given[] : tensor<i32>
          %zero = arith.index_cast %number : i32 to index
          {chr(10).join(self._lines)}
          return {x.name} : {x.type}
        }}"""

    def _build(self, length: int) -> Tensor:
        steps = [self._cast, self._transpose, self._expand, self._extract, self._insert]
        steps += [self._pad, self._concat, self._collapse, self._pack, self._unpack, self._negate]
        steps = self._random.sample(steps, 4)
        x = self._input(self._random.choices(self._sizes, k=self._random.randint(0, 3)))
        for step in self._random.choices(steps, k=length):
            if x.array.ndim < 5 and x.array.size < 300:
                x = step(x)
        return x

    def _flags(self, count: int) -> list[bool]:
        return [self._random.random() < self._share_dynamic for _ in range(count)]

    def _line(self, text: str) -> str:
        self._lines.append(f"%v{len(self._lines)} = {text}")
        return f"%v{len(self._lines) - 1}"

    def _index(self, number: int) -> str:
        constant = self._line(f"arith.constant {number} : index")
        if self._random.random() < 0.5:
            return constant
        return self._line(f"arith.addi {constant}, %zero : index")

    def _list(self, numbers: Any, dynamic: list[bool] | None = None) -> str:
        pairs = zip(numbers, self._flags(len(numbers)) if dynamic is None else dynamic)
        return f"[{', '.join(self._index(n) if hidden else str(n) for n, hidden in pairs)}]"

    def _result(self, array: Any, dynamic: list[bool], text: str) -> Tensor:
        """`text` has RESULT where the result's type goes."""
        result = Tensor("", np.array(array, np.int32), dynamic)
        result.name = self._line(text.replace("RESULT", result.type))
        return result

    def _input(self, shape: list[int], dynamic: list[bool] | None = None) -> Tensor:
        number = len(self._inputs)
        array = np.arange(int(np.prod(shape))).reshape(shape) + 1000 * number + 1
        dynamic = self._flags(len(shape)) if dynamic is None else dynamic
        self._inputs.append(Tensor(f"%x{number}", np.array(array, np.int32), dynamic))
        return self._inputs[-1]

    def _into(self, array: Array, dynamic: list[bool], text: str) -> Tensor:
        """`text` also has EMPTY where its destination goes."""
        sizes = [self._index(size) for size, hidden in zip(array.shape, dynamic) if hidden]
        empty = self._result(array, dynamic, f"tensor.empty({', '.join(sizes)}) : RESULT")
        return self._result(array, dynamic, text.replace("EMPTY", empty.name))

    def _cast(self, x: Tensor) -> Tensor:
        text = f"tensor.cast {x.name} : {x.type} to RESULT"
        return self._result(x.array, self._flags(x.array.ndim), text)

    def _negate(self, x: Tensor) -> Tensor:
        twice = self._result(2 * x.array, x.dynamic, f"arith.addi {x.name}, {x.name} : RESULT")
        return self._result(-x.array, x.dynamic, f"arith.subi {x.name}, {twice.name} : RESULT")

    def _transpose(self, x: Tensor) -> Tensor:
        order = self._random.sample(range(x.array.ndim), x.array.ndim)
        text = f"linalg.transpose ins({x.name} : {x.type}) outs(EMPTY : RESULT)"
        dynamic = [x.dynamic[axis] for axis in order]
        return self._into(x.array.transpose(order), dynamic, f"{text} permutation = {order}")

    def _expand(self, x: Tensor) -> Tensor:
        if not x.dynamic:
            text = f"tensor.expand_shape {x.name} [] output_shape [1, 1] : {x.type} into RESULT"
            return self._result(x.array.reshape(1, 1), [False, False], text)
        axis = self._random.randrange(x.array.ndim)
        shape, dynamic, size = list(x.array.shape), list(x.dynamic), x.array.shape[axis]
        factor = self._random.choice([n for n in range(1, max(size, 2) + 1) if size % n == 0])
        shape[axis:axis + 1] = self._random.sample([factor, size // factor], 2)
        dynamic[axis:axis + 1] = self._random.sample(
            [dynamic[axis], dynamic[axis] and self._random.random() < 0.6], 2
        )
        groups = [[n + (n > axis), n + 1][: 1 + (n == axis)] for n in range(x.array.ndim)]
        text = f"tensor.expand_shape {x.name} {groups} output_shape {self._list(shape, dynamic)}"
        return self._result(x.array.reshape(shape), dynamic, f"{text} : {x.type} into RESULT")

    def _collapse(self, x: Tensor) -> Tensor:
        if x.array.ndim < 2:
            return x
        axis = self._random.randrange(x.array.ndim - 1)
        shape, dynamic = list(x.array.shape), list(x.dynamic)
        shape[axis:axis + 2] = [shape[axis] * shape[axis + 1]]
        dynamic[axis:axis + 2] = [dynamic[axis] or dynamic[axis + 1]]
        groups = [[n + (n > axis), n + 1][: 1 + (n == axis)] for n in range(len(shape))]
        text = f"tensor.collapse_shape {x.name} {groups} : {x.type} into RESULT"
        return self._result(x.array.reshape(shape), dynamic, text)

    def _place(self, starts: Any, sizes: Any, steps: Any, dynamic: list[bool]) -> tuple[str, Any]:
        text = f"{self._list(starts)} {self._list(sizes, dynamic)} {self._list(steps)}"
        return text, tuple(slice(a, a + n * s, s) for a, n, s in zip(starts, sizes, steps))

    def _extract(self, x: Tensor) -> Tensor:
        if not x.dynamic or not x.array.size:
            return x
        starts = [self._random.randrange(size) for size in x.array.shape]
        steps = self._random.choices([1, 1, 2], k=len(starts))
        rooms = [len(range(*bounds)) for bounds in zip(starts, x.array.shape, steps)]
        sizes = [min(room, self._random.choice([*self._sizes, room])) for room in rooms]
        dynamic = self._flags(len(sizes))
        text, key = self._place(starts, sizes, steps, dynamic)
        kept = [
            axis
            for axis, size in enumerate(sizes)
            if size != 1 or dynamic[axis] or self._random.random() < 0.5
        ]
        return self._result(
            x.array[key].reshape([sizes[axis] for axis in kept]),
            [dynamic[axis] for axis in kept],
            f"tensor.extract_slice {x.name}{text} : {x.type} to RESULT",
        )

    def _insert(self, x: Tensor) -> Tensor:
        sizes, dynamic = list(x.array.shape), list(x.dynamic)
        for _ in range(self._random.randint(not sizes, 2)):
            axis = self._random.randint(0, len(sizes))
            sizes.insert(axis, 1)
            dynamic.insert(axis, False)
        starts = self._random.choices([0, 1], k=len(sizes))
        steps = self._random.choices([1, 1, 2], k=len(sizes))
        whole = self._input([a + max(n - 1, 0) * s + 1 for a, n, s in zip(starts, sizes, steps)])
        text, key = self._place(starts, sizes, steps, dynamic)
        array = whole.array.copy()
        array[key] = x.array.reshape(sizes)
        text = f"tensor.insert_slice {x.name} into {whole.name}{text} : {x.type} into RESULT"
        return self._result(array, whole.dynamic, text)

    def _pad(self, x: Tensor) -> Tensor:
        if not x.dynamic:
            return x
        low, high = (self._random.choices([0, 0, 2], k=x.array.ndim) for _ in range(2))
        late = self._flags(x.array.ndim)
        indices = ", ".join(f"%i{axis}: index" for axis in range(x.array.ndim))
        return self._result(
            np.pad(x.array, list(zip(low, high)), constant_values=PADDING),
            [a or b for a, b in zip(x.dynamic, late)],
            f"""tensor.pad {x.name} low{self._list(low, late)} high{self._list(high, late)} {{
                ^bb0({indices}): tensor.yield %padding : i32 }} : {x.type} to RESULT""",
        )

    def _concat(self, x: Tensor) -> Tensor:
        if not x.dynamic:
            return x
        axis, shape = self._random.randrange(x.array.ndim), list(x.array.shape)
        shape[axis] = self._random.choice(self._sizes)
        parts = self._random.choices([x, self._input(shape, x.dynamic)], k=2) + [x]
        self._random.shuffle(parts)
        names, types = (", ".join(getattr(p, key) for p in parts) for key in ("name", "type"))
        text = f"tensor.concat dim({axis}) {names} : ({types}) -> RESULT"
        return self._result(np.concatenate([part.array for part in parts], axis), x.dynamic, text)

    def _pack(self, x: Tensor) -> Tensor:
        if not x.dynamic:
            return x
        rank, tile = x.array.ndim, self._random.randint(1, 4)
        axis, order = self._random.randrange(rank), self._random.sample(range(rank), rank)
        shape = list(x.array.shape)
        widths = [(0, -size % tile * (n == axis)) for n, size in enumerate(shape)]
        shape[axis:axis + 1] = [-(-shape[axis] // tile), tile]
        split = np.pad(x.array, widths, constant_values=PADDING).reshape(shape)
        return self._into(
            np.moveaxis(split, axis + 1, -1).transpose([*order, rank]),
            [*(x.dynamic[n] for n in order), False],
            f"""linalg.pack {x.name} padding_value(%padding : i32) outer_dims_perm = {order}
                inner_dims_pos = [{axis}] inner_tiles = [{tile}] into EMPTY : {x.type} -> RESULT""",
        )

    def _unpack(self, x: Tensor) -> Tensor:
        if x.array.ndim < 2 or x.dynamic[-1] or not x.array.size:
            return x
        rank, tile = x.array.ndim - 1, x.array.shape[-1]
        axis, order = self._random.randrange(rank), self._random.sample(range(rank), rank)
        back = [order.index(n) for n in range(rank)]
        shape = [x.array.shape[n] for n in back]
        shape[axis] *= tile
        array = np.moveaxis(x.array.transpose([*back, rank]), -1, axis + 1).reshape(shape)
        return self._into(
            array.take(range(shape[axis] - self._random.randrange(tile)), axis),
            [x.dynamic[n] or hidden for n, hidden in zip(back, self._flags(rank))],
            f"""linalg.unpack {x.name} outer_dims_perm = {order} inner_dims_pos = [{axis}]
                inner_tiles = [{tile}] into EMPTY : {x.type} -> RESULT""",
        )
