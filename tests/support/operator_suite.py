"""Checks a front end's operators against numpy, one to a function."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlir_text import Array
from value_suite import Function, Suite, as_arrays

# Each form takes its own way through the builders: static sizes, dynamic sizes, and folding.
FORMS = ("static", "dynamic", "constant")


@dataclass
class Input:
    """An input that has one form in every function."""

    array: Array
    form: str


def constant(values: Any, dtype: Any = np.int64) -> Input:
    return Input(np.asarray(values, dtype), "constant")


def runtime(values: Any, dtype: Any = np.int64) -> Input:
    """Its shape is static, and its elements arrive with the call."""
    return Input(np.asarray(values, dtype), "static")


class OperatorSuite(Suite, ABC):
    def check(
        self,
        operator: str,
        inputs: Sequence[Any],
        outputs: Any,
        forms: Sequence[str] = FORMS,
        **attributes: Any,
    ) -> None:
        """An input is an array, which takes each of `forms` in turn, an Input, or None."""
        for form in forms:
            given = [
                x if x is None or isinstance(x, Input) else Input(np.asarray(x), form)
                for x in inputs
            ]
            arguments = [x.array for x in given if x and x.form != "constant"]
            self.node(operator, given, as_arrays(outputs), **attributes).gives(arguments, outputs)

    @abstractmethod
    def node(
        self, operator: str, inputs: Sequence[Input | None], outputs: Sequence[Array]
    ) -> Function:
        """A function of one operator, with no calls yet. Keywords give its attributes."""
