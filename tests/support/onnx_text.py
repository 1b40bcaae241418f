"""Writes an ONNX function with nested subgraphs as MLIR text, one call for each node."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlir_text import dense, tensor_type
from onnx_suite import UNKNOWN, onnx_attribute


class Value(NamedTuple):
    name: str
    type: str = UNKNOWN


# Takes the graph's inputs, and returns a value or a list of values.
Body = Callable[..., Any]


class Writer:
    def __init__(self) -> None:
        self._names = (f"%v{number}" for number in itertools.count())
        self._lines: list[str] = []

    def node(self, operator: str, *inputs: Any, results: int = 1, regions: Sequence[str] = (),
             **attributes: Any) -> Any:
        """An input is a value, a constant, or None. Returns a value, or a list of several."""
        listed = ", ".join(f"{name} = {onnx_attribute(x)}" for name, x in attributes.items())
        middle = (f"({', '.join(regions)}) " if regions else "") + f"{{{listed}}}"
        outputs = self._emit(operator, inputs, middle, [UNKNOWN] * results)
        return outputs[0] if results == 1 else outputs

    def branch(self, condition: Value, if_true: Body, if_false: Body, results: int = 1) -> Any:
        regions = [self._region(if_true, 0), self._region(if_false, 0)]
        return self.node("If", condition, results=results, regions=regions)

    def loop(self, trips: Any, state: Sequence[Value], body: Body, scans: int = 0) -> Any:
        """`body` takes the trip's number and the state."""
        region = self._region(lambda trip, go, *old: [go, *_as_list(body(trip, *old))],
                              2 + len(state))
        return self.node("Loop", trips, None, *state, results=len(state) + scans, regions=[region])

    def map(self, inputs: Sequence[Value], body: Body, results: int = 1) -> Any:
        region = self._region(body, len(inputs))
        return self.node("SequenceMap", *inputs, results=results, regions=[region])

    def function(self, types: Sequence[str], body: Body) -> str:
        """What `Suite.function` takes. `types` are as in "?x2xf32"."""
        arguments = [Value(next(self._names), f"tensor<{name}>") for name in types]
        self._lines = []
        results = _as_list(body(*arguments))
        result_types = ", ".join(x.type for x in results)
        self._lines.append(f"return {', '.join(x.name for x in results)} : {result_types}")
        return "\n".join([f"({_declare(arguments)}) -> ({result_types}) {{", *self._lines, "}"])

    def _region(self, body: Body, count: int) -> str:
        arguments = [Value(next(self._names)) for _ in range(count)]
        outer, self._lines = self._lines, ["{", f"^bb0({_declare(arguments)}):"]
        self._emit("Yield", _as_list(body(*arguments)), "", [])
        inner, self._lines = self._lines, outer
        return "\n".join([*inner, "}"])

    def _to_value(self, x: Any) -> Value:
        if isinstance(x, Value):
            return x
        if x is None:
            return self._emit("NoValue", [], "<{value}>", ["none"])[0]
        x = np.asarray(x)
        return self._emit("Constant", [], f"<{{value = {dense(x)}}}>", [tensor_type(x)])[0]

    def _emit(self, operator: str, inputs: Sequence[Any], middle: str,
              types: Sequence[str]) -> list[Value]:
        operands = [self._to_value(x) for x in inputs]
        results = [Value(next(self._names), name) for name in types]
        self._lines.append(
            (f"{', '.join(x.name for x in results)} = " if results else "")
            + f'"onnx.{operator}"({", ".join(x.name for x in operands)}) {middle}'
            + f" : ({', '.join(x.type for x in operands)}) -> ({', '.join(types)})")
        return results


def _as_list(values: Any) -> list[Any]:
    return values if isinstance(values, list) else [values]


def _declare(values: Sequence[Value]) -> str:
    return ", ".join(f"{x.name}: {x.type}" for x in values)
