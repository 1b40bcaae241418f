# RUN: %python %s
"""A failed check names its node, and shows the sizes or the index that it got."""

import numpy as np

from native_object import NativeObject

cases = []


def case(op, types, inputs, message, loc='"n"', result="tensor<?x?xf32>", attributes=""):
    """A function of one op. Each of `inputs` goes with one of `message`."""
    names = [f"%x{i}" for i in range(len(types))]
    text = f"""({", ".join(map(": ".join, zip(names, types)))}) -> {result} {{
      %y = "{op}"({", ".join(names)}) {{{attributes}}} : ({", ".join(types)}) -> {result} loc({loc})
      return %y : {result}
    }}"""
    cases.append((text, list(zip(inputs, message, strict=True))))


def check(*flags):
    text = "".join(f"func.func @f{n}{text}\n" for n, (text, _) in enumerate(cases))
    module = NativeObject(text, *flags)
    for n, (_, calls) in enumerate(cases):
        for inputs, expected in calls:
            message = module.failed_assertion(f"f{n}", *inputs)
            assert message == expected + "\n", (message, expected)
    cases.clear()


def zeros(*shape):
    return np.zeros(shape, np.float32)


M = "tensor<?x?xf32>"
case(
    "onnx.Gather",
    [M, "tensor<?xi64>"],
    [[zeros(5, 2), np.int64([0, index, -5])] for index in (5, -6, 2**63 - 1, -(2**63))],
    [
        f"node 'embed' (onnx.Gather): index {index} is out of range for size 5"
        for index in (5, -6, 2**63 - 1, -(2**63))
    ],
    loc='"embed"',
)
cases.append(("""(%x: tensor<5xf32>, %i: tensor<?xi64>) -> tensor<?xf32> {
  %u = "onnx.Cast"(%i) {to = ui64} : (tensor<?xi64>) -> tensor<?xui64>
  %y = "onnx.Gather"(%x, %u) : (tensor<5xf32>, tensor<?xui64>) -> tensor<?xf32> loc("n")
  return %y : tensor<?xf32>
}""", [
    ([zeros(5), np.int64([5])], "node 'n' (onnx.Gather): index 5 is out of range for size 5"),
    ([zeros(5), np.int64([-1])], "node 'n' (onnx.Gather): an index is out of range for any size"),
]))
case(
    "onnx.ScatterND",
    ["tensor<3x4xf32>", "tensor<1x2xi32>", "tensor<1xf32>"],
    [[zeros(3, 4), np.int32([[2, 9]]), zeros(1)]],
    ["node 'n' (onnx.ScatterND): index 9 is out of range for size 4"],
)
case(
    "onnx.Add",
    [M, M],
    [[zeros(2, 3), zeros(1, 4)], [zeros(2, 3), zeros(5, 3)]],
    [
        "node 'n' (onnx.Add): the shapes [2, 3] and [1, 4] do not broadcast",
        "node 'n' (onnx.Add): the shapes [2, 3] and [5, 3] do not broadcast",
    ],
)
# Six numbers are shown, and those that differ are among them.
case(
    "onnx.Add",
    ["tensor<?x?x?x?xf32>"] * 2,
    [[zeros(1, 2, 3, 4), zeros(1, 2, 3, 5)]],
    ["node 'n' (onnx.Add): the shapes [1, 2, 3, 4] and [1, ?, ?, 5] do not broadcast"],
    result="tensor<?x?x?x?xf32>",
)
case(
    "onnx.MatMul",
    [M, "tensor<4x?xf32>"],
    [[zeros(2, 3), zeros(4, 5)]],
    ["node 'n' (onnx.MatMul): cannot multiply the shapes [2, 3] and [4, 5]"],
)
case(
    "onnx.Concat",
    [M, M],
    [[zeros(2, 3), zeros(5, 4)]],
    [
        "node 'n' (onnx.Concat): expected the shape [5, 3], but got [5, 4]; "
        "the parts may differ only along axis 0"
    ],
    attributes="axis = 0 : si64",
)
case(
    "onnx.Reshape",
    [M, "tensor<2xi64>"],
    [[zeros(2, 6), np.int64(shape)] for shape in ([5, 2], [-2, 6], [2**62 + 3, 4])],
    [
        "node 'n' (onnx.Reshape): cannot reshape [2, 6] to [5, 2]",
        "node 'n' (onnx.Reshape): [-2, 6] is not a valid shape",
        f"node 'n' (onnx.Reshape): the sizes [{2**62 + 3}, 4] are too large",
    ],
)

