# RUN: rm -rf %t && %python %s %t
# A folder as the input of each command.

import json
import os
import sys
from pathlib import Path

import numpy as np

from saved_model_checks import mlird, save
from saved_model_writer import (DEBUG_INFO, FLOAT, checkpoint, node, port, restore, saved_model,
                                signature, variable)

GRAPH = saved_model(
    [variable("w", [2]), *restore({"w": "w"}), node("y", "ReadVariableOp", ["w"], dtype=FLOAT)],
    {"serve": signature({}, {"y": port("y")})})
PARTS = checkpoint({"w": np.float32([1, 2])}, shards=2) | {DEBUG_INFO: b""}
OTHERS = dict.fromkeys(["assets/words.txt", "fingerprint.pb", "variables/notes.txt",
                        "variables/variables.data-00000-of-00001"], b"private")
save("net.v2", GRAPH, PARTS | OTHERS)
save("other", GRAPH, PARTS)
os.chdir(sys.argv[1])

text = mlird("compile", "net.v2")
assert "dense<[1.000000e+00, 2.000000e+00]>" in text
for folder, spellings in {
    ".": ["net.v2", "net.v2/", "net.v2/.", "net.v2/saved_model.pb"],
    "net.v2": [".", "saved_model.pb"],
    "net.v2/variables": [".."],
}.items():
    os.chdir(Path(sys.argv[1], folder))
    for spelling in spellings:
        assert "net_v2_run_serve(" in mlird("compile", spelling, "--emit", "header"), spelling
        result = Path(sys.argv[1], "out", "net.v2.mlir")
        mlird("compile", spelling, "--out-dir", result.parent)
        assert result.read_text() == text, spelling
        result.unlink()
os.chdir(sys.argv[1])

mlird("compile", "net.v2/", "other/saved_model.pb", "--out-dir", "batch")
assert sorted(os.listdir("batch")) == ["net.v2.mlir", "other.mlir"]

# The depfile lists each file that was sent.
mlird("compile", "net.v2/", "-o", "net.mlir", "--depfile", "net.d")
listed = Path("net.d").read_text().replace("\\\n", "").splitlines()[0].split()[1:]
assert sorted(listed) == sorted(f"net.v2/{path}" for path in [*PARTS, "saved_model.pb"]), listed

for path in ["saved_model.pb", *PARTS]:
    before = Path("other", path).read_bytes()
    status = 2 if path == "saved_model.pb" else 1
    assert "would replace" in mlird("compile", "other", "-o", f"other/{path}", status=status)
    assert Path("other", path).read_bytes() == before

assert "serve" in json.dumps(json.loads(mlird("inspect", "net.v2/", "--json")))
mlird("compile", "net.v2/", "other", "-p", "tf-lower-globals", "--trace", "traces")
assert sorted(os.listdir("traces")) == ["net.v2", "other"]

save("novel", GRAPH.replace(b"ReadVariableOp", b"ReadVariableXX"), PARTS)
mlird("reduce", "novel/", "-p", "tf-lower-globals", "-o", "small.mlir")
assert "tf.ReadVariableXX" in Path("small.mlir").read_text()

Path("other/saved_model.pb").unlink()
assert "cannot open 'other/saved_model.pb'" in mlird("compile", "other", status=1)
