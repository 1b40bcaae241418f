"""Large constants in traces and reproducers, and --elide-constants."""

import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from helpers import LLVM, fault, metrics, stub_for
from mlird.v1 import compiler_pb2_grpc
from mlird.v1.compile_pb2 import CompileOptions, CompileRequest
from onnx_writer import DataType, graph, model, node, tensor, value

WIDTH = 1024
WEIGHTS = [random.Random(seed).randbytes(4 * WIDTH * WIDTH) for seed in range(2)]
SIZE = sum(map(len, WEIGHTS))
CONSTANTS = Path("t/mlird-constants.bin")
HTTP = "--http=127.0.0.1:0"


@pytest.fixture(autouse=True)
def models(in_own_folder):
    """m.onnx has its weights as resources, and m.mlir as dense attributes."""
    tensors = [tensor(f"w{n}", DataType.FLOAT, [WIDTH, WIDTH], WEIGHTS[n]) for n in range(2)]
    nodes = [node("Add", [f"x{n}", f"w{n}"], [f"x{n + 1}"]) for n in range(2)]
    ends = [[value(name, DataType.FLOAT, [WIDTH, WIDTH])] for name in ("x0", "x2")]
    Path("m.onnx").write_bytes(model(graph(nodes, *ends, tensors)))
    Path("m.mlir").write_text(f"""!t = tensor<{WIDTH * WIDTH}xi32>
        func.func @main(%x: !t) -> !t {{
          %a = arith.constant dense<"0x{WEIGHTS[0].hex()}"> : !t
          %b = arith.constant dense<"0x{WEIGHTS[1].hex()}"> : !t
          %again = arith.constant dense<"0x{WEIGHTS[0].hex()}"> : !t
          %zero = arith.constant dense<0> : !t
          %0 = arith.addi %x, %a : !t
          %1 = arith.muli %0, %b : !t
          %2 = arith.xori %1, %again : !t
          %3 = arith.addi %2, %zero : !t
          return %3 : !t
        }}""")


@pytest.fixture
def server(serve):
    return serve(faulty=False)


