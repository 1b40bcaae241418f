# RUN: %python %s %t | FileCheck %s
"""What the exporter makes of text, as the importer and flatc read it."""

from tflite_files import compile_file, decode, export_text, import_stably, write

F, B = "tensor<2xf32>", "tensor<i1>"


def accept(name, text, *flags):
    path = export_text(name, text, *flags)
    print(f"== {name}\n{import_stably(path)}")
    return decode(path)


def refuse(body, result=F):
    text = f"func.func @main(%x: {F}) -> {result} {{ %y = {body} return %y : {result} }}"
    print(compile_file(write("bad.mlir", text.encode()), "--emit", "tflite", status=1).decode())


# CHECK-LABEL: == signatures
# CHECK: tfl.description = "mine", tfl.metadata = {note = "\00\01"}
# CHECK: @a(%arg0: tensor<?x2xf32> {mlird.tensor = {placeholder = array<i32: 7, 2>},
# CHECK-SAME: index_path = ["x"]
# CHECK-SAME: index_path = ["z"]{{.*}}index_path = ["y"]
# CHECK-SAME: inputs = "in:0"{{.*}}exported_names = ["first", "alias"]
# CHECK: dense<1.500000e+00> : tensor<2xf16>
# CHECK: @b() {{.*}}exported_names = ["second"]
model = accept("signatures", f"""
module attributes {{tfl.description = "mine", tfl.metadata = {{note = "\\00\\01"}}}} {{
func.func @a(%x: tensor<?x2xf32> {{tf_saved_model.index_path = ["x"],
                                   mlird.tensor = {{placeholder = array<i32: 7, 2>}}}})
    -> ({F} {{tf_saved_model.index_path = ["z"]}}, {F} {{tf_saved_model.index_path = ["y"]}})
    attributes {{tf.entry_function = {{inputs = "in:0", outputs = "out:0,out:1"}},
                 tf_saved_model.exported_names = ["first", "alias"]}} {{
  %h = arith.constant dense<1.5> : tensor<2xf16> loc("weights")
  %y = "tfl.dequantize"(%h) : (tensor<2xf16>) -> {F}
  return %y, %y : {F}, {F}
}}
func.func @b() -> (tensor<2xf16> {{tf_saved_model.index_path = ["h"]}})
    attributes {{tf_saved_model.exported_names = ["second"]}} {{
  %h = arith.constant dense<1.5> : tensor<2xf16>
  return %h : tensor<2xf16>
}} }}""")
x, weights, y, _, copy = model["subgraphs"][0]["tensors"]
assert (x["shape"], x["dynamic_shape"]) == ([7, 2], [-1, 2])
assert [t["name"] for t in (x, weights, y, copy)] == ["in:0", "weights", "out:0", "out:1"]
assert weights["buffer"] == model["subgraphs"][1]["tensors"][0]["buffer"]
assert model["buffers"][weights["buffer"]]["bytes"] == [0, 62, 0, 62]
assert [(code["code"], code["version"]) for code in model["opcodes"]] == [(6, 3), (22, 1)]

# CHECK-LABEL: == hybrid
# CHECK: qtype = tensor<2x2x!quant.uniform<i8<-127:127>:f32:0, {5.000000e-01,2.500000e-01}>>
# CHECK: "tfl.fully_connected"{{.*}}, none)
# CHECK: !quant.uniform<u8:f32, 5.000000e-01:128>
W = "tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>"
U = "tensor<2x!quant.uniform<u8:f32, 0.5:128>>"
model = accept("hybrid", f"""func.func @main(%x: {F}) -> {U} {{
  %w = "tfl.pseudo_qconst"() <{{qtype = {W}, value = dense<3> : tensor<2x2xi8>}}> : () -> {W}
  %y = "tfl.fully_connected"(%x, %w) <{{keep_num_dims = true}}> : ({F}, {W}) -> {F}
  %q = "tfl.quantize"(%y) : ({F}) -> {U}
  return %q : {U}
}}""")
assert [code["version"] for code in model["opcodes"]] == [12, 1]

