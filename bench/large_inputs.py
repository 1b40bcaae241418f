"""The rows of bench/speed for large models, beside hashing and copying their files."""

import os
import random
import re
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path

from comparison import Row
from measure import MEBIBYTE, PROGRAMS, Server, cost, format_seconds, medians, timer
from onnx_writer import DataType, Tensor, external_tensor, graph, model, node, tensor, value

MEGABYTE = 1_000_000
LOWER = ["-p", "lower-to-linalg"]


def write_model(path: Path, layers: int, width: int, is_external: bool = False) -> None:
    """Writes a chain of matrix products with random f32 weights."""
    noise = random.Random(0).randbytes(4 * width * width)
    weights: list[Tensor] = []
    for n in range(layers):
        # No two are equal, so that nothing can be shared.
        name, data = f"w{n}", noise[4 * n:] + noise[:4 * n]
        if is_external:
            path.with_name(name).write_bytes(data)
            weights.append(external_tensor(name, DataType.FLOAT, [width, width], name))
        else:
            weights.append(tensor(name, DataType.FLOAT, [width, width], data))
    nodes = [node("MatMul", [f"x{n}", f"w{n}"], [f"x{n + 1}"]) for n in range(layers)]
    ends = ([value(name, DataType.FLOAT, ["N", width])] for name in ("x0", f"x{layers}"))
    path.write_bytes(model(graph(nodes, next(ends), next(ends), weights)))


def count_received(server: Server) -> float:
    [address] = re.findall(r"serving HTTP on (\S+)", server.log)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    page = opener.open(f"http://{address}/metrics").read().decode()
    return float(re.findall(r"^mlird_received_bytes_total (\S+)", page, re.M)[0])


def time_model() -> Iterator[Row]:
    source, changing = Path("model.onnx"), Path("changing.onnx")
    write_model(source, layers=30, width=1000)
    changing.write_bytes(source.read_bytes())
    with Server("--http=127.0.0.1:0", "--store-size=1G") as server:

        def into_new_file(*command: str | Path) -> Callable[[], float]:
            measure = timer([*command, "result.mlirbc"], server.environment)

            def measure_anew() -> float:
                Path("result.mlirbc").unlink(missing_ok=True)
                return measure()

            return measure_anew

        def compiler(path: Path, *flags: str) -> Callable[[], float]:
            return into_new_file(PROGRAMS / "mlird", "compile", path, *flags, "-o")

        def compile_new_file() -> float:
            with changing.open("r+b") as file:
                file.seek(60 * MEGABYTE + 1000)
                file.write(os.urandom(8))
            return compiler(changing, *LOWER, "--no-cache")()

        def count_sent(measure: Callable[[], float]) -> float:
            before = count_received(server)
            measure()
            return count_received(server) - before

        hash_file = timer(["openssl", "sha256", source], server.environment)
        copy_file = into_new_file("cp", "--reflink=never", source)
        cached = compiler(source, *LOWER)
        cached()
        baseline, *ours = medians(
            9, lambda: hash_file() + copy_file(),
            compile_new_file, compiler(source, *LOWER, "--no-cache"), cached,
        )
        works = ["A new model of 120 MB to bytecode, against `openssl sha256` and `cp`",
                 "The same, uncached, once the server has the file", "The same, cached"]
        for work, seconds, most in zip(works, ours, (2.5, 2.5, 1.5)):
            ratio = seconds / baseline
            yield Row(work, format_seconds(baseline), format_seconds(seconds),
                      f"{ratio:.1f}x as long", f"At most {most}x", ratio <= most)
        other = compiler(source, "-p", "lower-to-linalg,cse")
        for work, measure in ("Sent for that", cached), ("Sent for another pipeline", other):
            sent = count_sent(measure)
            yield Row(work, "120 MB", f"{sent:.0f} B", "", "Under 1 MB", sent < MEGABYTE)


def measure_memory() -> Iterator[Row]:
    source, output = Path("heavy.onnx"), Path("heavy.mlirbc")
    for place, is_external in ("in the model", False), ("as external data", True):
        write_model(source, layers=64, width=2048, is_external=is_external)
        peak = cost(source, *LOWER, "-o", output).mebibytes
        ratio = peak / 1024
        yield Row(f"Memory for 1 GiB of weights {place}, to bytecode", "1024 MiB",
                  f"{peak:.0f} MiB", f"{ratio:.1f}x as much", "At most 1.5x",
                  ratio <= 1.5 and output.stat().st_size > 1024 * MEBIBYTE)


def large_models(_: Server) -> Iterator[Row]:
    """These use servers of their own."""
    yield from time_model()
    yield from measure_memory()
