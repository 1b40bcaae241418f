"""mlird.compile, and the ways to a server that it shares with mlird.load."""

import os
import pickle
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from helpers import FOLDED, fault, make_certificate

import mlird
from mlird._options import CompileOptions
from onnx_writer import DataType, external_tensor, graph, model, node, value
from service import PROGRAMS

ROW_SUM = Path(__file__).parents[3] / "examples" / "row_sum.onnx"


def test_text_and_binary_results():
    result = mlird.compile("add.mlir", "canonicalize")
    assert FOLDED in result.output and result.diagnostics == [] and not result.cached
    assert mlird.compile(Path("add.mlir"), pipeline="canonicalize").cached
    assert not mlird.compile("add.mlir", "canonicalize", no_cache=True).cached
    bytecode = mlird.compile("add.mlir", "canonicalize", "bytecode").output
    assert mlird.compile("add.mlir", "canonicalize", "bytecode", output="-").output == b""
    assert Path("-").read_bytes() == bytecode
    assert mlird.compile("-").output == result.output


def test_flags():
    text = mlird.compile("add.mlir", print_generic=True, print_locations=False).output
    assert '"arith.addi"' in text and "loc(" not in text
    result = mlird.compile(
        ROW_SUM, emit="llvm", target_triple="aarch64-linux-gnu", symbol_prefix="mine", timing=True
    )
    assert "aarch64" in result.output and "@mine_main" in result.output
    assert result.report["passes"]


def test_every_flag_has_a_keyword():
    text = "".join(
        subprocess.check_output(["mlird", *command, "--help"], text=True)
        for command in ([], ["compile"])
    )
    flags = {name.replace("-", "_") for name in re.findall(r"^  (?:-\w,)?--([\w-]+)", text, re.M)}
    # These are arguments of their own, or concern batches and printing.
    flags -= {"pipeline", "emit", "out_dir", "jobs", "json", "diagnostics_format"}
    flags -= {"help", "version"}
    keywords = {re.sub("^(input_.*)s$", r"\1", name) for name in CompileOptions.__annotations__}
    assert flags == keywords


def test_failed_compile_carries_its_diagnostics():
    Path("bad.mlir").write_text('func.func @f() {\n  return\n}\n  func.func @f() { return }')
    with pytest.raises(mlird.CompileError, match="bad.mlir:4:3: error: redefinition") as raised:
        mlird.compile("bad.mlir")
    error = pickle.loads(pickle.dumps(raised.value))
    (diagnostic,) = error.diagnostics
    assert (error.outcome, diagnostic.severity) == ("error", "error")
    assert diagnostic.location == mlird.Location("bad.mlir", 4, 3, ())
    assert diagnostic.notes[0].location.line == 1 and "bad.mlir:1:1: note" in str(error)


def test_remarks_come_with_the_result():
    small = {"matrix": (3, 4)}
    result = mlird.compile(ROW_SUM, "lower-to-llvm{remarks=true}", input_shapes=small)
    (remark, *_) = result.diagnostics
    assert remark.severity == "remark" and "in 'row_sum'" in str(remark)


def test_names_cannot_steer_a_terminal():
    Path("bad.mlir").write_text('"func.return"() : () -> () loc("\\1B[2J")')
    with pytest.raises(mlird.CompileError) as raised:
        mlird.compile("bad.mlir")
    assert "\x1b" not in str(raised.value) and r"\x1b[2J" in str(raised.value)


def test_crash(serve):
    with pytest.raises(mlird.CompileError) as raised:
        mlird.compile("add.mlir", fault("abort"), server=serve().address)
    assert raised.value.outcome == "crash" and raised.value.diagnostics


@pytest.mark.parametrize("arguments, kind, message", [
    (dict(path="absent.mlir"), mlird.CompileError, "absent.mlir"),
    (dict(transform="absent.mlir"), mlird.CompileError, "absent.mlir"),
    (dict(pipeline="--help"), mlird.CompileError, "--help"),
    (dict(emit="exe"), mlird.UsageError, "exe"),
    (dict(timeout=-1), mlird.UsageError, "positive number"),
    (dict(server="unix:absent"), mlird.ServerError, "unix:absent"),
    (dict(sever="x"), TypeError, "no keyword argument 'sever'"),
    (dict(insecure="no"), TypeError, "True or False"),
    (dict(token="a", token_file="b"), TypeError, "not both"),
])
def test_mistakes(arguments, kind, message):
    with pytest.raises(kind, match=message):
        mlird.compile(**{"path": "add.mlir", **arguments})


def test_missing_client(monkeypatch):
    monkeypatch.setenv("PATH", os.getcwd())
    with pytest.raises(mlird.UsageError, match="not on PATH"):
        mlird.compile("add.mlir")


@pytest.mark.parametrize("name", [b"-o.onnx", b"--", b"[a,b]", b"status", b"\xff\n $(x) 'q'.onnx"])
def test_odd_paths(name):
    shutil.copy(ROW_SUM, os.fsdecode(name))
    Path("-out").write_bytes(mlird.compile(name, emit="shared").output)
    for path in os.fsdecode(name), "-out":
        assert mlird.load(path)([[1, 2, 3, 4]]) == [10]


def test_tls_a_token_and_external_data(serve, monkeypatch):
    make_certificate("ca")
    make_certificate("server", "ca")
    Path("tokens").write_text("ada the-secret\n")
    flags = "--tls-cert=server.pem", "--tls-key=server.key", "--token-file=tokens"
    server = serve(*flags, listen="127.0.0.1:0", faulty=False)
    Path("models").mkdir()
    Path("models/weights").write_bytes(struct.pack("4f", 1, 2, 3, 4))
    Path("models/dot.onnx").write_bytes(model(graph(
        [node("MatMul", ["x", "weights"], ["y"])],
        [value("x", DataType.FLOAT, [4])], [value("y", DataType.FLOAT, [])],
        [external_tensor("weights", DataType.FLOAT, [4], "weights")])))
    # This stands before the client, and records its command lines.
    Path("mlird").write_text(f'#!/bin/sh\necho "$@" >>commands\nexec "{PROGRAMS}/mlird" "$@"\n')
    Path("mlird").chmod(0o755)
    monkeypatch.setenv("PATH", os.getcwd(), prepend=os.pathsep)

    settings = dict(server=["unix:absent", server.address], tls_ca=Path("ca.pem"))
    assert mlird.load("models/dot.onnx", token="the-secret", **settings)([1, 1, 1, 10]) == 46
    assert 'user="ada"' in server.log
    commands = Path("commands").read_text()
    assert "dot.onnx" in commands and "secret" not in commands
    with pytest.raises(mlird.ServerError, match="token"):
        mlird.compile("add.mlir", token="another", server=server.address, tls_ca="ca.pem")


def test_keywords_override_config_files(server):
    Path(".mlird.toml").write_text("no-cache = true\n")
    assert [mlird.compile("add.mlir", "cse").cached for _ in range(2)] == [False, False]
    assert [mlird.compile("add.mlir", "cse", no_cache=False).cached for _ in range(2)][1]
