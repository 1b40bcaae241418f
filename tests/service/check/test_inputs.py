"""mlird check: the inputs that it makes up, and those that it is given."""

import json
from pathlib import Path

import numpy as np
import pytest


def load_inputs(reply):
    calls = json.loads(Path(reply["folder"], "calls.json").read_text())["calls"]
    return [np.load(Path(reply["folder"], name)) for name in calls[0]["inputs"]]


def pair(type, right, wrong, constant=0):
    return f"""%c = arith.constant {constant} : {type}
        %right = {right} : {type}
        %wrong = {wrong} : {type}"""


@pytest.mark.parametrize("type, body", [
    ("i32", pair("i32", "arith.divsi %x, %c", "arith.floordivsi %x, %c", 2)),
    ("i64", pair("i64", "arith.minsi %x, %c", "arith.maxsi %x, %x", 2**63 - 2)),
    ("index", pair("index", "arith.minui %x, %c", "arith.maxui %x, %x", 256)),
    ("f32", pair("f32", "math.roundeven %x", "math.round %x", 0.0)),
    ("f32", pair("f32", "arith.minimumf %x, %c", "arith.maximumf %x, %x", 6.0)),
    ("f64", pair("f64", "math.floor %x", "math.trunc %x", 0.0)),
    ("bf16", pair("bf16", "math.absf %x", "arith.maximumf %x, %c", 0.0)),
])
def test_faults_that_few_inputs_show(check, scalar, type, body):
    assert check("differs", *scalar(type, body))["difference"]["kind"] == "value"


def test_nan_is_an_input_only_on_request(check, scalar):
    start = scalar("f32", pair("f32", "arith.maximumf %x, %c", "arith.maxnumf %x, %c", 1.0))
    check("same", *start)
    difference = check("differs", *start, "--non-finite")["difference"]
    assert (difference["before"], difference["after"]) == ("nan", "1")


def sizes(breakable, valid, shows):
    """A module that takes %a and %b if `valid` holds, and is broken where `shows` does."""
    return breakable(f"""
        func.func @f(%a: tensor<?x?xf32>, %b: tensor<?xi8>) -> i1 {{
          BROKEN
          {"".join(f"%c{n} = arith.constant {n} : index " for n in (0, 1, 16, 17, 100))}
          %rows = tensor.dim %a, %c0 : tensor<?x?xf32>
          %columns = tensor.dim %a, %c1 : tensor<?x?xf32>
          %length = tensor.dim %b, %c0 : tensor<?xi8>
          %valid = arith.cmpi {valid} : index
          cf.assert %valid, "the sizes do not suit"
          %shows = arith.cmpi {shows} : index
          %y = arith.andi %broken, %shows : i1
          return %y : i1
        }}""")


@pytest.mark.parametrize("valid, shows", [
    ("eq, %columns, %length", "eq, %rows, %c1"),
    ("eq, %columns, %length", "eq, %rows, %c16"),
    ("eq, %columns, %length", "eq, %rows, %c17"),
    ("eq, %columns, %length", "ne, %rows, %columns"),
    ("ugt, %columns, %c100", "ne, %rows, %c0"),
])
def test_dynamic_sizes(check, breakable, valid, shows):
    check("differs", *sizes(breakable, valid, shows))


def test_inputs_that_fail_a_check_prove_nothing(check, breakable):
    reply = check("not-checked", *sizes(breakable, "ult, %rows, %c0", "eq, %c0, %c0"))
    assert "the sizes do not suit" in reply["reason"] and "--input" in reply["reason"]
    assert reply["input_sets"]["same"] == 0 < reply["input_sets"]["skipped"]


def test_indices_are_valid_and_varied(check, breakable):
    start = breakable("""
        func.func @f(%table: tensor<7xf32>, %i: index) -> f32 {
          BROKEN
          %three = arith.constant 3 : index
          %low = arith.minui %i, %three : index
          %at = arith.select %broken, %low, %i : index
          %y = tensor.extract %table[%at] : tensor<7xf32>
          return %y : f32
        }""")
    first, same, other = (load_inputs(check("differs", *start, "--seed", seed)) for seed in "112")
    assert 3 < first[1] < 7 and 3 < other[1] < 7
    assert (first[0] == same[0]).all() and (first[0] != other[0]).any()


