# RUN: %python %s
"""Shapes, slices, pads and other ops that move elements."""

import numpy as np

from tflite_suite import TFLiteSuite, constant, runtime

suite = TFLiteSuite()
ONE = ["dynamic"]
x = np.arange(24, dtype=np.float32).reshape(2, 3, 4) - 9
m = x[1]

suite.check("shape", [x], np.int64(x.shape))
suite.check("rank", [x], np.int32(3), ONE)
suite.check("zeros_like", [x], x * 0, ONE)
suite.check("fill", [runtime([2, 3]), np.float32(7)], np.full((2, 3), 7, np.float32), ONE)
suite.check("range", list(np.int32([9, 1, -3])), np.int32([9, 6, 3]))
# The kernel adds up its steps, so it ends at 999.8 and not at 999.9.
steps = np.float32([0] + [0.1] * 9999)
suite.check("range", list(np.float32([0, 1000, 0.1])), steps.cumsum())
suite.check("broadcast_args", [runtime([2, 1]), runtime([3])], np.int32([2, 3]), ONE)
suite.check("broadcast_to", [m[:, :1], runtime([2, 3, 2])], np.tile(m[:, :1], (2, 1, 2)))
suite.check("tile", [m, runtime([2, 3])], np.tile(m, (2, 3)), ONE)
suite.check("reshape", [x, constant([-1, 6])], x.reshape(4, 6))
suite.check("expand_dims", [x, constant(-2)], x[:, :, None], ONE)
suite.check("squeeze", [x[:1, :, :1]], x[:1, :, 0], squeeze_dims=[-1])
suite.check("squeeze", [x[:1, :, :1]], x[0, :, 0], ["static"], squeeze_dims=[])
suite.check("transpose", [x, constant([-1, 0, 1])], x.transpose(2, 0, 1))
suite.check("reverse_v2", [x, constant([1, 2])], x[:, ::-1, ::-1], ONE)
flipped = np.stack([m[0, [1, 0, 2, 3]], m[1, ::-1], m[2]])
suite.check("reverse_sequence", [m, runtime([2, 4, 1])], flipped, ONE, seq_dim=1, batch_dim=0)

joined = np.concatenate([m, m[:, :1]], -1).clip(0, 6)
suite.check("concatenation", [m, m[:, :1]], joined, axis=-1, fused_activation_function="RELU6")
suite.check("pack", list(x), np.stack(list(x), -1), ONE, axis=-1, values_count=2)
suite.check("unpack", [x], [x[:, 0], x[:, 1], x[:, 2]], ONE, axis=-2, num=3)
suite.check("split", [constant(2), x], np.split(x, 2, 2), ONE, num_splits=2)
suite.check("split_v", [x, runtime([-1, 1]), constant(1)], np.split(x, [2], 1), ONE, num_splits=2)

suite.check("slice", [x, runtime([1, 0, 1]), runtime([1, -1, 2])], x[1:, :, 1:3], ONE)
for lists, result, options in [
    ([[0, -9, 3], [2, 99, -5], [1, 2, -1]], x[:, ::2, ::-1], {}),
    ([[1, 1], [0, 0], [1, 1]], x[:0, 1:], dict(begin_mask=1, end_mask=2)),
    ([[0, 0, -1], [0, 0, 0], [1, 1, 1]], x[None, ..., -1],
     dict(new_axis_mask=1, ellipsis_mask=2, shrink_axis_mask=4)),
    ([[1], [2], [1]], x[0], dict(begin_mask=1, shrink_axis_mask=1)),
    ([[1, -2, 3], [1, 2, -3], [1, 1, -2]], x[1, 1:, 3:0:-2], dict(offset=True, shrink_axis_mask=1)),
]:
    suite.check("strided_slice", [x, *map(constant, lists)], result, **options)
    suite.check("strided_slice", [x, *map(runtime, lists)], result, ONE, **options)
lists = [runtime([2]), runtime([3]), runtime([1])]
suite.node("strided_slice", [runtime(m[0], np.float32), *lists], [m[0]], offset=True).aborts(
    [m[0], *(each.array for each in lists)], "do not fit the shape"
)

amounts = [[1, 2], [2, 0]]
suite.check("pad", [m, constant(amounts)], np.pad(m, amounts))
suite.check("padv2", [m, runtime(amounts), m[0, 0]], np.pad(m, amounts, constant_values=3), ONE)
for mode in "reflect", "symmetric":
    spelled = f"#tfl<mirror_pad_attr {mode.upper()}>"
    suite.check("mirror_pad", [m, constant(amounts)], np.pad(m, amounts, mode), ONE, mode=spelled)

image = np.arange(48, dtype=np.int32).reshape(1, 4, 6, 2)
deep = image.reshape(2, 2, 3, 2, 2).transpose(0, 2, 1, 3, 4).reshape(1, 2, 3, 8)
suite.check("space_to_depth", [image], deep, ONE, block_size=2)
suite.check("depth_to_space", [deep], image, ONE, block_size=2)
padded = np.pad(image, [(0, 0), (1, 1), (0, 0), (0, 0)])
batched = np.concatenate([padded[:, r::2, c::3] for r in range(2) for c in range(3)])
blocks = [constant([2, 3]), constant([[1, 1], [0, 0]])]
suite.check("space_to_batch_nd", [image, *blocks], batched, ONE)
suite.check("batch_to_space_nd", [batched, *blocks], image, ONE)
suite.run()
