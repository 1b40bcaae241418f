# RUN: %python %s
"""Ops that move, choose or average quantized elements."""

import numpy as np

from quantized_suite import Quantization, QuantizedSuite, round_away
from tflite_suite import constant
from window_reference import Window

rng = np.random.default_rng(0)
suite = QuantizedSuite()
STATIC = ["static"]


def ints(*values):
    return constant(values, np.int32)


# Unsigned integers past 127 are in the wrong order if they are read as signed.
q = Quantization(np.uint8, 0.1, 131)
x, y = q.random(rng, 2, 4), q.random(rng, 2, 4)
one, row, image = q.random(rng), q.random(rng, 1, 4), q.random(rng, 1, 2, 2, 4)
a, b, c = x.stored, y.stored, image.stored
mask = a % 2 == 0
axis = constant(1, np.int32)
margins = ints([0, 1], [2, 0])
for name, inputs, result, options in [
    ("batch_to_space_nd", [x.holding(a[..., None]), ints(2), ints([0, 0])],
     a.T.reshape(1, 8, 1), {}),
    ("broadcast_to", [row, ints(3, 4)], np.tile(row.stored, (3, 1)), {}),
    ("concatenation", [x, y], np.maximum(np.hstack([a, b]), 131),
     dict(axis=1, fused_activation_function="RELU")),
    ("depth_to_space", [x.holding(a.reshape(2, 1, 1, 4))], a.reshape(2, 2, 2, 1),
     dict(block_size=2)),
    ("dynamic_update_slice", [x, row, ints(1, 0)], np.vstack([a[:1], row.stored]), {}),
    ("embedding_lookup", [ints(1, 1, 0), x], a[[1, 1, 0]], {}),
    ("expand_dims", [x, axis], a[:, None], {}),
    ("fill", [ints(2, 3), one], np.full((2, 3), one.stored), {}),
    ("gather", [x, ints(3, 0)], a[:, [3, 0]], dict(axis=1)),
    ("gather_nd", [x, ints([1, 2])], [a[1, 2]], {}),
    ("matrix_set_diag", [x, x.holding([7, 200])],
     np.where(np.eye(2, 4), [[7], [200]], a), {}),
    ("maximum", [x, y], np.maximum(a, b), {}),
    ("minimum", [x, y], np.minimum(a, b), {}),
    ("mirror_pad", [x, margins], np.pad(a, margins.array, "reflect"),
     dict(mode="#tfl<mirror_pad_attr REFLECT>")),
    ("pack", [x, y], np.stack([a, b]), dict(axis=0, values_count=2)),
    ("pad", [x, margins], np.pad(a, margins.array, constant_values=131), {}),
    ("padv2", [x, margins, one], np.pad(a, margins.array, constant_values=one.stored), {}),
    ("reduce_max", [x, ints(1)], a.max(1), {}),
    ("reduce_min", [x, ints(1)], a.min(1), {}),
    ("reshape", [x, ints(4, -1)], a.reshape(4, 2), {}),
    ("resize_nearest_neighbor", [image, ints(4, 2)], c.repeat(2, 1), {}),
    ("reverse_sequence", [x, ints(4, 1)], [a[0, ::-1], a[1]], dict(seq_dim=1, batch_dim=0)),
    ("reverse_v2", [x, ints(1)], a[:, ::-1], {}),
    ("select", [mask, x, y], np.where(mask, a, b), {}),
    ("select_v2", [mask, x, one], np.where(mask, a, one.stored), {}),
    ("slice", [x, ints(0, 1), ints(2, 2)], a[:, 1:3], {}),
    ("space_to_batch_nd", [x.holding(a[:1, :3, None]), ints(2), ints([0, 1])],
     [[[a[0, 0]], [a[0, 2]]], [[a[0, 1]], [131]]], {}),
    ("space_to_depth", [image], c.reshape(1, 1, 1, 16), dict(block_size=2)),
    ("squeeze", [row], row.stored[0], dict(squeeze_dims=[0])),
    ("strided_slice", [x, ints(0, 3), ints(2, 0), ints(1, -2)], a[:, 3:0:-2],
     dict(begin_mask=0, end_mask=0, ellipsis_mask=0, new_axis_mask=0, shrink_axis_mask=0)),
    ("tile", [x, ints(2, 1)], np.tile(a, (2, 1)), {}),
    ("transpose", [x, ints(1, 0)], a.T, {}),
]:
    suite.quantized(name, inputs, x.holding(result), forms=STATIC, **options)

for name, inputs, results, options in [
    ("split", [axis, x], np.hsplit(a, 2), dict(num_splits=2)),
    ("split_v", [x, ints(1, 3), axis], np.hsplit(a, [1]), dict(num_splits=2)),
    ("unpack", [x], a, dict(axis=0, num=2)),
]:
    suite.quantized(name, inputs, [x.holding(part) for part in results], **options)

