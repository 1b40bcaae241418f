"""mlird.load: libraries, state, threads and failed calls."""

import gc
import os
import re
import socket
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
import pytest

import mlird
from onnx_writer import DataType, graph, model, node, tensor, value

EXAMPLES = Path(__file__).parents[3] / "examples"
COUNTER, ROW_SUM = EXAMPLES / "counter.mlir", EXAMPLES / "row_sum.onnx"


def write_constant(number):
    Path("m.mlir").write_text(
        f"func.func @main() -> i32 {{ %c = arith.constant {number} : i32\n return %c : i32 }}")


def count_libraries():
    lines = Path("/proc/self/maps").read_text().splitlines()
    return len({line.split()[5] for line in lines if line.endswith(".so (deleted)")})


def test_names_shapes_and_several_outputs():
    Path("m.onnx").write_bytes(model(graph(
        [node("Sub", ["self", "input.1"], ["gap"]), node("Shape", ["self"], ["sizes"])],
        [value("self", DataType.FLOAT, ["rows", 2]), value("input.1", DataType.FLOAT, [2])],
        [value("gap", DataType.FLOAT, ["rows", 2]), value("sizes", DataType.INT64, [2])])))
    loaded = mlird.load("m.onnx")
    assert loaded.inputs[0] == mlird.Port("self", np.dtype("f4"), (None, 2), ("rows", None), None)
    assert [port.name for port in loaded.entries["main"].outputs] == ["gap", "sizes"]
    x, y = np.float32([[5, 7]]), np.float32([1, 2])
    for gap, sizes in loaded(x, y), loaded(x, **{"input.1": y}), loaded(**{"input.1": y}, self=x):
        assert (gap.tolist(), sizes.tolist()) == ([[4, 5]], [1, 2])
    assert loaded.run(x[:0], y)["gap"].shape == (0, 2)
    for values, named, message in [
        ([x], {}, "no value for 'input.1'"),
        ([x, y, y], {}, "got 3 inputs"),
        ([x, y], {"z": y}, "no input 'z'"),
        ([x, y], {"self": x}, "both by position and by name"),
    ]:
        with pytest.raises(TypeError, match=message):
            loaded(*values, **named)

    fixed = mlird.load("m.onnx", input_shapes={"self": x.shape}, input_values={"input.1": y})
    assert [port.shape for port in fixed.inputs] == [(1, 2)]
    assert fixed(x)[0].tolist() == [[4, 5]]
    with pytest.raises(mlird.CompileError, match="cannot fix the shape of input 'input.1'"):
        mlird.load("m.onnx", input_values={"input.1": [[1], [2]]})
    with pytest.raises(mlird.UsageError, match="but input_shapes gives it"):
        mlird.load("m.onnx", input_shapes={"self": (2, 3)}, input_values={"self": np.ones((3, 2))})
    with pytest.raises(mlird.UsageError, match="too long for a command line"):
        mlird.load("m.onnx", input_values={"self": np.full(100_000, 0.125)})


def test_several_entry_points():
    Path("m.mlir").write_text("""
        func.func @same(%x: i32) -> i32 { return %x : i32 }
        func.func @reset() { return }
        func.func @buffers(%x: memref<2xf32>) { return }""")
    loaded = mlird.load("m.mlir")
    assert loaded.entries["same"](arg0=7) == 7 and loaded.entries["reset"]() == ()
    assert list(loaded.skipped) == ["buffers"]
    with pytest.raises(TypeError, match=r"model.entries\[NAME\] with one of .*'same'"):
        loaded(7)


def test_state_belongs_to_the_instance():
    first = mlird.load(COUNTER)
    assert [first(), first()] == [1, 2]
    second = first.new_instance()
    assert [second(), first()] == [1, 3]
    first.reset()
    assert [second(), first()] == [2, 1]
    first.close()
    assert second() == 3


def test_results_outlive_calls_and_the_library():
    gc.collect()
    before = count_libraries()
    with mlird.load(ROW_SUM) as loaded:
        entry = loaded.entries["main"]
        results = [loaded(np.full((n, 4), n, np.float32)) for n in (2, 50_000, 1)]
        assert count_libraries() == before + 1
    assert count_libraries() == before
    assert [set(result) for result in results] == [{8}, {200_000}, {4}]
    loaded.close()
    for use in lambda: entry([[1, 2, 3, 4]]), loaded.reset, loaded.new_instance:
        with pytest.raises(ValueError, match="closed"):
            use()

    orphan = mlird.load(ROW_SUM).entries["main"]
    gc.collect()
    assert orphan([[1, 2, 3, 4]]) == [10]
    del orphan
    assert count_libraries() == before


def test_one_name_for_other_code():
    models = []
    for number in range(3):
        write_constant(number)
        models.append(mlird.load("m.mlir"))
        # This keeps the file, and changes what is in it.
        Path("m.so").write_bytes(mlird.compile("m.mlir", emit="shared").output)
        models.append(mlird.load("m.so", server="unix:absent"))
    assert [loaded() for loaded in models] == [0, 0, 1, 1, 2, 2]


