"""A loaded model and its entry points."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from ._diagnostics import Diagnostic, printable
from ._library import Instance, Library
from ._ports import Array, Port, prepare_input, read_port

# What a call of the model runs if there are several entry points.
_DEFAULT_ENTRIES = ("main", "serving_default")


def _list(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names)) or "none"


class Entry:
    """An entry point. It takes its inputs by position or by name."""

    def __init__(self, instance: Instance, fields: Any) -> None:
        self._instance = instance
        self.name: str = fields["name"]
        self.inputs = tuple(map(read_port, fields["inputs"]))
        self.outputs = tuple(map(read_port, fields["outputs"]))

    def __call__(self, /, *values: object, **named: object) -> Any:
        """Gives the array if there is one output, and otherwise a tuple of them."""
        outputs = self._run(values, named)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def run(self, /, *values: object, **named: object) -> dict[str, Array]:
        """Gives the outputs by name."""
        return {port.name: array for port, array in zip(self.outputs, self._run(values, named))}

    def __repr__(self) -> str:
        def show(ports: Sequence[Port]) -> str:
            return ", ".join(f"{port.name}: {port.dtype}{list(port.shape)}" for port in ports)

        return printable(f"<mlird.Entry {self.name}({show(self.inputs)}) -> {show(self.outputs)}>")

    def _run(self, values: Sequence[object], named: Mapping[str, object]) -> list[Array]:
        arrays = list(map(prepare_input, self.inputs, self._bind(values, named)))
        return self._instance.run(self.name, self.inputs, arrays, self.outputs)

    def _bind(self, values: Sequence[object], named: Mapping[str, object]) -> list[object]:
        names = [port.name for port in self.inputs]
        rest = names[len(values):]
        if len(values) > len(names):
            problem = f"got {len(values)} inputs"
        elif unknown := [name for name in named if name not in names]:
            problem = f"has no input {unknown[0]!r}"
        elif repeated := [name for name in named if name not in rest]:
            problem = f"got {repeated[0]!r} both by position and by name"
        elif missing := [name for name in rest if name not in named]:
            problem = f"got no value for {_list(missing)}"
        else:
            return [*values, *(named[name] for name in rest)]
        raise TypeError(f"{self.name!r} {problem}; its inputs are {_list(names)}")


class Model:
    """One instance of a compiled model, from `load`. Calling it calls its default entry point.

    Threads may share it, and then take turns. The arrays that it gives belong to the caller.
    """

    def __init__(
        self, library: Library, diagnostics: Sequence[Diagnostic], threads: int = 1
    ) -> None:
        self._instance = Instance(library, threads)
        description = library.description
        entries = [Entry(self._instance, fields) for fields in description["entries"]]
        self.entries: Mapping[str, Entry] = MappingProxyType({e.name: e for e in entries})
        # The entry points that only C can call, each with the reason.
        self.skipped: Mapping[str, str] = {s["name"]: s["reason"] for s in description["skipped"]}
        self.diagnostics = list(diagnostics)

    @property
    def inputs(self) -> tuple[Port, ...]:
        return self._get_default().inputs

    @property
    def outputs(self) -> tuple[Port, ...]:
        return self._get_default().outputs

    def __call__(self, /, *values: object, **named: object) -> Any:
        """Gives the array if there is one output, and otherwise a tuple of them."""
        return self._get_default()(*values, **named)

    def run(self, /, *values: object, **named: object) -> dict[str, Array]:
        """Gives the outputs by name."""
        return self._get_default().run(*values, **named)

    def new_instance(self) -> Model:
        """Gives a model with the same code and weights and a fresh state, which runs on its own."""
        return Model(self._instance.library, self.diagnostics, self._instance.threads)

    def reset(self) -> None:
        """Puts the state back to what it was after loading."""
        self._instance.reset()

    def close(self) -> None:
        """Waits for a running call, and frees the state. The last instance unloads the code."""
        self._instance.close()

    def __enter__(self) -> Model:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<mlird.Model with the entry points {_list(list(self.entries))}>"

    def _get_default(self) -> Entry:
        names = [*self.entries, *self.skipped]
        name, *others = [name for name in _DEFAULT_ENTRIES if name in names][:1] or names
        if others:
            raise TypeError(
                "the model has several entry points; "
                f"use model.entries[NAME] with one of {_list(list(self.entries))}"
            )
        if name in self.skipped:
            raise TypeError(f"Python cannot call {name!r}: {printable(self.skipped[name])}")
        return self.entries[name]
