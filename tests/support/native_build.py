"""Builds lowered MLIR into a shared library with the stock MLIR and LLVM tools."""

import ctypes
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

_PIPELINE = [
    # Bufferization lets a caller overwrite a constant that its callee returns.
    "inline{default-pipeline=}",
    "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map}",
    "convert-linalg-to-loops",
    "expand-strided-metadata",
    "lower-affine",
    "convert-complex-to-standard",
    "math-extend-to-supported-types",
    "convert-math-to-llvm",
    "convert-math-to-libm",
    "arith-expand",
    "convert-scf-to-cf",
    "convert-to-llvm",
    "reconcile-unrealized-casts",
]

# Fresh memory is all ones, which is NaN or -1, so a missing fill shows. A failed assertion
# writes unbuffered, since it aborts next. Functions named host_N call back into Python.
_RUNTIME = r"""
@host = global ptr null
@line_format = private constant [4 x i8] c"%s\0A\00"
declare ptr @calloc(i64, i64)
declare ptr @memset(ptr, i32, i64)
declare i32 @dprintf(i32, ptr, ...)
define ptr @dirty_malloc(i64 %size) {
  %memory = call ptr @calloc(i64 %size, i64 1)
  call ptr @memset(ptr %memory, i32 255, i64 %size)
  ret ptr %memory
}
define void @unbuffered_puts(ptr %text) {
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @line_format, ptr %text)
  ret void
}
"""
_HOST_FUNCTION = r"""define void @_mlir_ciface_host_\1(ptr %descriptor) {
  %host = load ptr, ptr @host
  call void %host(i64 \1, ptr %descriptor)
  ret void
}"""


def run_tool(*command: str, text: str) -> str:
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} exits with {done.returncode}:\n{done.stderr}")
    return done.stdout


def build_library(module: str) -> ctypes.CDLL:
    pipeline = f"--pass-pipeline=builtin.module({','.join(_PIPELINE)})"
    lowered = run_tool("mlir-opt", pipeline, "--mlir-disable-threading", text=module)
    code = run_tool(
        "mlir-translate", "--mlir-to-llvmir", "--allow-unregistered-dialect", text=lowered
    )
    code = re.sub(r"(call ptr )@malloc\(", r"\1@dirty_malloc(", code)
    code = re.sub(r"(call void )@puts\(", r"\1@unbuffered_puts(", code)
    code = re.sub(r"declare void @_mlir_ciface_host_(\d+)\(ptr\)", _HOST_FUNCTION, code)

    libraries = Path(shutil.which("mlir-opt") or "").resolve().parent.parent / "lib"
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/module.so"
        run_tool(
            *("clang", "-x", "ir", "-", "-O0", "-shared", "-fPIC", "-fuse-ld=lld", "-o", path),
            *(f"-L{libraries}", f"-Wl,-rpath,{libraries},--as-needed,-Bsymbolic"),
            *("-lm", "-lmlir_c_runner_utils", "-lmlir_float16_utils"),
            text=code + _RUNTIME,
        )
        return ctypes.CDLL(path)
