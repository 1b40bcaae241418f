# RUN: %python %s %S/../../models %t
"""Models with fixed inputs give the values that they gave before."""

import re
import sys
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

import onnx_writer as onnx
from model_case import Case
from native_build import run_tool
from native_module import find_entries
from native_object import NativeObject
from onnx_writer import DataType, node, value

MODELS, SCRATCH = map(Path, sys.argv[1:])
SCRATCH.mkdir(exist_ok=True)
DYNAMIC_MODELS = [
    "onnx/lstm_tagger", "stablehlo/dynamic_attention", "tf/recommender", "tflite/mobilenet"
]


def fix(source, *flags, shapes=(), values=()):
    """`source` is a file or text."""
    flags += tuple(f"--input-shape={shape}" for shape in shapes)
    flags += tuple(f"--input-value={numbers}" for numbers in values)
    file, text = (str(source), "") if isinstance(source, Path) else ("-", source)
    return run_tool("mlird", "compile", file, *flags, text=text)


def lower(source, **fixes):
    return fix(source, "-p", "lower-to-linalg", **fixes)


def shapes_of(text, entry="main"):
    return [[type.shape for type in side] for side in find_entries(text)[entry]]


def names_of(text, entry="main"):
    inputs = re.search(rf"func\.func @{entry}\((.*?)\) -> ", text)[1]
    return re.findall(r'mlird\.name = "(.*?)"', inputs)


def write_onnx(nodes, inputs, initializers=()):
    path = SCRATCH / "model.onnx"
    path.write_bytes(onnx.model(onnx.graph(nodes, inputs, [value("y")], initializers)))
    return path