# CHECK-LABEL: == captures
# CHECK: "tfl.while"(%arg0, %arg1, %arg2)
# CHECK: call @[[COND:region_.]](
# CHECK: call @[[BODY:region_.]](
# CHECK: "tfl.if"(%arg2)
# CHECK-NEXT: call @negate(%[[LOOP:.*]]#0)
# CHECK: @[[COND]](
# CHECK-NEXT: return %arg2
# CHECK: "tfl.neg"(%arg1)
# CHECK: @[[BODY]](
# CHECK-NEXT: "tfl.if"(%arg2)
# CHECK: return %0, %arg1, %arg2
accept("captures", f"""func.func @main(%x: {F}, %y: {F}, %c: {B}) -> {F} {{
  %one = arith.constant dense<1.0> : {F}
  %w:2 = "tfl.while"(%x, %y) ({{
  ^bb0(%a: {F}, %b: {F}):
    "tfl.yield"(%c) : ({B}) -> ()
  }}, {{
  ^bb0(%a: {F}, %b: {F}):
    %i = "tfl.if"(%c) ({{
      %s = "tfl.maximum"(%a, %one) : ({F}, {F}) -> {F}
      "tfl.yield"(%s) : ({F}) -> ()
    }}, {{
      %n = func.call @negate(%b) : ({F}) -> {F}
      "tfl.yield"(%n) : ({F}) -> ()
    }}) : ({B}) -> {F}
    "tfl.yield"(%i, %b) : ({F}, {F}) -> ()
  }}) : ({F}, {F}) -> ({F}, {F})
  %r = "tf.If"(%c, %w#0) <{{then_branch = @negate, else_branch = @negate, is_stateless = true}}>
      : ({B}, {F}) -> {F}
  return %r : {F}
}}
func.func private @negate(%x: {F}) -> {F} {{
  %y = "tfl.neg"(%x) : ({F}) -> {F}
  return %y : {F}
}}""")

# The runtime gets these wrong without the copies.
# CHECK-LABEL: == aliases
# CHECK: @swap(
# CHECK: %[[B:.*]] = "tfl.reshape"(%arg1,
# CHECK: %[[A:.*]] = "tfl.reshape"(%arg0,
# CHECK: return %[[B]], %[[A]], %arg2
# CHECK: @twice(
# CHECK-NEXT: "tfl.shape"(%arg0)
# CHECK-NEXT: %[[COPY:.*]] = "tfl.reshape"(%arg0,
# CHECK-NEXT: return %arg0, %[[COPY]]
D, STATE = "tensor<?xf32>", f"{F}, {F}, {B}"
accept("aliases", f"""func.func @main(%x: {F}, %y: {F}, %c: {B}, %d: {D}) {{
  "tf.While"(%x, %y, %c) <{{cond = @test, body = @swap, is_stateless = true}}>
      : ({STATE}) -> ({STATE})
  "tf.If"(%c, %d) <{{then_branch = @twice, else_branch = @twice, is_stateless = true}}>
      : ({B}, {D}) -> ({D}, {D})
  return
}}
func.func private @test(%x: {F}, %y: {F}, %c: {B}) -> {B} {{ return %c : {B} }}
func.func private @swap(%x: {F}, %y: {F}, %c: {B}) -> ({STATE}) {{ return %y, %x, %c : {STATE} }}
func.func private @twice(%d: {D}) -> ({D}, {D}) {{ return %d, %d : {D}, {D} }}""")

# The runtime would let the add overwrite the difference, which is read later.
# CHECK-LABEL: == overwritten
# CHECK: %[[VIEW:.*]] = "tfl.reshape"
# CHECK-NEXT: %[[COPY:.*]] = "tfl.cast"(%[[VIEW]])
# CHECK-NEXT: tfl.add{{.}}%arg0, %[[COPY]]
# CHECK-NOT: tfl.cast
for name, minuend, last in ("overwritten", "%a", "%b"), ("first", "%x", "%b"), ("dead", "%a", "%x"):
    accept(name, f"""func.func @main(%x: {F}, %shape: tensor<1xi32>) -> {F} {{
      %a = "tfl.tanh"(%x) : ({F}) -> {F}
      %b = "tfl.sub"({minuend}, %x) : ({F}, {F}) -> {F}
      %early = "tfl.neg"(%b) : ({F}) -> {F}
      %view = "tfl.reshape"(%b, %shape) : ({F}, tensor<1xi32>) -> {F}
      %y = "tfl.add"(%x, %view) : ({F}, {F}) -> {F}
      %z = "tfl.maximum"(%y, {last}) : ({F}, {F}) -> {F}
      return %z : {F} }}""")

