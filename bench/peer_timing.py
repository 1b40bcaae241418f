"""Usage: PYTHON peer_timing.py CASE THREADS LIBRARY...

Checks the values of libraries that were compiled from a case, and times its first call on each
and on the case's own framework, which PYTHON must have. Prints the seconds as JSON, with the
framework's first. bench/models runs it.
"""

import json
import math
import os
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True
sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("python", "tests/support")]

import mlird  # noqa: E402
from mlir_text import Array  # noqa: E402
from model_case import Case  # noqa: E402

ROUNDS = 10
TURN_SECONDS = 0.03
# Idle threads spin for a while, and would take a core from the next contender.
PAUSE_SECONDS = 0.2

Work = Callable[[], object]


@dataclass(frozen=True)
class Peer:
    outputs: Sequence[Array]
    # The fastest counts.
    ways: Sequence[Work]


def start_onnxruntime(source: Path, inputs: Sequence[Array], threads: int) -> Peer:
    runtime = import_module("onnxruntime")
    runtime.set_default_logger_severity(3)
    settings = runtime.SessionOptions()
    settings.intra_op_num_threads = threads
    session = runtime.InferenceSession(source, settings, ["CPUExecutionProvider"])
    by_name = {port.name: array for port, array in zip(session.get_inputs(), inputs)}
    return Peer(session.run(None, by_name), [lambda: session.run(None, by_name)])


def start_tflite(source: Path, inputs: Sequence[Array], threads: int) -> Peer:
    lite = import_module("tensorflow").lite
    ways = []
    # XNNPACK first, so that the outputs are those of the builtin kernels.
    for kernels in "AUTO", "BUILTIN_WITHOUT_DEFAULT_DELEGATES":
        resolver = getattr(lite.experimental.OpResolverType, kernels)
        model = lite.Interpreter(
            str(source), num_threads=threads, experimental_op_resolver_type=resolver
        )
        by_index = {port["index"]: array for port, array in zip(model.get_input_details(), inputs)}
        for index, array in by_index.items():
            model.resize_tensor_input(index, array.shape)
        model.allocate_tensors()
        for index, array in by_index.items():
            model.set_tensor(index, array)
        model.invoke()
        ways.append(model.invoke)
    return Peer([model.get_tensor(port["index"]) for port in model.get_output_details()], ways)


def start_xla(source: Path, inputs: Sequence[Array], _threads: int) -> Peer:
    """XLA makes a thread for each core that the process may use."""
    os.environ.update(JAX_PLATFORMS="cpu", JAX_ENABLE_X64="1")
    jax, backend = import_module("jax"), import_module("jax.extend.backend")
    program = backend.get_backend().compile_and_load(
        source.read_text(), jax.devices()[:1], backend.get_compile_options(1, 1)
    )
    buffers = [jax.device_put(array) for array in inputs]
    outputs = [np.asarray(output) for output in program.execute(buffers)]
    return Peer(outputs, [lambda: jax.block_until_ready(program.execute(buffers))])


STARTERS = {".onnx": start_onnxruntime, ".tflite": start_tflite, ".mlir": start_xla}


def start_ours(library: str, case: Case, peer: Peer, threads: int) -> Work:
    model = mlird.load(library, threads=threads)
    for number, call in enumerate(case.calls):
        outputs = model.entries[call.entry].run(*call.inputs).values()
        for actual, expected in zip(outputs, call.outputs or peer.outputs, strict=True):
            if difference := case.difference(actual, expected):
                sys.exit(f"{case.name}, call {number}: {difference}")
    return bind(model, case.calls[0].entry, case.calls[0].inputs)


def bind(model: mlird.Model, name: str, inputs: Sequence[Array]) -> Work:
    """Calls the C function as it is, since Python's checks take longer than a small model."""
    entry, instance = model.entries[name], model._instance
    arrays = list(map(mlird._ports.prepare_input, entry.inputs, inputs))
    results = list(map(mlird._library._allocate, entry.outputs))
    given = mlird._library._pack(entry.inputs, arrays)
    taken = mlird._library._pack(entry.outputs, results)
    run, address = instance.library.run[name], instance._address

    def work(_alive: object = (model, arrays, results)) -> None:
        if run(address, given, taken):
            sys.exit(f"a call of {name} fails")

    return work


def least_seconds(contenders: Sequence[Work], threads: int) -> list[float]:
    """The contenders take turns, and the best turn of each counts."""
    clock = time.process_time if threads == 1 else time.perf_counter

    def take_turn(work: Work, calls: int) -> float:
        time.sleep(PAUSE_SECONDS if threads > 1 else 0)
        work()  # The last contender has emptied the caches.
        start = clock()
        for _ in range(calls):
            work()
        return (clock() - start) / calls

    counts = [math.ceil(TURN_SECONDS / (take_turn(work, 1) + 1e-6)) for work in contenders]
    turns = [list(map(take_turn, contenders, counts)) for _ in range(ROUNDS)]
    return [min(column) for column in zip(*turns)]


def main() -> None:
    case, threads, libraries = Case(Path(sys.argv[1])), int(sys.argv[2]), sys.argv[3:]
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-threads:])
    peer = STARTERS[case.source.suffix](case.source, case.calls[0].inputs, threads)
    ours = [start_ours(library, case, peer, threads) for library in libraries]
    seconds = least_seconds([*peer.ways, *ours], threads)
    print(json.dumps([min(seconds[: len(peer.ways)]), *seconds[len(peer.ways):]]))


if __name__ == "__main__":
    main()
