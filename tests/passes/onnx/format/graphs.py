# RUN: %python %s %t | FileCheck %s

from onnx_import_checks import X, accept, refuse, simple
from onnx_writer import DataType, attribute, field, graph, model, node, tensor, value

FLOAT = DataType.FLOAT
W = tensor("w", FLOAT, [2], [1, 2])
RELU = node("Relu", ["x"], ["y"])

# CHECK-LABEL: == signature
# CHECK: @main(%arg0: tensor<?x3x?x?x0xf32> {onnx.dim_params = "0:N", onnx.name = "a/\22b\22:0"},
# CHECK-SAME: %arg1: tensor<*xui8> {onnx.name = "any"}, %arg2: tensor<i1> {onnx.name = "flag"})
# CHECK-SAME: -> (tensor<?x?xf32> {onnx.name = "y"}, tensor<i1> {onnx.name = "flag"},
# CHECK-SAME: tensor<2xf32> {onnx.name = "w"}) attributes {onnx.opset = 9 : i64}
accept("signature", model(graph(
    [node("Flatten", ['a/"b":0'], ["y"])],
    [value("w", FLOAT, [2]), value('a/"b":0', FLOAT, ["N", 3, None, -1, 0]),
     value("any", DataType.UINT8), value("flag", DataType.BOOL, [])],
    [value("y", FLOAT, [1, 7]), value("flag"), value("w")], [W]), opset=9, ir_version=3))

# CHECK-LABEL: == omitted
# CHECK: %[[NONE:.*]] = "onnx.NoValue"
# CHECK: "onnx.Clip"(%arg0, %[[NONE]], %arg0) {onnx_node_name = "a"}
# CHECK: "onnx.Dropout"(%{{[0-9]+}}) {onnx_node_name = "y"} : {{.*}}, none)
accept("omitted", simple([node("Clip", ["x", "", "x"], ["a"]),
                          node("Dropout", ["a", "", ""], ["y", ""])]))

# CHECK-LABEL: == attributes
# CHECK: "onnx.Any"(%arg0) {a = -3 : si64, b = 5.000000e-01 : f32, c = "\FF\00", d = [1, -2],
# CHECK-SAME: e = [1.000000e+00 : f32], f = ["p", "q"], g = [],
# CHECK-SAME: h = dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>, i = 0 : si64, j = [7, 8],
# CHECK: "onnx.Cast"(%{{.*}}) {onnx_node_name = "y", to = ui16}
accept("attributes", simple([
    node("Any", ["x"], ["t"], a=-3, b=0.5, c=b"\xff\0", d=[1, -2], e=[1.0], f=["p", "q"], g=[], h=W)
    + field(5, field(1, "i") + field(20, 2))
    + field(5, field(1, "j") + field(8, b"\x07\x08") + field(20, 7)),
    node("Cast", ["t"], ["y"], to=DataType.UINT16)]))

# CHECK-LABEL: == domains
# CHECK: "onnx.Relu"
# CHECK: "onnx.Custom"(%0) {domain_name = "com.example", function_name = "Relu"
# CHECK: "onnx.Custom"(%1) {domain_name = "ai.onnx", function_name = "Yield"
accept("domains", simple([node("Relu", ["x"], ["a"], domain="ai.onnx"),
                          node("Relu", ["a"], ["b"], domain="com.example"),
                          node("Yield", ["b"], ["y"])]))

# CHECK-LABEL: == unsorted
# CHECK: %0 = "onnx.Abs"(%arg0)
# CHECK: %1 = "onnx.Neg"(%0)
# CHECK: %2 = "onnx.Sub"(%1, %0)
accept("unsorted", simple([node("Sub", ["b", "a"], ["y"]), node("Neg", ["a"], ["b"]),
                           node("Abs", ["x"], ["a"])]))

# CHECK-LABEL: == old
# CHECK: attributes {onnx.opset = 1 : i64}
# CHECK-NEXT: "onnx.Add"(%arg0, %arg0) {axis = 0 : si64, broadcast = 1 : si64
accept("old", simple([node("Add", ["x", "x"], ["y"], axis=0, broadcast=1)], opset=1, ir_version=3))

