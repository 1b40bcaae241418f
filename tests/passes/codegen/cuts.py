# RUN: %python %s %t
"""The steps of `--emit obj` can be cut anywhere, and each survives the IR of any other."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

MODULE = """
!m = tensor<32x32xf32>
ml_program.global private mutable @state(dense<1.0> : !m) : !m
func.func private @square(%x: !m) -> !m {
  %0 = linalg.matmul ins(%x, %x : !m, !m) outs(%x : !m) -> !m
  return %0 : !m
}
func.func @main(%x: !m, %c: i1, %z: complex<f64>) -> (!m, complex<f64>) {
  %old = ml_program.global_load @state : !m
  %0 = arith.select %c, %x, %old : !m
  %1 = func.call @square(%0) : (!m) -> !m
  %2 = arith.truncf %1 : !m to tensor<32x32xf8E5M2>
  %3 = arith.extf %2 : tensor<32x32xf8E5M2> to !m
  %4 = math.expm1 %3 : !m
  ml_program.global_store @state = %4 : !m
  %5 = complex.mul %z, %z : complex<f64>
  return %4, %5 : !m, complex<f64>
}
func.func @own(%x: memref<8xf32>, %i: index) -> f32 {
  %copy = memref.alloc() : memref<8xf32>
  memref.copy %x, %copy : memref<8xf32> to memref<8xf32>
  %0 = memref.load %copy[%i] : memref<8xf32>
  return %0 : f32
}
"""
# How the steps that take options differ from the passes of that name.
SPELLINGS = {
    "inline": "inline{default-pipeline=}",
    "convert-vector-to-scf": "convert-vector-to-scf{full-unroll}",
    "convert-math-to-llvm": "convert-math-to-llvm{approximate-log1p=false}",
    "finalize-memref-to-llvm": "finalize-memref-to-llvm{use-generic-functions}",
    "convert-vector-to-llvm": "convert-vector-to-llvm{force-32bit-vector-indices=false}",
}


def compile_files(*arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["mlird", "compile", *arguments], capture_output=True, cwd=folder)


folder = Path(sys.argv[1])
shutil.rmtree(folder, ignore_errors=True)
folder.mkdir()
(folder / "model.mlir").write_text(MODULE)
# The object names the nodes, so the steps must keep their locations.
whole = compile_files(
    "model.mlir", "--emit=obj", "--target-cpu=haswell", "--trace=trace", "--print-locations", "-o-"
)
assert whole.returncode == 0, whole.stderr
files = sorted((folder / "trace").glob("[0-9]*"))
steps = [file.stem.partition("-")[2] for file in files]
states = [file for file in files if file.suffix == ".mlir"]

for state in states:
    cut = files.index(state) + 1
    rest = ",".join(SPELLINGS.get(step, step) for step in steps[cut:])
    again = compile_files(state, "-p", rest, "--emit=obj", "-o-")
    assert again.stdout == whole.stdout, (state.name, again.stderr)

for step in steps:
    if step.startswith(("codegen-", "workaround-")):
        replies = compile_files(*states, "-p", step, "--json", "--out-dir=out").stdout.splitlines()
        outcomes = [json.loads(reply)["outcome"] for reply in replies]
        assert len(outcomes) == len(states) and set(outcomes) <= {"ok", "error"}, (step, outcomes)