def compiled(server, *arguments):
    done = server.run("mlird", "compile", *arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def same(first, second):
    """Keeps pytest from comparing megabytes line by line."""
    return first == second


def steps():
    return sorted(Path("t").glob("*.mlir"))


@pytest.mark.parametrize("source", ["m.onnx", "m.mlir"])
def test_weights_travel_and_are_stored_once(serve, source):
    server = serve(HTTP, "--max-output=10M", faulty=False)
    compiled(server, source, "-o", "traced.o", "--trace=t")
    sent = metrics(server)["sent_bytes_total"] - Path("traced.o").stat().st_size
    stored = sum(path.stat().st_size for path in Path("t").iterdir())
    assert len(steps()) > 5 and SIZE < sent < 1.25 * SIZE and SIZE < stored < 1.25 * SIZE
    assert CONSTANTS.stat().st_size == SIZE and all(w in CONSTANTS.read_bytes() for w in WEIGHTS)
    assert steps()[-1].read_text().count(f"size={SIZE // 2} digest=") == 2
    compiled(server, source, "-o", "plain.o")
    assert same(Path("traced.o").read_bytes(), Path("plain.o").read_bytes())


@pytest.mark.parametrize("source, passes", [
    ("m.onnx", ["lower-to-linalg", "lower-to-llvm"]),
    ("m.mlir", ["cse", "lower-to-llvm"]),
])
def test_a_step_compiles_to_the_whole_module(server, source, passes):
    result = compiled(server, source, "-p", ",".join(passes), "--trace=t")
    assert len(steps()) == 3
    for count, step in enumerate(steps()):
        whole = compiled(server, source, "-p", ",".join(passes[:count]))
        assert step.stat().st_size < SIZE / 33 and same(compiled(server, step), whole)
    assert same(result, whole)


def test_a_changed_weight_shows(server):
    Path("m.mlir").write_text(f"""!t = tensor<{WIDTH * WIDTH}xi32>
        func.func @main() -> !t {{
          %a = arith.constant dense<"0x{WEIGHTS[0].hex()}"> : !t
          %b = arith.addi %a, %a : !t
          return %b : !t
        }}""")
    result = compiled(server, "m.mlir", "-p", "canonicalize,cse", "--trace=t")
    before, after = (step.read_text().splitlines()[2] for step in steps())
    assert "digest=" in before and "digest=" in after and before != after
    assert Path("t/002-cse.unchanged").exists() and CONSTANTS.stat().st_size == SIZE
    assert same(compiled(server, steps()[1]), result)


def test_a_step_needs_its_own_constants(server):
    compiled(server, "m.onnx", "--trace=t")
    CONSTANTS.write_bytes(bytes(SIZE))
    done = server.run("mlird", "compile", steps()[0])
    assert done.returncode == 1 and "from another trace" in done.stderr
    CONSTANTS.unlink()
    done = server.run("mlird", "compile", steps()[0])
    assert done.returncode == 1 and "'mlird-constants.bin', which cannot be read" in done.stderr


def test_a_small_module_stays_whole(server):
    compiled(server, "m.onnx", "--trace=t")
    Path("small.mlir").write_text(
        f'%0 = arith.constant dense<"0x{WEIGHTS[0][:8192].hex()}"> : tensor<8192xi8>')
    result = compiled(server, "small.mlir", "--trace=t")
    assert steps()[0].read_text() == result and not CONSTANTS.exists()


def test_only_a_client_that_asks_gets_shared_constants(server):
    def trace(**options):
        request = CompileRequest(input=Path("m.onnx").read_bytes(), pipeline="lower-to-linalg",
                                 options=CompileOptions(trace=True, **options))
        replies = stub_for(server).CompileStream(iter([request]), timeout=60)
        pieces = [piece for reply in replies for piece in reply.steps]
        return b"".join(p.ir for p in pieces if p.index == 1), b"".join(p.constants for p in pieces)

    whole = compiled(server, "m.onnx", "-p", "lower-to-linalg").encode()
    assert same(trace(), (whole, b""))
    ir, constants = trace(share_constants=True)
    assert len(ir) < 10_000 and len(constants) == SIZE


def test_a_server_without_the_option_sends_whole_steps(server, client):
    class Old(compiler_pb2_grpc.CompilerServicer):
        def CompileStream(self, requests, context):
            requests = list(requests)
            if requests[0].options.share_constants:
                context.abort(grpc.StatusCode.INVALID_ARGUMENT,
                              "the request has an option that this server does not know")
            yield from stub_for(server).CompileStream(iter(requests), timeout=60)

    mock = grpc.server(ThreadPoolExecutor(2))
    compiler_pb2_grpc.add_CompilerServicer_to_server(Old(), mock)
    address = f"unix:{client.folder}/mock"
    mock.add_insecure_port(address)
    mock.start()
    done = client("compile", "m.onnx", "--trace=t", "--server", address)
    mock.stop(None).wait()
    assert done.returncode == 0 and same(steps()[0].read_text(), done.stdout)


@pytest.mark.parametrize("flags", [[], ["--trace=t"], ["--elide-constants"]])
def test_a_reproducer_has_the_weights_once(serve, flags):
    server = serve(HTTP)
    passes = "cse,canonicalize"
    done = server.run("mlird", "compile", "m.mlir", "-p", f"{passes},{fault('error')}",
                      "--reproducer=r.mlir", *flags)
    assert done.returncode == 1 and "mlird-opt --run-reproducer r.mlir" in done.stderr
    # The bytes for the trace, and their hexadecimal digits in the file.
    assert metrics(server)["sent_bytes_total"] < 3.1 * SIZE
    text = Path("r.mlir").read_text()
    assert [text.count(weight.hex().upper()) for weight in WEIGHTS] == [1, 1]
    assert same(text.partition("{-#")[0], compiled(server, "m.mlir", "-p", passes))
    assert server.run("mlird-opt", "--run-reproducer", "r.mlir").returncode == 1
    subprocess.run([LLVM / "mlir-opt", "r.mlir", "-o", "/dev/null"], check=True)


@pytest.mark.parametrize("source, pipeline", [
    ("m.onnx", ""),
    ("m.onnx", "lower-to-linalg"),
    ("m.onnx", "lower-to-linalg,lower-to-llvm"),
    ("m.mlir", ""),
])
def test_elided_text_is_small_and_is_refused(server, source, pipeline):
    text = compiled(server, source, "-p", pipeline, "--elide-constants", "--trace=t")
    assert len(text) < SIZE / 33 and "dense_resource<" in text and "{-#" not in text
    assert CONSTANTS.stat().st_size == SIZE
    Path("elided.mlir").write_text(text)
    done = server.run("mlird", "compile", "elided.mlir", "--elide-constants", "-o", "elided.mlir")
    assert done.returncode == 2 and "would replace 'elided.mlir'" in done.stderr
    done = server.run("mlird", "compile", "elided.mlir", "-o", "elided.o")
    assert done.returncode == 1 and "mlird explain elided-constant" in done.stderr


@pytest.mark.parametrize("output", ["m.o", "m.mlirbc"])
def test_elision_needs_text(server, output):
    done = server.run("mlird", "compile", "m.onnx", "--elide-constants", "-o", output)
    assert done.returncode == 2 and "only for MLIR text" in done.stderr