class FixedInputTest(unittest.TestCase):
    def check_call(self, case, call, text, inputs):
        self.assertEqual(
            shapes_of(text, call.entry),
            [[list(array.shape) for array in side] for side in (inputs, call.outputs)],
        )
        for actual, expected in zip(NativeObject(text).call(call.entry, *inputs), call.outputs):
            self.assertIsNone(case.difference(actual.view(expected.dtype), expected))

    def test_real_exports(self):
        for name in DYNAMIC_MODELS:
            case = Case(MODELS / name)
            call = case.calls[0]
            before = lower(case.source)
            names = [f"{call.entry}:{name}" for name in names_of(before, call.entry)]
            shapes = [f"{n}={'x'.join(map(str, x.shape))}" for n, x in zip(names, call.inputs)]
            first = f"{names[0]}={','.join(map(str, call.inputs[0].flat))}"
            with self.subTest(name):
                self.assertIn(None, shapes_of(before, call.entry)[0][0])
                self.check_call(case, call, lower(case.source, shapes=shapes), call.inputs)
                text = lower(case.source, shapes=shapes, values=[first])
                self.check_call(case, call, text, call.inputs[1:])

    def test_a_value_decides_a_branch_and_a_shape(self):
        # The branches differ in rank, and the output declares none.
        path = write_onnx(
            [node("Equal", ["rate", "high"], ["is_high"]),
             node("If", ["is_high"], ["y"],
                  then_branch=onnx.graph([node("Reshape", ["x", "to"], ["a"])], [], [value("a")]),
                  else_branch=onnx.graph([node("Neg", ["x"], ["b"])], [], [value("b")]))],
            [value("rate", DataType.INT64, []), value("x", DataType.FLOAT, ["N"]),
             value("to", DataType.INT64, [2])],
            [onnx.tensor("high", DataType.INT64, [], [16000])],
        )
        self.assertRaisesRegex(RuntimeError, "ranks 2 and 1", lower, path)
        x = np.arange(6, dtype=np.float32)
        for rate, expected in (16000, x.reshape(3, 2)), (8000, -x):
            text = lower(path, shapes=["x=6"], values=[f"rate={rate}", "to=-1, 2"])
            self.assertEqual(shapes_of(text), [[[6]], [list(expected.shape)]])
            assert_array_equal(NativeObject(text).call("main", x)[0], expected)

    def test_named_sizes_are_shared_unless_overruled(self):
        sizes = {"a": ["N", "?"], "b": ["N", "?"], "c": ["N", "M"]}
        path = write_onnx(
            [node("Identity", ["c"], ["y"])],
            [value(name, DataType.FLOAT, shape) for name, shape in sizes.items()],
        )
        for shapes, expected in [
            (["a=2x3"], [[2, 3], [2, None], [2, None]]),
            (["a=2x3", "b=?x5"], [[2, 3], [None, 5], [2, None]]),
            (["a=2x3", "b=4x3"], [[2, 3], [4, 3], [None, None]]),
        ]:
            self.assertEqual(shapes_of(lower(path, shapes=shapes))[0], expected)

    def test_any_name_and_an_unknown_rank(self):
        odd = "a=b:0/c, {d} 'é\" %41)"
        path = write_onnx(
            [node("Add", [odd, "main:x"], ["y"])],
            [value(odd, DataType.UINT8), value("main:x", DataType.UINT8)],
        )
        text = lower(path, shapes=[f"{odd}=2", "main:x="], values=[f"{odd}=200,7"])
        [sums] = NativeObject(text).call("main", np.array(50, np.uint8))
        assert_array_equal(sums.view(np.uint8), [250, 57])

    def test_a_tflite_file_is_written_with_fixed_inputs(self):
        source = """
            !q = tensor<2x!quant.uniform<u8:f32, 0.5:128>>
            !t = tensor<?x2xf32>
            func.func @main(%q: !q, %x: !t) -> (!t, !t)
                attributes {tf.entry_function = {inputs = "q,x", outputs = "sum,same"}} {
              %0 = "tfl.dequantize"(%q) : (!q) -> tensor<2xf32>
              %1 = "tfl.add"(%x, %0) {fused_activation_function = "NONE"}
                  : (!t, tensor<2xf32>) -> !t
              return %1, %x : !t, !t
            }"""
        path = SCRATCH / "fixed.tflite"
        fix(source, "-p", "tfl-optimize", "-o", str(path), shapes=["x=1x2"], values=["q=255,126"])
        text = lower(path)
        self.assertEqual((names_of(text), shapes_of(text)), (["x"], [[[1, 2]], [[1, 2]] * 2]))
        results = NativeObject(text).call("main", np.float32([[1, 2]]))
        assert_array_equal(results, [[[64.5, 1]], [[1, 2]]])

    def test_upstream_modules_and_their_own_calls(self):
        source = """
            !t = tensor<?xf32>
            func.func @main(%scale: f32, %x: !t, %flip: tensor<i1>) -> !t {
              %c0 = arith.constant 0 : index
              %n = tensor.dim %x, %c0 : !t
              %empty = tensor.empty(%n) : !t
              %scales = linalg.fill ins(%scale : f32) outs(%empty : !t) -> !t
              %0 = linalg.mul ins(%x, %scales : !t, !t) outs(%empty : !t) -> !t
              %flips = tensor.extract %flip[] : tensor<i1>
              %1 = scf.if %flips -> !t {
                %2 = linalg.negf ins(%0 : !t) outs(%empty : !t) -> !t
                scf.yield %2 : !t
              } else {
                scf.yield %0 : !t
              }
              return %1 : !t
            }
            func.func @twice(%x: !t) -> !t {
              %two = arith.constant 2.0 : f32
              %no = arith.constant dense<false> : tensor<i1>
              %0 = call @main(%two, %x, %no) : (f32, !t, tensor<i1>) -> !t
              return %0 : !t
            }"""
        text = fix(source, shapes=["arg1=3"], values=["main:arg0=0.5", "arg2=true"])
        self.assertEqual((names_of(text), shapes_of(text)), (["arg1"], [[[3]], [[3]]]))
        module, x = NativeObject(text), np.float32([1, 2, 3, 4])
        assert_array_equal(module.call("main", x[:3])[0], -0.5 * x[:3])
        assert_array_equal(module.call("twice", x)[0], 2 * x)

    def test_the_ends_of_each_range(self):
        for type, numbers, printed in [
            ("ui64", f"0,{2**64 - 1}", f"[0, {2**64 - 1}]"),
            ("i64", f"{-2**63},+{2**63 - 1}", f"[{-2**63}, {2**63 - 1}]"),
            ("i4", "-8,7", "[-8, 7]"),
            ("i1", "1,False", "[true, false]"),
            ("f16", "65504,-inf", "[6.550400e+04, 0xFC00]"),
            ("f32", "-0", "-0.000000e+00"),
        ]:
            source = f"func.func @main(%x: tensor<2x{type}>) attributes {{onnx.opset = 18}} "
            text = fix(source + "{ return }", values=[f"arg0={numbers}"])
            self.assertIn(f"dense<{printed}> : tensor<2x{type}>", text)


unittest.main(argv=sys.argv[:1])
