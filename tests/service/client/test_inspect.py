"""mlird inspect."""

import json
import struct
from pathlib import Path

import pytest
from onnx_writer import DataType, external_tensor, graph, model, node, value

ROOT = Path(__file__).parents[3]
FLOAT = DataType.FLOAT


@pytest.fixture
def server(serve):
    return serve(faulty=False)


def inspect(server, *arguments, **options):
    done = server.run("mlird", "inspect", *arguments, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def summarize(server, *arguments, **options):
    return json.loads(inspect(server, "--json", *arguments, **options))


def failing(summary):
    return {item["name"]: item["unsupported"] for item in summary["operators"]
            if item["unsupported"]}


def test_text_of_a_model_with_external_data(server):
    Path("w.bin").write_bytes(struct.pack("<6f", *range(6)))
    Path("m.onnx").write_bytes(model(graph(
        [node("MatMul", ["x", "w"], ["h"]), node("Relu", ["h"], ["r"]), node("Relu", ["r"], ["y"])],
        [value("x", FLOAT, ["batch", 3])], [value("y")],
        [external_tensor("w", FLOAT, [3, 2], "w.bin")])))
    assert inspect(server, "m.onnx") == """\
Entry point main:
  input   x  float32 [batch, 3]
  output  y  float32 [?, 2]

State: none

Weights: 1 tensor, 24 B

Operators:
  MatMul  1
  Relu    2

Everything can be lowered.
"""
    [entry] = summarize(server, "m.onnx", "--input-shape", "x=5x3")["entries"]
    assert entry["outputs"] == [{"name": "y", "dtype": "float32", "shape": [5, 2]}]


def test_all_problems_of_an_onnx_model(server):
    Path("m.onnx").write_bytes(model(graph([
        node("Warp", ["x"], ["a"], name="first", domain="acme"),
        node("Relu", ["a"], ["b"]),
        node("Warp", ["b"], ["c"], name="second", domain="acme"),
        node("Spin", ["c"], ["d"], name="third", domain="acme"),
        node("Softmax", ["x"], ["e"], name="far", axis=7),
        node("Relu", ["x"], ["f"], name="odd", colour=1),
    ], [value("x", FLOAT, [3])], [value("d"), value("e"), value("f")])))
    summary = summarize(server, "m.onnx")
    assert failing(summary) == {"acme.Warp": 2, "acme.Spin": 1, "Softmax": 1, "Relu": 1}
    problems = {problem["operator"]: problem for problem in summary["problems"]}
    assert problems["acme.Warp"] == {"operator": "acme.Warp", "nodes": ["first", "second"],
                                     "reason": "unsupported operator",
                                     "code": "unsupported-operator"}
    assert "axis 7" in problems["Softmax"]["reason"]
    assert "colour" in problems["Relu"]["reason"] and problems["Relu"]["nodes"] == ["odd"]
    text = inspect(server, "m.onnx")
    assert "acme.Warp: unsupported operator [unsupported-operator]\n    at first, second\n" in text
    assert "  Relu       2  1 cannot be lowered\n" in text


@pytest.mark.parametrize("unknown, known", [
    ("tf.Warp", "tf.Tanh"), ("tfl.warp", "tfl.tanh"), ("stablehlo.warp", "stablehlo.tanh")])
def test_checks_go_on_behind_a_failed_op_and_in_callees(server, unknown, known):
    summary = summarize(server, "-", input=f"""
        !t = tensor<4xf32>
        func.func private @inner(%x: !t) -> !t {{
          %0 = "{known}"(%x) {{shade = 1}} : (!t) -> !t
          return %0 : !t
        }}
        func.func @main(%x: !t) -> !t {{
          %0 = "{unknown}"(%x) : (!t) -> !t
          %1 = "{known}"(%0) {{colour = 1}} : (!t) -> !t
          %2 = call @inner(%1) : (!t) -> !t
          %3 = "{known}"(%2) : (!t) -> !t
          return %3 : !t
        }}""")
    assert failing(summary) == {unknown: 1, known: 2}


def test_a_hash_table_hides_no_other_operator(server):
    summary = summarize(server, "-", input="""
        !h = tensor<!tf_type.resource>
        func.func @main(%x: tensor<4xi64>) -> tensor<4xi64> {
          %table = "tf.HashTableV2"() : () -> !h
          %0 = "tf.LookupTableFindV2"(%table, %x) : (!h, tensor<4xi64>) -> tensor<4xi64>
          %1 = "tf.Warp"(%0) : (tensor<4xi64>) -> tensor<4xi64>
          %2 = "tf.Neg"(%1) : (tensor<4xi64>) -> tensor<4xi64>
          return %2 : tensor<4xi64>
        }""")
    assert failing(summary) == {"tf.HashTableV2": 1, "tf.LookupTableFindV2": 1, "tf.Warp": 1}


def test_all_problems_of_plain_mlir(server):
    summary = summarize(server, "-", input="""
        memref.global "private" @total : memref<2xi32> = dense<0>
        func.func @f(%x: f32) -> f16 {
          %0 = "acme.warp"(%x) : (f32) -> f32
          %1 = "acme.warp"(%0) : (f32) -> f32
          %2 = arith.addf %1, %x : f32
          vector.print %2 : f32
          %3 = arith.truncf %x upward : f32 to f16
          return %3 : f16
        }""")
    assert failing(summary) == {"acme.warp": 2, "vector.print": 1, "arith.truncf": 1}
    assert summary["state"] == [{"name": "total", "dtype": "int32", "shape": [2]}]
    assert summarize(server, "add.mlir")["problems"] == []


def test_variables_are_state_and_not_inputs(server):
    summary = summarize(server, ROOT / "examples/counter.mlir")
    assert summary["state"] == [{"name": "count", "dtype": "int32", "shape": []}]
    assert [(entry["name"], entry["inputs"]) for entry in summary["entries"]] == [("step", [])]
    assert summary["weights"] == {"count": 2, "bytes": 8}


def test_quantization(server):
    path = ROOT / "tests/models/tflite/mobilenet_int8/model.tflite"
    summary = summarize(server, path)
    [port] = summary["entries"][0]["inputs"]
    [scale], [zero] = port["quantization"]["scales"], port["quantization"]["zero_points"]
    assert port["dtype"] == "int8" and summary["problems"] == []
    assert f"scale {scale:g}, zero point {zero}\n" in inspect(server, path)
    assert 0 < summary["weights"]["bytes"] < path.stat().st_size


def test_names_do_nothing_to_a_terminal(server):
    name = "a\x1b[2J\n\x9b"
    Path("m.onnx").write_bytes(model(graph(
        [node(name, [name], ["y"], name=name, domain="acme")],
        [value(name, FLOAT, [name])], [value("y")])))
    for flags in [[], ["--json"]]:
        assert inspect(server, "m.onnx", *flags).replace("\n", "").isprintable()
    assert summarize(server, "m.onnx")["entries"][0]["inputs"][0]["name"] == name


def test_invalid_input_is_an_error(server):
    done = server.run("mlird", "inspect", "-", input="func.func @f(")
    assert (done.returncode, done.stdout) == (1, "") and "<stdin>:1:" in done.stderr
    done = server.run("mlird", "inspect", "missing.onnx", "--json")
    assert (done.returncode, done.stdout) == (1, "") and "missing.onnx" in done.stderr
