"""mlird run: its inputs, its results and the process in which the model runs."""

import io
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from helpers import is_alive
from model_case import Case
from onnx_writer import DataType, graph, model, node, tensor, value
from service import PROGRAMS, Server, children, wait_for

ROOT = Path(__file__).parents[3]
TYPES = {
    "bool": "i1", "int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64", "uint8": "i8",
    "uint64": "i64", "float16": "f16", "float32": "f32", "float64": "f64",
    "complex64": "complex<f32>", "complex128": "complex<f64>",
}


@pytest.fixture(scope="module")
def server():
    with Server() as started:
        yield started


@pytest.fixture
def run(server):
    """Gives the standard output of a success, and the standard error of a failure."""

    def start(*arguments, status=0, **options):
        done = server.run("mlird", "run", *arguments, **options)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return start


def write_echo(*ports):
    """A model that returns its inputs. A port is a name, a type and any more attributes."""
    attributes = [", ".join([f'mlird.name = "{name}"', *more]) for name, _, *more in ports]
    types = [f"tensor<{port[1]}>" for port in ports]
    fields = [f"{type} {{{text}}}" for type, text in zip(types, attributes)]
    values = [f"%{i}" for i in range(len(ports))]
    Path("echo.mlir").write_text(
        f"func.func @main({', '.join(map(': '.join, zip(values, fields)))})"
        f" -> ({', '.join(fields)}) {{ return {', '.join(values)} : {', '.join(types)} }}")
    return "echo.mlir"


def write_every_type(shape):
    return write_echo(*(
        (name, shape + type, *["mlird.unsigned"] * name.startswith("u"))
        for name, type in TYPES.items()))


def write_caller(function):
    """A model that calls a function of the C library."""
    Path("caller.mlir").write_text(f"""
        func.func private @{function}()
        func.func @main(%x: tensor<f32>) -> tensor<f32> {{
          call @{function}() : () -> ()
          return %x : tensor<f32>
        }}""")
    return "caller.mlir"


def give(**arrays):
    for name, array in arrays.items():
        np.save(f"{name}.npy", array)
    return [f"--input={name}={name}.npy" for name in arrays]


def saved(array, save=np.save):
    file = io.BytesIO()
    save(file, array)
    return file.getvalue()


def assert_same(path, expected):
    actual = np.load(path)
    assert (actual.dtype.name, actual.shape) == (expected.dtype.name, expected.shape)
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("name", [
    "onnx/cached_decoder", "stablehlo/graph_network", "tf/recommender",
    "tflite/keyword_spotter_uint8",
])
def test_real_models(run, name):
    case = Case(ROOT / "tests" / "models" / name)
    call = case.calls[0]
    # The random inputs pass the model's checks.
    text = run(case.source, "--entry", call.entry)
    names = re.findall(r"^input (.*): .*, random$", text, re.M)
    flags = []
    for i, (input_name, array) in enumerate(zip(names, call.inputs, strict=True)):
        np.save(f"{i}.npy", array)
        flags += ["--input", f"{input_name}={i}.npy"]
    text = run(case.source, "--entry", call.entry, *flags, "--out-dir", "out")
    paths = re.findall(r"written to (.*)", text)
    for path, expected in zip(paths, call.outputs, strict=True):
        actual = np.load(path)
        assert actual.dtype == expected.dtype and case.difference(actual, expected) is None


@pytest.mark.parametrize("version, order, byte_order", [
    (1, "C", "<"), (2, "F", "<"), (3, "C", ">"), (1, "F", ">"),
])
def test_every_type_in_every_layout(run, version, order, byte_order):
    numbers = np.arange(-5, 19).reshape(2, 3, 4)
    arrays = {
        name: (numbers * (1.5 + 2j) if "complex" in name else numbers).astype(name)
        for name in TYPES}
    for name, array in arrays.items():
        with open(f"{name}.npy", "wb") as file:
            stored = array.astype(array.dtype.newbyteorder(byte_order), order=order)
            np.lib.format.write_array(file, stored, version=(version, 0))
    run(write_every_type("2x?x4x"), *(f"--input={name}={name}.npy" for name in TYPES),
        "--out-dir=out")
    for name, array in arrays.items():
        assert_same(f"out/{name}.npy", array)