def test_libraries_that_do_not_fit():
    write_constant(1)
    mlird.compile("m.mlir", emit="shared", output="m.so")
    library = Path("m.so").read_bytes()
    mlird.compile("m.mlir", emit="shared", output="arm.so", target_triple="aarch64-linux-gnu")
    mlird.compile("m.mlir", emit="obj", output="m.o")
    Path("short.so").write_bytes(library[: len(library) // 2])
    Path("newer.so").write_bytes(re.sub(rb'("interface": ?)1', rb"\g<1>2", library))
    subprocess.run(["cc", "-shared", "-xc", os.devnull, "-o", "other.so"], check=True)
    for name, message in [
        ("arm.so", "another architecture"),
        ("m.o", "--emit shared"),
        ("short.so", "cut short"),
        ("newer.so", "upgrade the package"),
        ("other.so", "not made by"),
    ]:
        with pytest.raises(mlird.LoadError, match=f"'{name}'.*{message}"):
            mlird.load(name)
    with pytest.raises(mlird.UsageError, match="compiled already; leave out pipeline"):
        mlird.load("m.so", "cse")
    with pytest.raises(mlird.CompileError, match="absent.so"):
        mlird.load("absent.so")


def test_failed_check_leaves_the_model_usable():
    Path("m.onnx").write_bytes(model(graph(
        [node("Gather", ["table", "ids"], ["found"], name="lookup")],
        [value("ids", DataType.INT64, ["N"])], [value("found", DataType.FLOAT, ["N"])],
        [tensor("table", DataType.FLOAT, [3], [10, 20, 30])])))
    loaded = mlird.load("m.onnx")
    with pytest.raises(mlird.CallError, match="lookup") as raised:
        loaded([0, 99])
    assert (raised.value.status, raised.value.needs_reset) == ("check-failed", False)
    assert loaded([2, 0]).tolist() == [30, 10]


def test_failed_check_after_a_change_of_state():
    Path("m.mlir").write_text("""
        ml_program.global private mutable @total(dense<0> : tensor<i32>) : tensor<i32>
        func.func @add(%x: tensor<i32>) -> tensor<i32> {
          %old = ml_program.global_load @total : tensor<i32>
          %new = arith.addi %old, %x : tensor<i32>
          ml_program.global_store @total = %new : tensor<i32>
          %total = tensor.extract %new[] : tensor<i32>
          %limit = arith.constant 10 : i32
          %fits = arith.cmpi slt, %total, %limit : i32
          cf.assert %fits, "too much"
          return %new : tensor<i32>
        }""")
    loaded = mlird.load("m.mlir")
    assert loaded(4) == 4
    with pytest.raises(mlird.CallError, match="too much") as raised:
        loaded(7)
    assert raised.value.needs_reset
    with pytest.raises(mlird.CallError) as raised:
        loaded(1)
    assert raised.value.status == "needs-reset"
    loaded.reset()
    assert loaded(1) == 1


def test_threads_share_a_model():
    counter, row_sum = mlird.load(COUNTER), mlird.load(ROW_SUM)

    def work(number):
        sums = row_sum(np.full((20 * number, 4), number, np.float32))
        assert sums.shape == (20 * number,) and np.all(sums == 4 * number)
        return int(counter())

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(work, range(1000))) == list(range(1, 1001))


def test_threads_of_an_instance():
    Path("square.onnx").write_bytes(model(graph(
        [node("MatMul", ["x", "x"], ["y"])],
        [value("x", DataType.FLOAT, [200, 200])], [value("y", DataType.FLOAT, [200, 200])])))
    x = np.random.default_rng(1).random((200, 200), np.float32)
    expected = mlird.load("square.onnx")(x)
    before = set(os.listdir("/proc/self/task"))
    with mlird.load("square.onnx", threads=3) as first, first.new_instance() as second:
        assert len(set(os.listdir("/proc/self/task")) - before) == 4
        assert first(x).tobytes() == second(x).tobytes() == expected.tobytes()
    with pytest.raises(mlird.UsageError, match="threads must be from 1"):
        mlird.load("square.onnx", threads=0)


def test_other_threads_run_during_a_call():
    """The code writes a byte and waits for one, which only Python can send."""
    Path("m.mlir").write_text("""
        func.func private @read(i32, !llvm.ptr, i64) -> i64
        func.func private @write(i32, !llvm.ptr, i64) -> i64
        func.func @main(%socket: i32) -> i64 {
          %one = arith.constant 1 : i64
          %byte = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
          %sent = func.call @write(%socket, %byte, %one) : (i32, !llvm.ptr, i64) -> i64
          %got = func.call @read(%socket, %byte, %one) : (i32, !llvm.ptr, i64) -> i64
          return %got : i64
        }""")
    loaded = mlird.load("m.mlir")
    ours, theirs = socket.socketpair()
    # With the GIL held, the read would give up and return -1.
    theirs.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("qq", 30, 0))
    with ours, theirs, ThreadPoolExecutor(2) as pool:
        call = pool.submit(loaded, theirs.fileno())
        ours.settimeout(30)
        ours.recv(1)
        closing = pool.submit(loaded.close)
        assert not wait([closing], 0.05).done
        ours.send(b"x")
        assert call.result() == 1 and closing.result() is None
