# RUN: %python %s %t | FileCheck %s

from onnx_import_checks import X, accept, refuse, simple
from onnx_writer import DataType, graph, node, value

INPUTS = [X, value("c", DataType.BOOL, [])]


def body(nodes, inputs, outputs):
    return graph(nodes, map(value, inputs), map(value, outputs))


def branch(then_branch, else_branch, output="y"):
    return node("If", ["c"], [output], else_branch=else_branch, then_branch=then_branch)


def scan(opset=18, **attributes):
    step = body([node("Add", ["s", "e"], ["t"])], ["s", "e"], ["t", "t"])
    return simple([node("Scan", ["x", "x"], ["last", "y"], body=step, **attributes)], opset=opset)


NEGATE = body([node("Neg", ["x"], ["t"])], [], ["t"])

# The If comes first in the file, and reads `late` only from two levels down.
# CHECK-LABEL: == captures
# CHECK: %[[LATE:.*]] = "onnx.Abs"(%arg0)
# CHECK: "onnx.If"(%arg1) ({
# CHECK-NEXT: "onnx.Neg"(%arg0)
# CHECK: }, {
# CHECK-NEXT: "onnx.If"(%arg1) ({
# CHECK-NEXT: "onnx.Yield"(%[[LATE]])
accept("captures", simple([
    branch(NEGATE, body([branch(body([], [], ["late"]), NEGATE, "u")], [], ["u"])),
    node("Abs", ["x"], ["late"])], inputs=INPUTS))

# The ranks that branches declare bind nothing.
# CHECK-LABEL: == ranks
# CHECK: "onnx.Squeeze"(%arg0) {{.*}} -> tensor<*x!onnx.unknown>
# CHECK: }) {{.*}} -> tensor<*x!onnx.unknown>
accept("ranks", simple([branch(
    graph([node("Squeeze", ["x"], ["t"])], [], [value("t", DataType.FLOAT, [])]),
    graph([], [], [X]))], inputs=INPUTS))

# The body's own x hides the graph's.
# CHECK-LABEL: == loop
# CHECK: %[[NONE:.*]] = "onnx.NoValue"
# CHECK: "onnx.Loop"(%[[NONE]], %arg1, %arg0) ({
# CHECK-NEXT: ^bb0(%{{.*}}: tensor<*x!onnx.unknown>, %[[GO:.*]]: {{.*}}, %[[X:.*]]: tensor<*xf32>)
# CHECK-NEXT: %[[T:.*]] = "onnx.Neg"(%[[X]])
# CHECK-NEXT: "onnx.Yield"(%[[GO]], %[[T]])
accept("loop", simple([node("Loop", ["", "c", "x"], ["y"], body=graph(
    [node("Neg", ["x"], ["t"])], [value("i"), value("go"), X], [value("go"), value("t")]))],
    inputs=INPUTS))

# CHECK-LABEL: == scan
# CHECK: "onnx.Scan"(%arg0, %arg0) <{num_scan_inputs = 1 : si64, scan_input_directions = [1]}>
accept("scan", scan(num_scan_inputs=1, scan_input_directions=[1]))

# CHECK-LABEL: == other_operator
# CHECK: "onnx.Custom"() ({
# CHECK: onnx.region_names = ["step"]
accept("other_operator", simple([node("Map", [], ["y"], domain="com.example", step=NEGATE)]))

# CHECK: node 'y' (If): needs a graph as its attribute 'else_branch'
refuse("one_branch", simple([node("If", ["c"], ["y"], then_branch=NEGATE)], inputs=INPUTS))
# CHECK: node 'y' (If): else_branch has 2 outputs, but needs 1
refuse("uneven", simple([branch(NEGATE, body([], [], ["x", "x"]))], inputs=INPUTS))
# CHECK: node 'z' (Abs): nothing gives its input 't' a value
refuse("leak", simple([branch(NEGATE, NEGATE), node("Abs", ["t"], ["z"])], inputs=INPUTS,
                      outputs="yz"))
# CHECK: node 'y' (If): is in a cycle
refuse("own_output", simple([branch(NEGATE, body([], [], ["y"]))], inputs=INPUTS))
# CHECK: node 'y' (Loop): body has 0 inputs, but needs 3
refuse("loop_inputs", simple([node("Loop", ["", "", "x"], ["y"], body=NEGATE)]))
# CHECK: node 'last' (Scan): num_scan_inputs is 3, but there are 2 inputs
refuse("scan_count", scan(num_scan_inputs=3))
# CHECK: scan_output_axes has 2 entries, but needs 1
refuse("scan_axes", scan(num_scan_inputs=1, scan_output_axes=[0, 0]))
# CHECK: attribute 'scan_input_directions' has the wrong type
refuse("scan_type", scan(num_scan_inputs=1, scan_input_directions=1))
# CHECK: node 'last' (Scan): the input 'sequence_lens' is not supported
refuse("scan_batched", scan(opset=8, num_scan_inputs=1))

# CHECK: the ONNX model nests graphs more than 100 deep
nested = NEGATE
for _ in range(100):
    nested = body([branch(nested, NEGATE, "u")], [], ["u"])
refuse("deep", simple([branch(nested, NEGATE)], inputs=INPUTS))