def test_rank_zero_empty_arrays_and_odd_bools(run):
    source = write_echo(("one", "f64"), ("none", "?x3xf32"), ("flags", "3xi1"))
    one, none = np.array(0.1), np.zeros((0, 3), np.float32)
    flags = give(one=one, none=none, flags=np.uint8([0, 2, 255]).view(bool))
    assert run(source, *flags).endswith(
        "result one: float64[]\n  0.1\nresult none: float32[0, 3]\n  []\n"
        "result flags: bool[3]\n  [false, true, true]\n")
    run(source, *flags, "--out-dir", "out")
    assert_same("out/one.npy", one)
    assert_same("out/none.npy", none)
    assert np.load("out/flags.npy").tobytes() == b"\0\1\1"


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_pipe(run, name):
    array = np.arange(300_000, dtype=np.float32)
    np.save("x.npy", array)
    with subprocess.Popen(["cat", "x.npy"], stdout=subprocess.PIPE) as cat:
        run(write_echo(("x", "?xf32")), "--input", name, "--out-dir", "out", stdin=cat.stdout)
    assert_same("out/x.npy", array)


GOOD = saved(np.zeros((2, 3), np.float32))
REFUSED = {
    "float64, not float32; .*array.astype\\(numpy.float32\\)": saved(np.zeros((2, 3))),
    "int32, not float32": saved(np.zeros((2, 3), np.int32)),
    "the dtype '<U1', not float32": saved(np.array(["a"])),
    "the dtype '<M8\\[s\\]'": saved(np.array([0], "M8[s]")),
    "the dtype '.V4'": saved(np.zeros((2, 3), "V4")),
    "Python objects": saved(np.array([{}])),
    "a structured array.*array\\[FIELD\\]": saved(np.zeros(2, [("a", "f4"), ("b", "f4")])),
    "a .npz file; .*numpy.load": saved(np.zeros(2), np.savez),
    "not a .npy file; .*numpy.save": saved(np.zeros(2), np.savetxt),
    "it is empty": b"",
    "its data has 20 of 24 bytes": GOOD[:-4],
    "its header has 10 of": GOOD[:20],
    "its header is damaged": GOOD.replace(b"False", b"false"),
    "goes on after its array": GOOD + GOOD,
    "version 4.0": GOOD[:6] + b"\4" + GOOD[7:],
    "shape \\[3, 2\\], and the model takes \\[batch, 3\\]": saved(np.zeros((3, 2), np.float32)),
    "shape \\[3\\], and the model takes": saved(np.zeros(3, np.float32)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_is_refused_with_the_cause(run, cause):
    Path("x.npy").write_bytes(REFUSED[cause])
    source = write_echo(("x", "?x3xf32", 'mlird.dims = ["batch", ""]'))
    error = run(source, "--input", "x.npy", "--out-dir", "out", status=1)
    assert re.fullmatch(f"mlird: error: cannot use 'x.npy' as the input 'x': .*{cause}.*\n", error)
    assert not Path("out").exists()


def test_files_that_cannot_be_read_or_written(run):
    source = write_echo(("x", "f32"))
    assert "No such file" in run(source, "--input", "x=none.npy", status=1)
    assert "Is a directory" in run(source, "--input", ".", status=1)
    assert "cannot create the folder 'add.mlir'" in run(source, "--out-dir", "add.mlir", status=1)
    error = run(source, *give(x=np.float32(1)), "--out-dir", ".", status=2)
    assert "would replace './x.npy', which is an input" in error


def test_floats_for_a_quantized_input(run):
    quantization = "mlird.quantization = {scales = array<f64: 0.5>, zero_points = array<i64: 3>}"
    source = write_echo(("x", "999xi8", quantization))
    error = run(source, *give(x=np.zeros(999, np.float32)), status=1)
    assert "first quantize real values with scale 0.5 and zero point 3" in error
    assert "min -128, max 127" in run(source)


def test_floats_that_numpy_lacks(run):
    source = write_echo(("a", "3xbf16"), ("b", "3xf8E4M3FN"))
    values = np.float32([1.5, -448, np.nan])
    # The first is how numpy saves the arrays of ml_dtypes.
    as_bytes = dict(
        a=np.uint16([0x3FC0, 0xC3E0, 0x7FC0]).view("V2"), b=np.uint8([0x3C, 0xFE, 0x7F]).view("V1"))
    for arrays in as_bytes, dict(a=values, b=values):
        assert run(source, *give(**arrays)).count("[1.5, -448, nan]") == 2
        assert "out/a.npy as float32" in run(source, *give(**arrays), "--out-dir", "out")
        assert_same("out/a.npy", values)
        assert_same("out/b.npy", values)
    error = run(source, *give(a=np.float32([1, 1.001, 2])), status=1)
    assert "1.001" in error and "astype(ml_dtypes.bfloat16)" in error


def test_names_of_inputs(run):
    source = write_echo(("a", "i32"), ("a=b", "i32"), ("c/d:0", "i32"))
    for number, name in enumerate(["b=x.npy", "x.npy", "y.npy"], 7):
        np.save(name, np.int32(number))
    text = run("--input", "a=./b=x.npy", "--input", "a=b=x.npy", "--input", "c/d:0=y.npy", source)
    assert re.findall(r"^  (\d+)$", text, re.M) == ["7", "8", "9"]
    names = "one of 'a' (int32[]), 'a=b' (int32[]), 'c/d:0' (int32[])"
    error = run(source, "--input", "z=x.npy", status=2)
    assert "there is no input 'z'" in error and names in error
    assert names in run(source, "--input", "x.npy", status=2)
    assert "twice" in run(source, "--input", "a=x.npy", "--input", "a=y.npy", status=2)
    assert "names no file" in run(source, "--input", "a=", status=2)

    source = write_echo(("only", "i32"))
    assert run(source, "--input", "b=x.npy").endswith("  7\n")
    assert "there is no input 'onyl'" in run(source, "--input", "onyl=x.npy", status=2)


def test_no_result_is_lost_or_leaves_the_folder(run):
    names = ["a/b", "a_b", "a_b_2", "../up", "/root", "..", "x" * 300, "x" * 301, "\\1B[2J\\0A\\00"]
    flags = give(a_b=np.float32(5))
    text = run(write_echo(*((name, "f32") for name in names)), *flags, "--out-dir", "in/out")
    paths = re.findall(r"written to (.*)", text)
    assert sorted(paths) == sorted(f"in/out/{name}" for name in os.listdir("in/out"))
    assert os.listdir("in") == ["out"] and "\x1b" not in text
    assert len({float(np.load(path)) for path in paths}) == len(names)
    assert np.load("in/out/a_b.npy") == 5 and paths[0] == "in/out/a_b_3.npy"


def test_random_inputs(run):
    source = write_every_type("2x?x400x")
    assert run(source, "--out-dir", "first").count("[2, 1, 400], random\n") == len(TYPES)
    run(source, *give(int8=np.zeros((2, 7, 400), np.int8)), "--out-dir", "second")
    for name in TYPES.keys() - {"int8"}:
        array = np.load(f"first/{name}.npy")
        assert_same(f"second/{name}.npy", array)
        if array.dtype.kind in "fc":
            parts = array.view(array.real.dtype)
            assert 0 <= parts.min() < 0.1 and 0.9 < parts.max() < 1
        else:
            assert set(array.flat) == {0, 1}


def test_random_sizes_agree_with_given_ones(run):
    source = write_echo(
        ("mask", "?x?x?xi64", 'mlird.dims = ["batch", "other", ""]'),
        ("ids", "?x?xi64", 'mlird.dims = ["", "batch"]'))
    assert run(source, *give(ids=np.zeros((3, 5), np.int64))).startswith(
        "input mask: int64[5, 1, 1], random\ninput ids: int64[3, 5], from ids.npy\n")


def test_a_tensor_beyond_the_memory(run):
    source = write_echo(("x", "?x?xf32"))
    error = run(source, "--input-shape", "x=10000000x10000000", status=1)
    assert "larger than this machine's memory" in error


def test_summaries(run):
    source = write_echo(
        ("few", "2x2xi64"), ("many", "?xf32"), ("flags", "?xi1"), ("pair", "complex<f32>"),
        ("large", "?xi64", "mlird.unsigned"))
    text = run(source, *give(
        few=np.int64([[1, -2], [3, 2**63 - 1]]), many=np.float32([np.nan, *range(-1, 20), np.nan]),
        flags=np.arange(20) < 3, pair=np.complex64(0.1 - 2j), large=np.full(17, 2**64 - 1, "u8")))
    assert "result few: int64[2, 2]\n  [[1, -2], [3, 9223372036854775807]]\n" in text
    assert "  [nan, -1, 0, 1, 2, 3, ...]\n  min -1, max 19, mean 9, 2 NaNs\n" in text
    assert "  3 of 20 are true\n" in text and "  0.1-2j\n" in text
    assert "max 18446744073709551615," in text


def test_entry_points(run):
    Path("three.mlir").write_text(Path("add.mlir").read_text() + """
        func.func @same(%x: f32) -> f32 { return %x : f32 }
        func.func @buffer(%x: memref<2xf32>) { return }""")
    assert run("three.mlir", "--entry", "add") == "result result0: int32[]\n  42\n"
    names = "one of 'add', 'same', 'buffer' (which cannot be run)\n"
    assert run("three.mlir", status=2).endswith(f"several entry points; give --entry {names}")
    assert run("three.mlir", "--entry", "ad", status=2).endswith(f"'ad'; give --entry {names}")
    assert "'buffer' cannot be run: " in run("three.mlir", "--entry", "buffer", status=1)
    for usual in "main", "serving_default":
        Path("usual.mlir").write_text(Path("three.mlir").read_text().replace("@add", f"@{usual}"))
        assert run("usual.mlir") == "result result0: int32[]\n  42\n"


def test_a_failed_check(run):
    Path("lookup.onnx").write_bytes(model(graph(
        [node("Gather", ["table", "ids"], ["rows"], name="embed")],
        [value("ids", DataType.INT64, [2])], [value("rows", DataType.FLOAT, [2])],
        [tensor("table", DataType.FLOAT, [3], [5, 6, 7])])))
    assert run("lookup.onnx", *give(ids=np.int64([2, 0]))).endswith("  [7, 5]\n")
    error = run("lookup.onnx", *give(ids=np.int64([2, 99])), "--out-dir", "out", status=1)
    assert "embed" in error and "random" not in error and not Path("out").exists()


def test_benchmark(run):
    Path("two.onnx").write_bytes(model(graph(
        [node("MatMul", ["x", "x"], ["y"], name="square"),
         node("MatMul", ["y", "x"], ["z"], name="cube")],
        [value("x", DataType.FLOAT, [32, 32])], [value("z", DataType.FLOAT, [32, 32])])))
    results, _, times = run("two.onnx", "--benchmark").partition("time of a call: ")
    assert results == run("two.onnx")
    assert re.match(r"[\d.]+ \w+ \(median of \d+ calls; 80% took .* to .*\)\nslowest nodes:", times)
    shares = {name: float(share) for share, name in re.findall(r"([\d.]+)% .*s  (.*)", times)}
    assert {"square", "cube"} <= shares.keys() and sum(shares.values()) == pytest.approx(100, abs=1)


def test_threads(run):
    Path("square.onnx").write_bytes(model(graph(
        [node("MatMul", ["x", "x"], ["y"])],
        [value("x", DataType.FLOAT, [200, 200])], [value("y", DataType.FLOAT, [200, 200])])))
    for count in "1", "3":
        run("square.onnx", "--threads", count, "--out-dir", count)
    assert Path("1/y.npy").read_bytes() == Path("3/y.npy").read_bytes()
    assert "--threads" in run("square.onnx", "--threads=0", status=2)


def test_a_benchmark_prints_diagnostics_once(server):
    command = "mlird", "run", ROOT / "examples/row_sum.onnx", "-p", "lower-to-llvm{remarks=true}"
    command += "--input-shape", "matrix=3x4"
    timed = server.run(*command, "--benchmark")
    assert "remark:" in timed.stderr and timed.stderr == server.run(*command).stderr
    assert "  row_sum\n" in timed.stdout


def test_each_call_of_a_benchmark_has_the_initial_state(run):
    Path("once.mlir").write_text("""
        ml_program.global private mutable @fresh(dense<true> : tensor<i1>) : tensor<i1>
        func.func @main() {
          %fresh = ml_program.global_load @fresh : tensor<i1>
          %flag = tensor.extract %fresh[] : tensor<i1>
          cf.assert %flag, "called twice"
          %used = arith.constant dense<false> : tensor<i1>
          ml_program.global_store @fresh = %used : tensor<i1>
          return
        }""")
    assert "slowest nodes" in run("once.mlir", "--benchmark")


def test_a_crash_and_a_missing_function(run):
    assert "the process that ran the model crashed with signal 6" in run(
        write_caller("abort"), status=3)
    assert "undefined symbol: nowhere; give" in run(write_caller("nowhere"), status=1)


@pytest.mark.parametrize("victim, number", [
    ("client", signal.SIGINT), ("client", signal.SIGKILL), ("runner", signal.SIGKILL),
])
def test_a_signal_leaves_nothing_behind(server, monkeypatch, victim, number):
    source = write_caller("pause")
    before = sorted(os.listdir())
    monkeypatch.setitem(server.environment, "TMPDIR", os.getcwd())
    with server.start("mlird", "run", source, "--out-dir", "out") as client:
        assert client.stdout.readline().startswith("input ")
        [runner] = children(client.pid)
        # So no folder has to allow execution.
        assert "/memfd:mlird-model" in Path(f"/proc/{runner}/maps").read_text()
        os.kill(runner if victim == "runner" else client.pid, number)
        error = client.communicate(timeout=60)[1]
    wait_for(lambda: not is_alive(runner))
    if victim == "runner":
        assert client.returncode == 3 and "was killed by signal 9" in error
    else:
        assert client.returncode == -number
    assert sorted(os.listdir()) == before


def test_a_client_without_its_runner(server):
    shutil.copy(PROGRAMS / "mlird", "mlird")
    done = server.run(Path("mlird").absolute(), "run", "add.mlir")
    assert done.returncode == 1 and "install mlird-runner in the same folder" in done.stderr