suite.quantized("topk_v2", [x, axis],
                [x.holding(a.max(1, keepdims=True)), np.int32(a.argmax(1)[:, None])])
suite.quantized("unique", [x.holding([200, 7, 200])], [x.holding([200, 7]), np.int32([0, 1, 0])],
                forms=STATIC)
suite.quantized("arg_max", [x, axis], a.argmax(1))
suite.quantized("arg_min", [x, axis], np.int32(a.argmin(1)))
suite.quantized("shape", [x], np.int32([2, 4]))
suite.quantized("rank", [x], np.array(2, np.int32))
suite.quantized("embedding_lookup", [ints(1, 0), x], x.reals[::-1])

other = Quantization(np.uint8, 0.037, 20).random(rng, 2, 4)
suite.quantized("concatenation", [x, other], q.of_reals(np.vstack([x.reals, other.reals])), axis=0)

# Each scale goes along with its elements.
each = Quantization(np.int8, [0.5, 0.01], axis=0).random(rng, 2, 4)
suite.quantized("embedding_lookup", [ints(1, 0), each], each.reals[::-1])
suite.quantized("arg_max", [each, constant(0, np.int32)], each.reals.argmax(0))
suite.quantized("transpose", [each, ints(1, 0)],
                Quantization(np.int8, [0.5, 0.01], axis=1).of_steps(each.steps.T))

for q in (q, Quantization(np.int8, 0.1, -30), Quantization(np.int16, 0.001)):
    image = q.random(rng, 1, 3, 4, 5)
    window = Window([3, 4], [2, 2], [1, 1], [1, 1], [(0, 1), (0, 1)])
    options = dict(filter_height=2, filter_width=2, stride_h=1, stride_w=1, padding="SAME")
    for name, combine in (("max_pool_2d", np.max), ("average_pool_2d", np.mean)):
        pooled = window.pool(image.stored.transpose(0, 3, 1, 2), lambda x: combine(x, 0))
        steps = round_away(pooled).transpose(0, 2, 3, 1) - q.zero
        suite.quantized(name, [image], q.of_steps(steps), **options)
        suite.quantized(name, [image], q.of_steps(steps, 0, 6), forms=STATIC,
                        fused_activation_function="RELU6", **options)
    top, bottom = image.stored[:, 0] * 1.0, image.stored[:, 1] * 1.0
    rows = round_away(np.stack([top, (top + bottom) / 2, bottom], 1))
    suite.quantized("resize_bilinear", [image.holding(image.stored[:, :2]), ints(3, 4)],
                    image.holding(rows), align_corners=True, forms=STATIC)

# Positions are in 1024ths: a step of 2/3 is 683, and the middle of three is at 512 of them.
ramp = Quantization(np.int16, 1.0).of_steps(np.reshape([0, 10240], (1, 1, 2, 1)))
for half_pixel, row in ((False, [0, 6830, 10240]), (True, [0, 5120, 10240])):
    suite.quantized("resize_bilinear", [ramp, ints(1, 3)],
                    ramp.holding(np.reshape(row, (1, 1, 3, 1))), half_pixel_centers=half_pixel)

T = "tensor<2x!quant.uniform<u8:f32, 0.5:128>>"
suite.function(f"""(%x: {T}, %limit: {T}, %skip: tensor<i1>) -> {T} {{
  %0 = "tfl.if"(%skip) ({{
    "tfl.yield"(%x) : ({T}) -> ()
  }}, {{
    %1 = "tfl.while"(%x) ({{
    ^bb0(%y: {T}):
      %below = "tfl.less"(%y, %limit) : ({T}, {T}) -> tensor<2xi1>
      %axis = arith.constant dense<0> : tensor<1xi32>
      %all = "tfl.reduce_all"(%below, %axis) : (tensor<2xi1>, tensor<1xi32>) -> tensor<i1>
      "tfl.yield"(%all) : (tensor<i1>) -> ()
    }}, {{
    ^bb0(%y: {T}):
      %twice = "tfl.add"(%y, %y) : ({T}, {T}) -> {T}
      "tfl.yield"(%twice) : ({T}) -> ()
    }}) : ({T}) -> {T}
    "tfl.yield"(%1) : ({T}) -> ()
  }}) : (tensor<i1>) -> {T}
  return %0 : {T}
}}""").gives(
    [np.uint8([131, 127]), np.uint8([148, 148]), False], np.uint8([152, 120])
).gives([np.uint8([131, 127]), np.uint8([148, 148]), True], np.uint8([131, 127]))

suite.run()
