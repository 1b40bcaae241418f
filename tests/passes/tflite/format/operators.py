# RUN: %python %s %t
"""Every op of the table survives a file, with a distinct value in each option."""

import re

from tflite_files import SOURCES, compile_file, export_text, import_stably, write

ACTIVATION = 'fused_activation_function = "RELU6"'
ASYMMETRIC = "asymmetric_quantize_inputs = true"
WINDOW = f'{ACTIVATION}, padding = "VALID", stride_h = 2 : i32, stride_w = 3 : i32'
DILATED = f"{WINDOW}, dilation_h_factor = 4 : i32, dilation_w_factor = 5 : i32"
FLOATS = "tensor<2xf32>"


def ints(*names):
    return ", ".join(f"{name} = {value} : i32" for value, name in enumerate(names, 6))


def floats(*names):
    return ", ".join(f"{name} = {value}.5 : f32" for value, name in enumerate(names))


OPTIONS = {name: options for names, options in {
    "add div l2_normalization mul sub": ACTIVATION,
    "average_pool_2d max_pool_2d": f"{WINDOW}, {ints('filter_height', 'filter_width')}",
    "batch_matmul": f"adj_x = true, adj_y = false, {ASYMMETRIC}",
    "bidirectional_sequence_lstm":
        f"{ACTIVATION}, {ASYMMETRIC}, merge_outputs = true, "
        f"time_major = false, {floats('cell_clip', 'proj_clip')}",
    "bidirectional_sequence_rnn":
        f"{ACTIVATION}, {ASYMMETRIC}, merge_outputs = true, time_major = false",
    "concatenation": f"{ACTIVATION}, axis = -1 : i32",
    "conv_2d": DILATED,
    "conv_3d conv_3d_transpose": f"{DILATED}, {ints('stride_d', 'dilation_d_factor')}",
    "cumsum": "exclusive = true, reverse = false",
    "custom": 'custom_code = "Own", custom_option = #tfl<const_bytes : "0x00FF">',
    "depth_to_space space_to_depth": ints("block_size"),
    "depthwise_conv_2d": f"{DILATED}, {ints('depth_multiplier')}",
    "fake_quant": f"{floats('min', 'max')}, {ints('num_bits')}, narrow_range = true",
    "fully_connected":
        f'{ACTIVATION}, {ASYMMETRIC}, keep_num_dims = false, weights_format = "SHUFFLED4x16INT8"',
    "gather": ints("axis", "batch_dims"),
    "gelu": "approximate = true",
    "leaky_relu": floats("alpha"),
    "local_response_normalization": f"{ints('radius')}, {floats('bias', 'alpha', 'beta')}",
    "lstm":
        f"{ACTIVATION}, {ASYMMETRIC}, kernel_type = #tfl<lstm_kernel_type_attr FULL>, "
        + floats("cell_clip", "proj_clip"),
    "mean reduce_all reduce_any reduce_max reduce_min reduce_prod sum": "keep_dims = true",
    "mirror_pad": "mode = #tfl<mirror_pad_attr SYMMETRIC>",
    "multinomial random_standard_normal random_uniform": "seed = 5000000000, seed2 = -2",
    "one_hot": ints("axis"),
    "pack": ints("values_count", "axis"),
    "quantize": f"qtype = {FLOATS}",
    "resize_bilinear resize_nearest_neighbor": "align_corners = false, half_pixel_centers = true",
    "reverse_sequence": ints("seq_dim", "batch_dim"),
    "rnn": f"{ACTIVATION}, {ASYMMETRIC}",
    "softmax": floats("beta"),
    "split split_v": ints("num_splits"),
    "squeeze": "squeeze_dims = [0, -1]",
    "strided_slice": "offset = true, " + ints(
        "begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"),
    "svdf": f"{ACTIVATION}, {ASYMMETRIC}, {ints('rank')}",
    "transpose_conv": WINDOW,
    "unidirectional_sequence_lstm": f"{ACTIVATION}, {ASYMMETRIC}, time_major = false, "
        f"diagonal_recurrent_tensors = true, {floats('cell_clip', 'proj_clip')}",
    "unidirectional_sequence_rnn": f"{ACTIVATION}, {ASYMMETRIC}, time_major = false",
    "unpack": ints("num", "axis"),
    "var_handle": 'container = "box", shared_name = "count"',
}.items() for name in names.split()}
STATES = {"bidirectional_sequence_lstm": [35, 36, 37, 38], "bidirectional_sequence_rnn": [4, 8],
          "lstm": [18, 19], "rnn": [4], "svdf": [4], "unidirectional_sequence_lstm": [18, 19],
          "unidirectional_sequence_rnn": [4]}

table = (SOURCES / "Operators.cpp").read_text().replace("many", "2")
rows = re.findall(r'\{"(\w+)",\s+\d+,\s+\d+,\s+(\d+),\s+(\d+)', table)
assert len(rows) > 130 and OPTIONS.keys() <= {name for name, _, _ in rows}

lines = []
for name, operand_count, result_count in rows:
    if name in ("call_once", "if", "while"):  # See modules.py and variables.py.
        continue
    operands = ["%x", "%y", "%z"] * 16
    if name == "reshape":
        operands[1] = "%shape"
    for position in STATES.get(name, []):
        operands[position] = f"%{name}{position}"
        lines.append(f'{operands[position]} = "tfl.pseudo_const"() <{{value = dense<0.0> : '
                     f"{FLOATS}}}> {{tfl.is_variable}} : () -> {FLOATS}")
    del operands[int(operand_count):]
    types = ["tensor<1xi32>" if operand == "%shape" else FLOATS for operand in operands]
    options = f"<{{{OPTIONS[name]}}}>" if name in OPTIONS else ""
    lines.append(f'"tfl.{name}"({", ".join(operands)}) {options} : ({", ".join(types)}) -> '
                 f'({", ".join([FLOATS] * int(result_count))})')

text = "\n".join([f"func.func @main(%x: {FLOATS}, %y: {FLOATS}, %z: {FLOATS}, "
                  "%shape: tensor<1xi32>) {", *lines, "return }"])
expected = compile_file(write("expected.mlir", text.encode())).decode().splitlines()[2:]
imported = import_stably(export_text("all", text)).splitlines()[2:]
for want, got in zip(expected, imported, strict=True):
    assert want == got, (want, got)
