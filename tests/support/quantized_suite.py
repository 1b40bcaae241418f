"""Checks quantized TFLite ops against numpy, one op to a function."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlir_text import Array, dense, tensor_type
from operator_suite import FORMS, Input
from tflite_suite import TFLiteSuite, properties
from value_suite import Function

_PLAIN_TYPE = re.compile(r"(?<=[<x])u?i\d+>$")


def round_away(x: Any) -> Array:
    return np.asarray(np.trunc(np.float64(0.5) * np.sign(x) + np.asarray(x, np.float64)))


def rescale(x: Any, factor: Any, bits: int = 32, half_goes_up: Any = False) -> Array:
    """x * factor as the kernels round it, for sums of 32 or 64 bits."""
    fraction, exponent = np.frexp(np.asarray(factor, np.float64))
    significand = round_away(fraction * 2**31)
    if bits == 64:
        narrow = round_away(significand / 2**16)
        return np.asarray(np.floor(x * narrow * 2.0 ** (exponent - 15) + 0.5))
    shifted = np.asarray(x, np.int64) * 2 ** np.maximum(exponent, 0)
    high = (shifted * significand.astype(np.int64) + 2**30) // 2**31
    exact = high * 2.0 ** np.minimum(exponent, 0)
    return np.where(half_goes_up, np.floor(exact + 0.5), round_away(exact))


@dataclass
class Quantization:
    """With an axis, there is a scale for each position along it."""

    dtype: Any
    scale: Any
    zero: int = 0
    axis: int | None = None

    def __post_init__(self) -> None:
        self.scale = np.asarray(self.scale, np.float32)

    def __str__(self) -> str:
        dtype = np.dtype(self.dtype)
        storage = f"{dtype.kind}{8 * dtype.itemsize}:f32"
        each = ",".join(f"{scale:.17e}:{self.zero}" for scale in self.scale.flat)
        if self.axis is None:
            return f"!quant.uniform<{storage}, {each}>"
        return f"!quant.uniform<{storage}:{self.axis}, {{{each}}}>"

    def spread(self, rank: int) -> Array:
        shape = [-1 if axis == self.axis else 1 for axis in range(rank)]
        return np.reshape(self.scale, shape)

    def random(self, rng: np.random.Generator, *shape: int) -> "Quantized":
        limits = np.iinfo(self.dtype)
        return Quantized(rng.integers(limits.min, limits.max, shape, self.dtype, True), self)

    def of_steps(self, steps: Any, low: float = -np.inf, high: float = np.inf) -> "Quantized":
        """`low` and `high` are real numbers."""
        if self.axis is None:
            steps = np.clip(steps, round_away(low / self.scale), round_away(high / self.scale))
        limits = np.iinfo(self.dtype)
        stored = np.clip(steps + self.zero, limits.min, limits.max)
        return Quantized(np.asarray(stored).astype(self.dtype), self)

    def of_reals(self, reals: Any) -> "Quantized":
        reals = np.asarray(reals, np.float32)
        return self.of_steps(round_away(reals / self.spread(reals.ndim)))


@dataclass
class Quantized:
    stored: Array
    type: Quantization

    @property
    def steps(self) -> Array:
        return self.stored.astype(np.int64) - self.type.zero

    @property
    def reals(self) -> Array:
        return np.asarray(self.steps.astype(np.float32) * self.type.spread(self.stored.ndim))

    def holding(self, stored: Any) -> "Quantized":
        return replace(self, stored=np.asarray(stored, self.stored.dtype))


def _array(x: Any) -> Array:
    if isinstance(x, Quantized):
        return x.stored
    return x.array if isinstance(x, Input) else np.asarray(x)


def _type(x: Any, dynamic: bool) -> str:
    text = tensor_type(_array(x), dynamic)
    return _PLAIN_TYPE.sub(f"{x.type}>", text) if isinstance(x, Quantized) else text


class QuantizedSuite(TFLiteSuite):
    def quantized(self, operator: str, inputs: list[Any], outputs: Any, **options: Any) -> None:
        """Like `check`, where inputs and outputs may also be Quantized."""
        outputs = outputs if isinstance(outputs, list) else [outputs]
        for form in options.pop("forms", FORMS):
            function, arguments = self.quantized_node(operator, inputs, outputs, form, **options)
            function.gives(arguments, [_array(y) for y in outputs])

    def quantized_node(
        self, operator: str, inputs: list[Any], outputs: list[Any], form: Any, **options: Any
    ) -> tuple[Function, list[Array]]:
        """Also gives the arguments. `form` is one for all inputs, or a list with one for each."""
        parameters, arguments, types, body = [], [], [], ""
        for i, x in enumerate(inputs):
            own = x.form if isinstance(x, Input) else form[i] if isinstance(form, list) else form
            types.append("none" if x is None else _type(x, own == "dynamic"))
            if x is None:
                body += f'  %x{i} = "tfl.no_value"() <{{value}}> : () -> none\n'
            elif own == "constant":
                name = "pseudo_qconst" if isinstance(x, Quantized) else "pseudo_const"
                value = f"<{{value = {dense(_array(x))}}}>"
                body += f'  %x{i} = "tfl.{name}"() {value} : () -> {types[-1]}\n'
            else:
                parameters.append(f"%x{i}: {types[-1]}")
                arguments.append(_array(x))
        operands = ", ".join(f"%x{i}" for i in range(len(inputs)))
        values = ", ".join(f"%y{i}" for i in range(len(outputs)))
        results = ", ".join(_type(y, dynamic=True) for y in outputs)
        function = self.function(
            f"({', '.join(parameters)}) -> ({results}) {{\n"
            f'{body}  {values} = "tfl.{operator}"({operands}) {properties(options)}'
            f" : ({', '.join(types)}) -> ({results})\n"
            f"  return {values} : {results}\n}}"
        )
        return function, arguments

    def stateful(
        self, operator: str, inputs: list[Any], calls: list[tuple[Any, Any]], **options: Any
    ) -> None:
        """Each call has the op's first input and its outputs. The other inputs are constants."""
        calls = [(x, y if isinstance(y, list) else [y]) for x, y in calls]
        first, outputs = calls[0]
        for form in options.pop("forms", ["static", "dynamic"]):
            forms = [form] + ["constant"] * len(inputs)
            function, _ = self.quantized_node(operator, [first, *inputs], outputs, forms, **options)
            for x, ys in calls:
                function.gives([_array(x)], [_array(y) for y in ys])
