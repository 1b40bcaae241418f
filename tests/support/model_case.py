"""A model with recorded calls, as tests/models/README.md describes it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mlir_text import Array

# rtol and atol by the size of a float. Those of f32 and f64 leave room for reordered sums.
_TOLERANCES = {16: (4e-3, 4e-3), 32: (1e-4, 1e-5), 64: (1e-9, 1e-11)}
_DEQUANTIZED_SCALE = re.compile(r"tfl\.dequantize.*?!quant\.uniform<[^,]*, ([\d.Ee+-]+)")
_UNROLLINGS = ["", "{force=true}", "{factor=3}", "{wrap-in-trivial-loop=true}"]


@dataclass(frozen=True)
class Call:
    entry: str
    inputs: list[Array]
    outputs: list[Array]


@dataclass(frozen=True)
class Route:
    """One way from a case to an object."""

    source: Path
    pipeline: str = ""
    through_text: bool = False  # The source is printed first, and that text is compiled.

    def __str__(self) -> str:
        text = " as text" if self.through_text else ""
        return self.source.name + text + (f" -p '{self.pipeline}'" if self.pipeline else "")


class Case:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.front_end = folder.parent.name
        self.name = f"{self.front_end}/{folder.name}"
        self._fields = json.loads((folder / "case.json").read_text())
        self.source: Path = folder / self._fields["input"]
        self.calls = [
            Call(call["entry"], self._load(call["inputs"]), self._load(call["outputs"]))
            for call in self._fields["calls"]
        ]

    def routes(self) -> Iterator[Route]:
        """The model as it is, and after each pass of its front end that must keep its values."""
        expect = self._fields.get("expect", {})
        if not self.calls or ("error" in expect and "candidates" not in expect):
            return
        if self.front_end == "tf":
            pipeline = "tf-lower-globals{ambiguous=dispatch}" if "candidates" in expect else ""
            for source in self.source, *self.folder.glob("standard.mlir"):
                yield Route(source, pipeline)
            return
        yield Route(self.source)
        if self.front_end == "onnx":
            yield Route(self.source, through_text=True)
        elif self.front_end == "stablehlo":
            for options in _UNROLLINGS:
                yield Route(self.source, f"stablehlo-unroll-loops{options}")
        elif self.front_end == "tflite":
            for options in "", "{fast-math=true}":
                yield Route(self.source, f"tfl-optimize{options}")
            for file in sorted(set(self.folder.glob("*.tflite")) - {self.source}):
                # A note says that the converter's own file computes something else.
                if file.name != "model.tflite" or "note" not in self._fields:
                    yield Route(file)

    def difference(self, actual: Array, expected: Array) -> str | None:
        if actual.shape != expected.shape:
            return f"the shape is {actual.shape}, not {expected.shape}"
        rtol, atol = self._tolerance(expected)
        if expected.dtype.kind in "fc" or atol >= 1:
            wide = np.promote_types(expected.dtype, np.float64)
            with np.errstate(all="ignore"):
                agrees = np.isclose(actual.astype(wide), expected.astype(wide), rtol, atol, True)
        else:
            agrees = actual == expected
        wrong = np.flatnonzero(~agrees)
        if not wrong.size:
            return None
        return (
            f"{wrong.size} of {expected.size} values differ; "
            f"value {wrong[0]} is {actual.flat[wrong[0]]}, not {expected.flat[wrong[0]]}"
        )

    def _tolerance(self, expected: Array) -> tuple[float, float]:
        rtol = atol = 0.0
        if expected.dtype.kind in "fc":
            rtol, atol = _TOLERANCES[8 * expected.real.itemsize]
        if self.front_end == "stablehlo":
            atol = max(atol, 1e-4)  # JAX's compiled and op-by-op results differ by this much.
        elif self.front_end == "tflite" and self.source.suffix == ".mlir":
            # Kernels round their fixed-point products in more than one way.
            scales = _DEQUANTIZED_SCALE.findall(self.source.read_text())
            atol = max([atol, *(2.5 * float(scale) for scale in scales)])
        rtol, atol = self._fields.get("rtol", rtol), self._fields.get("atol", atol)
        if expected.dtype.kind in "fc" and (share := self._fields.get("scaled_atol")):
            atol = max(atol, share * float(abs(expected[np.isfinite(expected)]).max(initial=0)))
        return rtol, atol

    def _load(self, names: list[str]) -> list[Array]:
        if not (archive := self.folder / "arrays.npz").exists():
            return [np.load(self.folder / name) for name in names]
        with np.load(archive) as arrays:
            return [arrays[name] for name in names]