# Only an unused node of a branch needs `words`, which is an input as well.
# CHECK-LABEL: == unused
# CHECK: @main(%arg0: tensor<2xf32> {onnx.name = "x"}) ->
# CHECK-NEXT: "onnx.Constant"
# CHECK-NEXT: "onnx.If"(%arg0)
# CHECK-NEXT: "onnx.Yield"
ARM = graph([node("Cast", ["text"], ["inner"], to=99)], [], [value("w")])
accept("unused", simple(
    [node("Cast", ["words"], ["text"], to=99), node("Print", ["x"], [], domain="com.example"),
     node("If", ["x"], ["y"], then_branch=ARM, else_branch=ARM)],
    [W, tensor("words", DataType.STRING, [1], extra=field(6, "a"))],
    [X, value("words", DataType.STRING, [1])]))

# CHECK-LABEL: == cycle
# CHECK: node 'b' (Neg): is in a cycle: it needs its own output, through node 'a'
refuse("cycle", simple([node("Abs", ["b"], ["y"]), node("Neg", ["a"], ["b"]),
                        node("Add", ["x", "b"], ["a"])]))
# CHECK: node 'sum' (Add): nothing gives its input 'z' a value
refuse("undefined", simple([node("Add", ["x", "z"], ["y"], name="sum")]))
# CHECK: output 'y': nothing gives it a value
refuse("no_output", simple([]))
# CHECK: node 'y' (Relu): its output 'y' is defined twice
refuse("two_nodes", simple([RELU, RELU]))
# CHECK: initializer 'w': is defined twice
refuse("two_initializers", simple([RELU], [W, W]))
# CHECK: input 'x': is defined twice
refuse("two_inputs", simple([RELU], inputs=[X, X]))
# CHECK: node 'y' (Elu): attribute 'alpha' is given twice
refuse("two_attributes", simple([node("Elu", ["x"], ["y"], alpha=1.0)
                                 + field(5, attribute("alpha", 2.0))]))
# CHECK: attribute 'onnx.opset': this name is reserved
refuse("reserved", simple([node("Relu", ["x"], ["y"], **{"onnx.opset": 7})]))
# CHECK: attribute 'a': has the unknown type 99
refuse("attribute_type", simple([RELU + field(5, field(1, "a") + field(20, 99))]))
# CHECK: node 'y' (Cast): attribute 'to': unknown data type 99
refuse("cast", simple([node("Cast", ["x"], ["y"], to=99)]))

# CHECK: input 'x': strings are not supported
refuse("string", simple([RELU], inputs=[value("x", DataType.STRING, [1])]))
# CHECK: input 'x': sequences are not supported
refuse("sequence", simple([RELU], inputs=[value("x") + field(2, field(4, b""))]))
# CHECK: output 'y': optionals are not supported as a model's inputs or outputs
refuse("optional", model(graph([RELU], [X], [value("y") + field(2, field(9, b""))])))
# CHECK: input 'x': has no element type
refuse("untyped", simple([RELU], inputs=[value("x")]))
# CHECK: output 'x': is declared as 'i64', but is 'f32'
refuse("output_type", model(graph([], [X], [value("x", DataType.INT64)])))

# CHECK: node 'y' (Relu): opset 0 is not supported, only 1 to 28
refuse("old_opset", simple([RELU], opset=0))
# CHECK: opset 29 is not supported
refuse("new_opset", simple([RELU], opset=29))
# CHECK: the model imports no opset of the default domain
refuse("no_opset", simple([RELU], opset=None))
# CHECK: ONNX IR version 15 is not supported, only 3 to 14
refuse("new_ir", simple([RELU], ir_version=15))
# CHECK: truncated.onnx{{.*}} the ONNX model is truncated: it ends after 20 bytes
refuse("truncated", simple([RELU])[:20])
# CHECK: the ONNX model is damaged at byte {{[0-9]+}}
refuse("damaged", simple([RELU + field(4, 5)]))
# CHECK: the ONNX model is damaged at byte {{[0-9]+}}
refuse("long_varint", simple([RELU + b"\x78" + b"\x80" * 10 + b"\0"]))
