"""Errors carry their codes, and `mlird explain` knows exactly those."""

import json
import re
from pathlib import Path

import pytest
from helpers import compile_add, compile_json, fault

ROOT = Path(__file__).parents[3]


def test_explain_prints_each_entry_of_the_manual(client):
    listed = [line.split()[0] for line in client("explain").stdout.splitlines()]
    manual = (ROOT / "docs/reference/errors.md").read_text()
    assert "unknown-pass" in listed and listed == re.findall(r"^### (.*)", manual, re.M)
    for code in listed:
        done = client("explain", code, MLIRD_SERVER="unix:absent")
        text = done.stdout.removeprefix(f"{code}: ")
        assert done.returncode == 0 and f"### {code}\n\n{text}" in manual
        assert text.count("- Cause: ") == text.count("- Fix: ") == 1 and "\n#" not in text


def test_unknown_code(client):
    done = client("explain", "cannot")
    assert (done.returncode, done.stdout) == (2, "") and "unknown code 'cannot'" in done.stderr


def function(op, result="tensor<2xf32>"):
    return f"""func.func @main(%a: tensor<2xf32>, %b: tensor<3xf32>) -> {result} {{
      %r = {op} -> {result}
      return %r : {result}
    }}"""


UNARY = ": (tensor<2xf32>)"
ELIDED = "{value = dense_resource<__elided__> : tensor<2xf32>} : ()"
LOWER = ["-p", "lower-to-linalg"]
SUM = """func.func @sum(%a: tensor<8xf32>, %b: tensor<f32>) -> tensor<f32> {
  %r = linalg.reduce { arith.addf } ins(%a : tensor<8xf32>) outs(%b : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}"""
MISTAKES = [
    ("", "not MLIR", []),
    ("unknown-input-kind", "", []),
    ("unknown-input-kind", "%PDF-1.7", []),
    ("needs-export", "PK\x03\x04 net/data.pkl", []),
    ("saved-model-input", "\x08\x01\x12\x00", []),
    ("stablehlo-bytecode", "vhlo.func_v1 @main() {}", []),
    ("cannot-import-tflite", "\x7f\0\0\0TFL3\0\0\0\0", []),
    ("cannot-import-onnx", "\x08\x08\x12\x01x\x3a\x7f\x0a", []),
    ("unknown-pass", SUM, ["-p", "csee"]),
    ("unknown-pass-option", SUM, ["-p", "canonicalize{nothing=1}"]),
    ("invalid-pipeline", SUM, ["-p", "func.func(cse"]),
    ("invalid-pipeline", SUM, ["-p", "func.fun(cse)"]),
    ("cannot-prove-global", (ROOT / "examples/two_handles.mlir").read_text(), LOWER),
    ("unsupported-operator", function(f'"onnx.Nothing"(%a) {UNARY}'), LOWER),
    ("unsupported-operator", function(f'"onnx.Nothing"(%a) {UNARY}'), ["--emit", "llvm"]),
    ("unsupported-attribute", function(f'"onnx.Relu"(%a) {{odd = 1}} {UNARY}'), LOWER),
    ("cannot-lower", function('"onnx.Add"(%a, %b) : (tensor<2xf32>, tensor<3xf32>)'), LOWER),
    ("elided-constant", function(f'"tf.Const"() {ELIDED}'), LOWER),
    ("elided-constant", function(f'"tfl.pseudo_const"() {ELIDED}'), LOWER),
    ("illegal-tiling", SUM, ["-p", "tile-to-forall{tile-sizes=2}"]),
    ("cannot-export-tflite", SUM, ["--emit", "tflite"]),
    ("cannot-make-native", "func.func @f(%a: tensor<*xf32>) { return }", ["--emit", "obj"]),
    ("invalid-target", SUM, ["--emit", "obj", "--target-cpu", "abacus"]),
]


def test_mistakes_have_their_codes(serve):
    server = serve(faulty=False)
    found = []
    for _, text, flags in MISTAKES:
        Path("input").write_text(text)
        [error, *_] = compile_json(server, "input", *flags)["diagnostics"]
        assert "\0" not in error["message"]
        found.append(error["code"])
    assert found == [code for code, _, _ in MISTAKES]


def test_a_code_leaves_the_pass_and_the_message(serve):
    server = serve(faulty=False)
    words = [ROOT / "examples/two_handles.mlir", "-p", "tf-lower-globals"]
    [error] = compile_json(server, *words)["diagnostics"]
    assert error["pass"] == "tf-lower-globals"
    assert error["message"].startswith("cannot prove resource op uses a single global tensor: ")
    assert server.run("mlird", "compile", *words).stderr.endswith(
        "\nnote: 'mlird explain cannot-prove-global' gives the cause and the fix\n"
    )
    done = server.run("mlird-opt", words[0], "--tf-lower-globals")
    assert "cannot prove" in done.stderr and "cannot-prove" not in done.stderr


@pytest.mark.parametrize("code, flags, pipeline", [
    ("limit-job-seconds", ["--max-job-seconds=1"], fault("hang")),
    ("limit-job-memory", ["--max-job-memory=128M"], fault("allocate", 200)),
    ("limit-stack", [], fault("recurse")),
    ("limit-input", ["--max-input=16"], "cse"),
    ("limit-output", ["--max-output=64K"], fault("print", 65)),
    ("limit-diagnostics", ["--max-diagnostics=10"], fault("warn", 11)),
    ("limit-diagnostic-bytes", ["--max-diagnostic-bytes=16K"], fault("warn", 17)),
    ("compiler-crash", [], fault("abort")),
])
def test_limits_and_crashes(serve, code, flags, pipeline):
    reply = compile_json(serve(*flags), "add.mlir", "-p", pipeline)
    assert reply["diagnostics"][-1]["code"] == code


def test_calls_that_are_not_served(serve, client):
    assert "explain timeout" in compile_add(serve(), fault("hang"), "--timeout", "1").stderr
    done = client("compile", "add.mlir", "--json", "--server", f"unix:{Path.cwd()}/absent")
    assert json.loads(done.stdout)["diagnostics"][0]["code"] == "no-server"
