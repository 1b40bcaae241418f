# RUN: %python %s %S/Inputs %t
"""Calls the exports that Inputs/make.py wrote, whose Python functions are repeated here."""

import math
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

INPUTS, SCRATCH = map(Path, sys.argv[1:])
SCRATCH.mkdir(exist_ok=True)


def mlird(*arguments, status=0):
    result = subprocess.run(["mlird", *arguments], capture_output=True, text=True, cwd=SCRATCH)
    assert result.returncode == status, (arguments, result.stderr)
    return result.stderr if status else result.stdout


def run(name, inputs, status=0):
    shutil.rmtree(SCRATCH / "out", ignore_errors=True)
    flags = []
    for index, (key, array) in enumerate(inputs.items()):
        np.save(SCRATCH / f"{index}.npy", array)
        flags += ["--input", f"{key}={index}.npy"]
    return mlird("run", INPUTS / f"{name}.jaxexport", *flags, "--out-dir", "out", status=status)


def check(name, inputs, *expected):
    printed = run(name, inputs)
    assert [line.split()[1][:-1] for line in printed.splitlines()
            if line.startswith("input ")] == list(inputs), printed
    for path, array in zip(sorted((SCRATCH / "out").iterdir()), expected, strict=True):
        np.testing.assert_allclose(np.load(path), array, rtol=1e-6)


def refuse(name, *phrases):
    error = mlird("compile", INPUTS / f"{name}.jaxexport", status=1)
    assert all(phrase in error for phrase in (*phrases, "explain stablehlo-bytecode")), error


def floats(*shape):
    return np.arange(math.prod(shape), dtype=np.float32).reshape(shape) / 2 - 1


x, gain = floats(2, 3), floats(3)
for name in "unused", "unused_old", "unused_new":
    check(name, {"arg0": np.zeros(2, np.uint32), "x": x, "arg2": np.zeros((4, 1), bool),
                 "arg3": np.zeros(3, np.int8), "weights['gain']": gain}, x * gain)

for n in 1, 4:
    x, y = floats(2 * n), floats(n)
    check("symbolic", {"x": x, "y": y}, x.reshape(-1, 2).sum(1) + y)
error = run("symbolic", {"x": floats(5), "y": floats(2)}, status=1)
assert "Division had remainder 1 when computing the value of 'n'" in error, error

# It calls an export that numbers the platforms in another order.
x = floats(2, 2)
check("platforms", {"x": x}, (x + 1) ** 2)
text = mlird("compile", INPUTS / "platforms.jaxexport")
assert "stablehlo.case" not in text and "cusolver" not in text, text
check("tpu_only", {"x": x}, x + 2)
refuse("no_cpu", "is for tpu and cuda but not for cpu", 'platforms=["cpu"]')
refuse("cuda_kernel", "is for cuda but not for cpu", "'cusolver_geqrf_ffi'")

x = floats(5)
check("composites", {"x": x}, [2 * math.erf(1), 2 * math.erf(0.5)], [4, 3])
check("effect", {"x": x[:3]}, x[:3] + 1)

x = floats(4, 2) % 2
check("sharded", {"x": x}, (x * x).sum(0))
refuse("shard_map", "runs on 4 devices", "without shard_map")
refuse("convention_11", "too new", "calling convention 11", "up to 10")

# The name of a file says nothing of its kind, and its stem is the symbols' prefix.
shutil.copy(INPUTS / "tpu_only.jaxexport", SCRATCH / "shift.bin")
shutil.copy(INPUTS / "v0.9.0.mlirbc", SCRATCH / "old.mlirbc")
mlird("compile", "shift.bin", "old.mlirbc", "--emit", "header", "--out-dir", "headers")
for stem in "shift", "old":
    assert f"{stem}_main" in (SCRATCH / "headers" / f"{stem}.h").read_text()
