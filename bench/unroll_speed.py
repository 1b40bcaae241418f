"""Usage: PYTHON bench/unroll_speed.py

Times JAX loops as they are, unrolled four times and unrolled fully, in XLA and in mlird's own
code, and prints the table of docs/performance.md. PYTHON must have JAX. Exits with 1 if a value
is wrong. Run it on an otherwise idle machine.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from measure import Server
from mlir_text import Array
from peer_timing import Work, bind, least_seconds, start_xla

import mlird  # peer_timing has put it on the path.

# The first keeps the loop.
PIPELINES = [f"stablehlo-unroll-loops{{factor={factor} force=true}}" for factor in (1, 4, -1)]


@dataclass(frozen=True)
class Loop:
    """A `lax.scan`. Its step takes the state, an item and the weights, and gives the next state."""

    name: str
    trips: int
    state: Sequence[int]
    item: Sequence[int]
    step: Callable[[Any, Any, Any], Any]
    weights: Sequence[int] = ()


def list_loops(jnp: Any) -> list[Loop]:
    def diffuse(u: Any, source: Any, _: Any) -> Any:
        wide = jnp.pad(u, 1)
        return (wide[2:, 1:-1] + wide[:-2, 1:-1] + wide[1:-1, 2:] + wide[1:-1, :-2]) / 4 + source

    return [
        Loop("A moving average of 16 numbers", 256, [16], [16], lambda h, x, _: 0.9 * h + 0.1 * x),
        Loop("An elementwise step on 4,096 numbers", 64, [4096], [],
             lambda h, x, _: h - 0.1 * (h * h * h - x)),
        Loop("A recurrent cell of 8 x 128", 64, [8, 128], [8, 128],
             lambda h, x, w: jnp.tanh(h @ w + x), [128, 128]),
        Loop("A stencil on 128 x 128", 32, [128, 128], [], diffuse),
        Loop("Dense layers of 32 x 256", 16, [32, 256], [256, 256],
             lambda h, w, _: h + jnp.tanh(h @ w)),
    ]


def export(jax: Any, loop: Loop) -> tuple[str, list[Array]]:
    def run(state: Any, items: Any, weights: Any) -> Any:
        return jax.lax.scan(lambda h, x: (loop.step(h, x, weights), None), state, items)[0]

    random = np.random.default_rng(0)
    shapes = loop.state, [loop.trips, *loop.item], loop.weights
    inputs = [np.asarray(random.uniform(-0.1, 0.1, shape), np.float32) for shape in shapes]
    return jax.jit(run, keep_unused=True).lower(*inputs).as_text(), inputs


def run_compile(server: Server, *arguments: str | Path) -> None:
    if (done := server.run("mlird", "compile", *arguments)).returncode:
        sys.exit(done.stderr)


def measure(server: Server, folder: Path, text: str, inputs: Sequence[Array]) -> list[float]:
    """Gives XLA's seconds for each pipeline, and then mlird's."""
    source = folder / "loop.mlir"
    source.write_text(text)
    (expected,) = start_xla(source, inputs, 1).outputs
    theirs: list[Work] = []
    ours: list[Work] = []
    for number, pipeline in enumerate(PIPELINES):
        unrolled, library = folder / f"{number}.mlir", folder / f"{number}.so"
        run_compile(server, source, "-p", pipeline, "-o", unrolled)
        run_compile(server, unrolled, "--target-cpu", "native", "-o", library)
        if ("stablehlo.while" in unrolled.read_text()) == (pipeline == PIPELINES[-1]):
            sys.exit(f"{pipeline} did not unroll the loop as it should")
        peer, model = start_xla(unrolled, inputs, 1), mlird.load(library)
        for actual in *peer.outputs, *model.entries["main"].run(*inputs).values():
            np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-3)
        theirs += peer.ways
        ours.append(bind(model, "main", inputs))
    return least_seconds(theirs + ours, threads=1)


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-1:])
    os.environ["JAX_PLATFORMS"] = "cpu"
    jax = import_module("jax")
    print("| Loop | Trips | XLA | `factor=4` | Full | mlird | `factor=4` | Full |")
    print("|---" * 8 + "|")
    with Server() as server:
        for loop in list_loops(jax.numpy):
            with tempfile.TemporaryDirectory() as folder:
                seconds = measure(server, Path(folder), *export(jax, loop))
            cells = [loop.name, str(loop.trips)]
            for kept, *unrolled in seconds[: len(PIPELINES)], seconds[len(PIPELINES):]:
                cells += [f"{kept * 1e6:.1f} µs", *(f"{time / kept:.2f}" for time in unrolled)]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