def test_unset_memory(check, breakable):
    text = """
        func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
          BROKEN
          %empty = tensor.empty() : tensor<4xf32>
          %y = arith.select %broken, CHOICE : tensor<4xf32>
          return %y : tensor<4xf32>
        }"""
    reply = check("differs", *breakable(text.replace("CHOICE", "%empty, %x")))
    assert "depend on unset memory" in json.dumps(reply["diagnostics"])
    reply = check("not-checked", *breakable(text.replace("CHOICE", "%x, %empty")))
    assert "reads unset memory" in reply["reason"]


def test_only_nan_is_no_evidence(check, scalar):
    body = pair("f32", "arith.addf %x, %c", "arith.mulf %x, %c", "0x7FC00000")
    assert "only NaN" in check("not-checked", *scalar("f32", body))["reason"]


def test_a_memref_argument(check, breakable):
    start = breakable("""
        func.func @f(%out: memref<3xi16>, %x: i16) {
          BROKEN
          %one = arith.constant 1 : index
          %two = arith.constant 2 : index
          %at = arith.select %broken, %one, %two : index
          memref.store %x, %out[%at] : memref<3xi16>
          return
        }""")
    check("same", "m.mlir")
    difference = check("differs", *start)["difference"]
    assert difference["result"] == "arg0" and difference["index"] in ([1], [2])


STATE = """
    ml_program.global private mutable @kept(dense<0> : tensor<i32>) : tensor<i32>
    func.func @get() -> tensor<i32> {
      %kept = ml_program.global_load @kept : tensor<i32>
      return %kept : tensor<i32>
    }
    func.func @add(%x: tensor<i32>) {
      BROKEN
      %kept = ml_program.global_load @kept : tensor<i32>
      %sum = arith.addi %kept, %x : tensor<i32>
      %new = arith.select %broken, %x, %sum : tensor<i32>
      ml_program.global_store @kept = %new : tensor<i32>
      return
    }"""


def test_state_across_entry_points(check, breakable):
    start = breakable(STATE)
    check("not-checked", *start, "--entry", "add")
    reply = check("differs", *start)
    assert reply["difference"]["entry"] == "get" and reply["difference"]["call"] > 3
    again = check("differs", *start, "--calls", Path(reply["folder"], "calls.json"))
    assert again["difference"] == reply["difference"]


def test_calls_from_a_file(server, check, breakable):
    breakable(STATE)
    np.save("two.npy", np.int32(2))
    add, get = {"entry": "add", "inputs": ["two.npy"]}, {"entry": "get", "outputs": ["two.npy"]}
    Path("c.json").write_text(json.dumps({"calls": [add, get]}))
    check("same", "m.mlir", "--calls", "c.json")
    Path("c.json").write_text(json.dumps({"calls": [add, add, get]}))
    difference = check("differs", "m.mlir", "--calls", "c.json")["difference"]
    assert (difference["call"], difference["before"], difference["after"]) == (3, "4", "2")

    for text in "", "[]", '{"calls": [1]}', '{"calls": [{"entry": "add", "inputs": [[2]]}]}', \
            '{"calls": [{"entry": "none"}]}', '{"calls": ' + "[" * 10**5 + "]" * 10**5 + "}":
        Path("c.json").write_text(text)
        done = server.run("mlird", "check", "m.mlir", "--calls", "c.json")
        assert done.returncode == 1 and "'c.json'" in done.stderr


def test_given_and_expected_values(check):
    model = Path(__file__).parents[3] / "examples/row_sum.onnx"
    matrix = np.random.default_rng(0).random((5, 4), np.float32)
    np.save("x.npy", matrix)
    np.save("y.npy", matrix.sum(1))
    flags = "--input", "matrix=x.npy", "--expect", "sums=y.npy"
    assert check("same", model, *flags)["input_sets"] == {"same": 1, "rounding": 0, "skipped": 0}
    np.save("y.npy", matrix.sum(1) + np.float32([0, 0, 0, 0.01, 0]))
    reply = check("differs", model, *flags, "-p", "lower-to-linalg")
    assert reply["pass"] is None and reply["difference"]["index"] == [3]
    check("same", model, *flags, "--atol", "0.02")
    check("same", model, *flags, "--rtol", "0.02")


def test_every_entry_point_counts(check):
    Path("m.mlir").write_text("""
        func.func @plain(%x: i8) -> i8 { return %x : i8 }
        func.func @odd(%x: i7) -> i7 { return %x : i7 }""")
    assert "'odd' cannot be run" in check("not-checked", "m.mlir", "-p", "cse")["reason"]
    check("same", "m.mlir", "-p", "cse", "--entry", "plain")
