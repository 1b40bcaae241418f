# RUN: %python %s %t | FileCheck %s

from onnx_import_checks import accept, refuse, simple
from onnx_writer import DataType, Ref, function, graph, node, tensor, value


def define(name, *nodes, inputs=("a",), **options):
    return function(name, "local", inputs, ["b"], nodes, **options)


def call(callee, inputs, output, **options):
    return node(callee, inputs, [output], domain="local", **options)


def chain(length, calls_each):
    """A model whose functions each call the next."""
    names = ["a", *(f"t{index}" for index in range(calls_each - 1)), "b"]
    functions = [define(f"F{level}", *(call(f"F{level + 1}", [source], result)
                                       for source, result in zip(names, names[1:])))
                 for level in range(length)]
    last = define(f"F{length}", node("Neg", ["a"], ["b"]))
    return simple([call("F0", ["x"], "y")], functions=[*functions, last])


LEAKY = node("LeakyRelu", ["a"], ["b"], name="leaky", alpha=Ref("slope"))

# CHECK-LABEL: == attributes
# CHECK: "onnx.LeakyRelu"(%arg0) {alpha = 2.500000e-01 : f32, onnx_node_name = "p/leaky"}
# CHECK: "onnx.LeakyRelu"(%0) {alpha = 5.000000e-01 : f32, onnx_node_name = "q/b/leaky"}
# CHECK: "onnx.LeakyRelu"(%1) {alpha = 2.500000e-01 : f32, onnx_node_name = "r/b/leaky"}
# CHECK: "onnx.LeakyRelu"(%2) {onnx_node_name = "y/leaky"}
accept("attributes", simple(
    [call("F", ["x"], "p"), call("Outer", ["p"], "q", rate=0.5), call("Outer", ["q"], "r"),
     call("F", ["r"], "y", overload="plain")],
    functions=[define("F", LEAKY, defaults={"slope": 0.25}), define("F", LEAKY, overload="plain"),
               define("Outer", call("F", ["a"], "b", slope=Ref("rate")))]))

# CHECK-LABEL: == unused
# CHECK: @main
# CHECK-NEXT: "onnx.Neg"(%arg0)
# CHECK-NEXT: return
accept("unused", simple([call("F", ["x"], "y")], functions=[
    define("F", node("Cast", ["a"], ["text"], to=DataType.STRING), node("Neg", ["a"], ["b"]))]))

# CHECK-LABEL: == omitted_inputs
# CHECK: "onnx.Clip"(%arg0) {
# CHECK: %[[NONE:.*]] = "onnx.NoValue"
# CHECK: "onnx.Clip"(%0, %[[NONE]], %arg0) {
accept("omitted_inputs", simple(
    [call("F", ["x"], "p"), call("F", ["p", "", "x"], "y")],
    functions=[define("F", node("Clip", ["a", "low", "high"], ["b"]),
                      inputs=["a", "low", "high"])]))

# The graph is written in the caller, so `a` is the caller's, and so is the opset.
# CHECK-LABEL: == graph_attribute
# CHECK: %[[A:.*]] = "onnx.Abs"(%arg0) {onnx_node_name
# CHECK: "onnx.If"(%arg0)
# CHECK-NEXT: "onnx.Neg"(%[[A]]) {onnx.opset = 18 : i64
# CHECK: }) {onnx.opset = 16 : i64
accept("graph_attribute", simple(
    [node("Abs", ["x"], ["a"]),
     call("F", ["x"], "y", step=graph([node("Neg", ["a"], ["t"])], [], [value("t")]))],
    functions=[define("F", node("If", ["a"], ["b"], then_branch=Ref("step"),
                                else_branch=Ref("step")), opset=16)]))

# CHECK-LABEL: == shared_weights
# CHECK-COUNT-2: dense_resource<weights_0>
# CHECK-NOT: weights_1
accept("shared_weights", simple(
    [call("F", [], "p"), call("F", [], "y")], outputs="py",
    functions=[define("F", node("Constant", [], ["b"],
                                value=tensor("", DataType.INT8, [2000], bytes(2000))))]))

# CHECK-LABEL: == outer_name
# CHECK: node 'y/b' (Neg): nothing gives its input 'x' a value
refuse("outer_name", simple([call("F", ["x"], "y")],
                            functions=[define("F", node("Neg", ["x"], ["b"]))]))
# CHECK: node 'y/b/b' (local.F): the function calls itself
refuse("recursion", simple([call("F", ["x"], "y")], functions=[
    define("F", call("G", ["a"], "b")), define("G", call("F", ["a"], "b"))]))
# CHECK: node 'y' (local.F): has 2 inputs and 1 outputs, but the function has 1 and 1
refuse("arity", simple([call("F", ["x", "x"], "y")], functions=[define("F", LEAKY)]))
# CHECK: nothing gives the function's output 'b' a value
refuse("no_output", simple([call("F", ["x"], "y")], functions=[define("F")]))
# CHECK: function 'F': is defined twice
refuse("twice", simple([], functions=[define("F"), define("F")]))
# CHECK: attribute 'alpha' refers to 'slope' outside a function
refuse("stray_reference", simple([node("Elu", ["x"], ["y"], alpha=Ref("slope"))]))
# CHECK: subgraphs and function calls nest more than 100 deep
refuse("deep", chain(100, calls_each=1))
# CHECK: the model's functions expand to more than 1000000 nodes
refuse("exponential", chain(40, calls_each=2))