# x[1:, ..., :2] of a matrix, whose ellipsis the runtime would take for a dimension.
# CHECK-LABEL: == ellipsis
# CHECK: dense<[1, 0]>
# CHECK-NEXT: dense<[0, 2]>
# CHECK: begin_mask = 2 : i32, ellipsis_mask = 0 : i32, end_mask = 1 : i32
# CHECK: begin_mask = 4 : i32, ellipsis_mask = 2 : i32, end_mask = 1 : i32
I3 = "tensor<3xi32>"
MASKS = "begin_mask = 4, ellipsis_mask = 2, end_mask = 1, new_axis_mask = 0, shrink_axis_mask = 0"
SLICE = f"%begin, %end, %ones) <{{{MASKS}}}>"
accept("ellipsis", f"""func.func @main(%x: tensor<3x3xf32>, %y: tensor<3x3x3xf32>) {{
  %begin = arith.constant dense<[1, 0, 0]> : {I3}
  %end = arith.constant dense<[0, 0, 2]> : {I3}
  %ones = arith.constant dense<1> : {I3}
  "tfl.strided_slice"(%x, {SLICE} : (tensor<3x3xf32>, {I3}, {I3}, {I3}) -> tensor<2x2xf32>
  "tfl.strided_slice"(%y, {SLICE} : (tensor<3x3x3xf32>, {I3}, {I3}, {I3}) -> tensor<2x3x2xf32>
  return }}""")

# CHECK-LABEL: == biases
# CHECK: dense<0.000000e+00> : tensor<2xf32>
# CHECK-NEXT: "tfl.conv_2d"
# CHECK: dense<0.000000e+00> : tensor<3xf32>
# CHECK-NEXT: "tfl.depthwise_conv_2d"
X, WINDOW = "tensor<2x1x1x3xf32>", 'padding = "SAME", stride_h = 1, stride_w = 1'
accept("biases", f"""func.func @main(%x: {X}) {{
  "tfl.conv_2d"(%x, %x) <{{{WINDOW}}}> : ({X}, {X}) -> tensor<2x1x1x2xf32>
  "tfl.depthwise_conv_2d"(%x, %x) <{{{WINDOW}, depth_multiplier = 1}}> : ({X}, {X}) -> {X}
  return }}""")

# CHECK-LABEL: == states
# CHECK-COUNT-2: {tfl.is_variable}
RNN = f'"tfl.unidirectional_sequence_rnn"(%x, %x, %x, %x, %zero) : ({", ".join([F] * 5)}) -> {F}'
accept("states", f"""func.func @main(%x: {F}) {{
  %zero = arith.constant dense<0.0> : {F}
  {RNN} {RNN} return }}""")

# CHECK: 'arith.negf' op cannot be written to a .tflite file
refuse(f"arith.negf %x : {F}")
# CHECK: send the .tflite file instead
refuse(f"arith.constant dense_resource<__elided__> : {F}")
# CHECK: 'tfl.softmax' op needs a valid 'beta'
refuse(f'"tfl.softmax"(%x) : ({F}) -> {F}')
# CHECK: has an option 'gamma' that a .tflite file cannot hold
refuse(f'"tfl.abs"(%x) <{{gamma = 1}}> : ({F}) -> {F}')
# CHECK: cannot have 2 operands and 1 results
refuse(f'"tfl.abs"(%x, %x) : ({F}, {F}) -> {F}')
# CHECK: cannot hold a value of type 'tensor<2xi3>'
refuse(f'"tfl.cast"(%x) : ({F}) -> tensor<2xi3>', "tensor<2xi3>")
# CHECK: would be larger than 2000 MiB
refuse("arith.constant dense<0.0> : tensor<100000x100000xf32>", "tensor<100000x100000xf32>")
# CHECK: are recursive, or nest more than 100 deep
refuse(f"func.call @main(%x) : ({F}) -> {F}")
