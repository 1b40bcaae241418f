"""Builds tfl graphs together with the values that numpy gives them."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlir_text import Array, dense, tensor_type
from value_suite import Suite, lower

NO_ACTIVATION = 'fused_activation_function = "NONE"'
FAST_MATH = "tfl-optimize{fast-math=true}"


@dataclass(frozen=True)
class Tensor:
    name: str
    type: str
    array: Array


class Graph:
    def __init__(self, seed: int = 0) -> None:
        self.random = np.random.default_rng(seed)
        self._inputs: list[Tensor] = []
        self._lines: list[str] = []

    def _draw(self, shape: tuple[int, ...]) -> Array:
        """Quarters keep sums exact in any order."""
        return np.asarray(self.random.integers(-9, 10, shape) / 4, np.float32)

    def input(self, *shape: int) -> Tensor:
        array = self._draw(shape)
        self._inputs.append(Tensor(f"%x{len(self._inputs)}", tensor_type(array), array))
        return self._inputs[-1]

    def op(self, kind: str, operands: list[Tensor], result: Any, options: str = "") -> Tensor:
        array = np.array(result, order="C")
        type_ = "none" if kind == "no_value" else tensor_type(array)
        names, types = (", ".join(getattr(x, part) for x in operands) for part in ("name", "type"))
        name = f"%{len(self._lines)}"
        self._lines.append(f'{name} = "tfl.{kind}"({names}) <{{{options}}}> : ({types}) -> {type_}')
        return Tensor(name, type_, array)

    def constant(self, values: Any, dtype: Any = np.float32) -> Tensor:
        array = np.array(values, dtype)
        return self.op("pseudo_const", [], array, f"value = {dense(array)}")

    def weights(self, *shape: int) -> Tensor:
        return self.constant(self._draw(shape))

    def indices(self, values: Any) -> Tensor:
        return self.constant(values, np.int32)

    def transpose(self, x: Tensor, *order: int) -> Tensor:
        return self.op("transpose", [x, self.indices(order)], x.array.transpose(order))

    def reshape(self, x: Tensor, *shape: int) -> Tensor:
        return self.op("reshape", [x, self.indices(shape)], x.array.reshape(shape))

    def broadcast(self, x: Tensor, *shape: int) -> Tensor:
        return self.op("broadcast_to", [x, self.indices(shape)], np.broadcast_to(x.array, shape))

    def binary(self, kind: str, x: Tensor, y: Tensor) -> Tensor:
        fusing = {"add": "add", "sub": "subtract", "mul": "multiply", "div": "divide"}
        with np.errstate(all="ignore"):
            result = getattr(np, fusing.get(kind, kind))(x.array, y.array)
        return self.op(kind, [x, y], result, NO_ACTIVATION if kind in fusing else "")

    def relu(self, x: Tensor) -> Tensor:
        return self.op("relu", [x], np.maximum(x.array, np.float32(0)))

    def matmul(self, x: Tensor, y: Tensor, adj_x: bool = False, adj_y: bool = False) -> Tensor:
        a, b = (t.array.swapaxes(-1, -2) if adj else t.array for t, adj in ((x, adj_x), (y, adj_y)))
        return self.op("batch_matmul", [x, y], a @ b, f"adj_x = {adj_x}, adj_y = {adj_y}".lower())

    def index(self, x: Tensor, *key: Any) -> Tensor:
        """A strided_slice, given as numpy's index."""
        ranges = [k if isinstance(k, slice) else slice(0, 0) for k in key]
        begin = [k if isinstance(k, int) else r.start or 0 for k, r in zip(key, ranges)]
        bounds = (begin, [r.stop or 0 for r in ranges], [r.step or 1 for r in ranges])
        masks = {
            "begin": [r.start is None for r in ranges],
            "end": [r.stop is None for r in ranges],
            "ellipsis": [k is ... for k in key],
            "new_axis": [k is None for k in key],
            "shrink_axis": [isinstance(k, int) for k in key],
        }
        options = "".join(
            f"{name}_mask = {sum(bit << i for i, bit in enumerate(bits))} : i32, "
            for name, bits in masks.items()
        )
        operands = [x, *map(self.indices, bounds)]
        return self.op("strided_slice", operands, x.array[key], options + "offset = false")

    def text(self, result: Tensor) -> str:
        """What follows the function's name."""
        parameters = ", ".join(f"{x.name}: {x.type}" for x in self._inputs)
        body = "\n".join([*self._lines, f"return {result.name} : {result.type}"])
        return f"({parameters}) -> {result.type} {{\n{body}\n}}\n"

    def add_to(self, suite: Suite, result: Tensor) -> None:
        suite.function(self.text(result)).gives([x.array for x in self._inputs], [result.array])


class BoundedGraph(Graph):
    """Its inputs are dequantized, so they are known to be small numbers."""

    def input(self, *shape: int) -> Tensor:
        x = super().input(*shape)
        stored = x.type.replace("f32", "!quant.uniform<i8:f32, 0.25>")
        self._inputs[-1] = Tensor(x.name, stored, np.asarray(x.array * 4, np.int8))
        return self.op("dequantize", self._inputs[-1:], x.array)


def list_ops(text: str) -> list[str]:
    return re.findall(r'= "?tfl\.(?!pseudo_|no_value)(\w+)', text)


def check(cases: list[tuple[Graph, Tensor]], optimize: str) -> list[list[str]]:
    """Checks the values after the passes, and that running them twice changes nothing more.

    Returns the ops that they leave of each graph.
    """
    suite = Suite(f"{optimize},tfl-to-linalg".lstrip(","))
    for graph, result in cases:
        graph.add_to(suite, result)
    suite.run()
    text = "".join(f"func.func @f{i}{graph.text(y)}" for i, (graph, y) in enumerate(cases))
    once = lower(text, optimize)
    assert lower(once, optimize) == once
    return [list_ops(function) for function in once.split("func.func")[1:]]