# How each framework writes a location, and names that are no plain text.
for loc, name in {
    'callsite("inner"("m.onnx") at "outer"("m.onnx"))': "outer/inner",
    'fused["RealDiv:", callsite("fc/div@__inference_f_7"("a.py":1:0) at "b.py":2:0)]': "fc/div",
    '"div:"("jit(f)/div"(callsite("f"("a.py":1:2) at "<module>"("a.py":9:0))))': "jit(f)/div",
    'fused<["out", "second"]>["out"("m.tflite")]': "out",
    '""("/home/me/m.mlir":12:3)': "m.mlir:12",
    r'"100%s%n ?\00\1B[2J\0A\FF\C3\A9\E2\80\AE"': r"100%s%n ?\x00\x1B[2J \xFFé\xE2\x80\xAE",
    f'"a{"é" * 500}z"': f"a{'é' * 49}...{'é' * 49}z",
}.items():
    case(
        "onnx.Div",
        ["tensor<2xi32>"] * 2,
        [[np.int32([1, 1]), np.int32([1, 0])]],
        [f"node '{name}' (onnx.Div): an integer is divided by zero"],
        loc,
        result="tensor<2xi32>",
    )
check()

# JAX's own message has the numbers, also after upstream's passes.
cases.append(("""(%ok: tensor<i1>, %a: tensor<i32>, %b: tensor<i64>) {
  stablehlo.custom_call @shape_assertion(%ok, %a, %b) {has_side_effect = true,
      error_message = "why? {1} < {0} {2} {"}
      : (tensor<i1>, tensor<i32>, tensor<i64>) -> () loc("s")
  return
}""", [(
    [np.bool_(False), np.int32(-3), np.int64(7)],
    "node 's' (stablehlo.custom_call): why? 7 < -3 {2} {",
)]))
check("-p", "lower-to-linalg,canonicalize,cse")

cases.append(("""(%x: tensor<2xi8>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = tensor.extract %x[%zero] : tensor<2xi8>
  %b = tensor.extract %x[%one] : tensor<2xi8>
  %signed = arith.cmpi slt, %a, %b : i8
  cf.assert %signed, "100%d \\00sorted" loc("mine.mlir":7:1)
  %unsigned = arith.cmpi ult, %a, %b : i8
  cf.assert %unsigned, "not sorted" loc(unknown)
  return
}""", [
    ([np.int8([3, -4])], r"node 'mine.mlir:7': 100%d \x00sorted (got 3 and -4)"),
    ([np.int8([-4, 3])], "not sorted (got 252 and 3)"),
    ([np.int8([1, 2, 3])], "model_f0: input 0 must have size 2 along axis 0 (got 3)"),
]))

# A function that is long enough to be split. Some check falls on each side of a cut.
COUNT = 700
body = "".join(
    f"""%k{n} = arith.constant {n} : index
    %ok{n} = arith.cmpi ne, %i, %k{n} : index
    %next{n} = arith.addi %i, %k{n} : index
    %never{n} = arith.cmpi ult, %next{n}, %zero {{mlird.shows = 0}} : index
    %holds{n} = arith.ori %ok{n}, %never{n} : i1
    cf.assert %holds{n}, "twice is ?" loc(unknown)
    """
    for n in range(COUNT)
)
cases.append((f"""(%x: tensor<i64>) {{
  %zero = arith.constant 0 : index
  %given = tensor.extract %x[] : tensor<i64>
  %i = arith.index_cast %given : i64 to index
  {body}
  return
}}""", [([np.int64(n)], f"twice is {2 * n}") for n in range(1, 220)]))
check()
