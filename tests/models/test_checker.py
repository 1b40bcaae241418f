"""The models' tests fail when they should."""

import json
import re
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from foreign_object import CLANG, ForeignObject

CHECKER = Path(__file__).parents[2] / "scripts" / "check-objects"
X = np.float32([1, 2, 3])
MODULE = """
func.func private @calloc(i64, i64) -> !llvm.ptr
func.func private @perror(!llvm.ptr)
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  STATEMENTS
  %y = arith.addf %x, %x : tensor<3xf32>
  return %y : tensor<3xf32>
}"""
# The buffer escapes, or LLVM would drop it.
LEAK = """
  %one = arith.constant 1 : i64
  %buffer = func.call @calloc(%one, %one) : (i64, i64) -> !llvm.ptr
  func.call @perror(%buffer) : (!llvm.ptr) -> ()"""
ABORT = '%no = arith.constant false\ncf.assert %no, "stop"'
CASES = {
    "right": ("", 2 * X, None),
    "value": ("", 2 * X + np.float32([0, 0.01, 0]), "1 of 3 values differ"),
    "type": ("", np.float64(2 * X), "tensor<3xf64>"),
    "refusal": ("no.such_op", 2 * X, "mlird exits with 1"),
    "leak": (LEAK, 2 * X, "leaves 1 buffers|the instance leaks"),
    "abort": (ABORT, 2 * X, "crashes or hangs|emulator ends"),
}
# Python runs first, and names a result.
LOADED_CASES = {
    "right": CASES["right"],
    "value": (*CASES["value"][:2], "result result0: 1 of 3 values differ"),
    "type": ("", np.float64(2 * X), "is float32"),
    "check": (ABORT, 2 * X, "stop"),
}


@pytest.mark.parametrize(
    "flags, cases", [([], CASES), (["--emulate", "riscv64"], CASES), (["--load"], LOADED_CASES)]
)
def test_each_fault_is_reported(tmp_path, flags, cases):
    for name, (statements, expected, _) in cases.items():
        folder = tmp_path / "upstream" / name
        folder.mkdir(parents=True)
        (folder / "model.mlir").write_text(MODULE.replace("STATEMENTS", statements))
        np.savez(folder / "arrays.npz", x=X, y=expected)
        calls = [{"entry": "main", "inputs": ["x"], "outputs": ["y"]}]
        (folder / "case.json").write_text(json.dumps({"input": "model.mlir", "calls": calls}))

    done = subprocess.run([CHECKER, tmp_path, *flags], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1
    assert f"1 of {len(cases)} models pass" in done.stdout
    for name, (*_, message) in cases.items():
        if message:
            assert re.search(f"FAIL upstream/{name}: .*({message})", done.stdout), done.stdout


@pytest.mark.parametrize(
    "statement, message",
    [
        ("x->data[1] = 0;", "writes to input 0"),
        ("*y = *x;", "not a buffer of its own"),
        ("y->stride = 2;", "has strides"),
    ],
)
def test_the_emulated_caller_checks_buffers(tmp_path, statement, message):
    source = f"""
        struct M {{ float *allocated, *data; long offset, size, stride; }};
        void *calloc(unsigned long, unsigned long);
        void entry(struct M *y, struct M *x) {{
          *y = *x;
          y->allocated = y->data = calloc(3, 4);
          {statement}
        }}"""
    path = tmp_path / "faulty.o"
    command = [CLANG, "--target=aarch64-linux-gnu", "-fPIC", "-c", "-xc", "-", "-o", path]
    subprocess.run(command, input=source, text=True, check=True)
    with closing(ForeignObject(path, "aarch64")) as foreign:
        with pytest.raises(AssertionError, match=message):
            foreign.call("entry", [X], [(1, 4)])
