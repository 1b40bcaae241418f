# RUN: %python %s
import numpy as np

from onnx_suite import Input, OnnxSuite, constant, runtime
from window_reference import Window, same_pads

suite = OnnxSuite()
rng = np.random.default_rng(0)
FORMS = ("static", "dynamic")


def small(*shape):
    """Whole numbers, so that sums are exact and maxima tie."""
    return rng.integers(-3, 4, shape).astype(np.float32)


def check(operator, inputs, outputs, window, **attributes):
    steps = dict(strides=window.strides, dilations=window.dilations, kernel_shape=window.sizes)
    suite.check(operator, inputs, outputs, FORMS, **steps, **attributes)


def listed(pads):
    return [pad for side in zip(*pads) for pad in side]


def convolution(window, groups, forward, transposed):
    """The two dictionaries ask Conv and ConvTranspose for the padding of `window`."""
    x, dy = small(2, 2 * groups, *window.extents), small(2, 3 * groups, *window.counts)
    w = small(3 * groups, 2, *window.sizes)
    y, dx, _ = window.convolve(x, w, dy)
    bias = small(3 * groups)
    check("Conv", [x, w, bias], (y.T + bias[:, None]).T, window, group=groups, **forward)
    check("ConvTranspose", [dy, w], dx, window, group=groups, **transposed)


pads = dict(pads=[1, 0, 2, 3])
window = Window((6, 4), (2, 3), (2, 3), (2, 1), [(1, 2), (0, 3)])
convolution(window, 2, pads, dict(pads, output_padding=[0, 1]))
geometry = (6,), (3,), (2,), (1,)
for mode, pair in [("SAME_UPPER", (0, 1)), ("SAME_LOWER", (1, 0))]:
    convolution(Window(*geometry, [pair]), 1, dict(auto_pad=mode), dict(auto_pad=mode))
convolution(Window(*geometry, [(1, 0)]), 1, dict(pads=[1, 0]), dict(output_shape=[6]))
convolution(Window(*geometry, [(1, 0)]), 1, dict(pads=[1, 0]), dict(output_shape=[2, 2, 6]))
convolution(Window(*geometry, [(0, 0)]), 3, dict(auto_pad="VALID"), dict(output_shape=[6]))

# Any geometry: windows that skip elements, lie wholly in the padding, or leave a rest.
for _ in range(12):
    rank = rng.integers(1, 3)
    sizes, strides, dilations = rng.integers(1, 4, (3, rank))
    pads = rng.integers(0, 4, (rank, 2))
    least = np.maximum((sizes - 1) * dilations + 1 - pads.sum(1), 1)
    window = Window(least + rng.integers(0, 5, rank), sizes, strides, dilations, pads)
    rest = (window.extents + pads.sum(1) - (sizes - 1) * dilations - 1) % strides
    pads = dict(pads=listed(pads))
    convolution(window, int(rng.integers(1, 3)), pads, dict(pads, output_padding=list(rest)))

# A weight that is not finite reaches only the outputs that it is added to.
for stride, dilation, odd in [(1, 1, np.inf), (2, 1, np.nan), (2, 2, -np.inf)]:
    window = Window((7, 4), (3, 2), (stride, 1), (dilation, 1), [(0, 0), (0, 0)])
    dy, w = abs(small(2, 4, *window.counts)) + 1, small(4, 1, *window.sizes)
    w[2, 0, 2, 1] = odd
    dx = window.convolve(small(2, 2, *window.extents), np.nan_to_num(w, posinf=0, neginf=0), dy)[1]
    dx[:, 1, 2 * dilation::stride, 1:] = odd
    steps = dict(strides=window.strides, dilations=window.dilations)
    suite.check("ConvTranspose", [dy, w], dx, group=2, **steps)

window = Window((5, 4), (2, 3), (2, 1), (1, 2), [(1, 0), (2, 1)])
blocks, image = small(2, 3, *window.sizes, *window.counts), np.zeros((2, 3, 5, 4), np.float32)
for position in np.ndindex(*window.counts):
    for offset, at in window.taps(position):
        image[(..., *at)] += blocks[(..., *offset, *position)]
steps = dict(strides=window.strides, dilations=window.dilations, pads=listed(window.pads))
for form, sizes in zip(FORMS, (constant, runtime)):
    inputs = [blocks.reshape(2, 18, -1), sizes(window.extents), sizes(window.sizes)]
    suite.check("Col2Im", inputs, image, [form], **steps)

window = Window((4, 3), (2, 2), (1, 1), (1, 1), [(1, 0), (1, 1)])
x, w = rng.integers(0, 256, (1, 2, 4, 3), np.uint8), rng.integers(-9, 9, (3, 2, 2, 2), np.int8)
x_zero, w_zero, bias = np.uint8(130), np.int8([1, -2, 0]), np.int32([5, -700, 0])
centered = x.astype(np.int32) - 130, (w.T.astype(np.int32) - w_zero).T
sums = window.convolve(*centered, np.zeros((1, 3, *window.counts), np.int32))[0]
check("ConvInteger", [x, w, x_zero, w_zero], sums, window, pads=listed(window.pads))
scale = np.float32([0.5, 0.125, 2**-5])
rounded = np.rint((sums.T + bias[:, None]) * scale[:, None] / 4).T + 101
inputs = [x, np.float32(0.5), x_zero, w, scale, w_zero, np.float32(2), np.uint8(101), bias]
expected = rounded.clip(0, 255).astype(np.uint8)
check("QLinearConv", inputs, expected, window, pads=listed(window.pads))

x, w, past = small(2, 3, 4), small(3, 1, 3), small(2, 3, 2)
whole = np.concatenate([past, x], 2)
y = sum(whole[..., k:k + 4] * w[..., k] for k in range(3))
outputs = [y / (1 + np.exp(-y)), whole[..., 4:]]
suite.check("CausalConvWithState", [x, w, None, past], outputs, FORMS, opset=27, activation="silu")


def pools(window, **padding):
    x = small(2, 2, *window.extents) - 4
    outputs = [window.pool(x, lambda v: v.max(0)), window.argmax(x)]
    check("MaxPool", [x], outputs, window, **padding)
    check("AveragePool", [x], window.pool(x, lambda v: v.mean(0)), window, **padding)
    norms = window.pool(x, lambda v: np.cbrt((abs(v) ** 3).sum(0)))
    check("LpPool", [x], norms, window, p=3, **padding)


geometry = (5, 6), (2, 3), (2, 1), (1, 2)
pools(Window(*geometry, [pair[::-1] for pair in same_pads(*geometry)]), auto_pad="SAME_LOWER")
# Rounding up adds a window to the first dimension. In the second it would start in the padding.
pools(Window((6, 3), (3, 2), (2, 2), (1, 1), [(1, 2), (1, 1)]), pads=[1, 1, 1, 1], ceil_mode=1)

x = np.float32([[[3, 6, 9, 12]]])
rounded_up = dict(kernel_shape=[3], strides=[2], pads=[1, 1], ceil_mode=1)
suite.check("AveragePool", [x], np.float32([[[3, 9, 6]]]), count_include_pad=1, **rounded_up)

# An input that is short of the window by less than a stride still has one, as in onnxruntime.
hanging = dict(kernel_shape=[7], strides=[7], pads=[1, 1])
suite.check("MaxPool", [-x], [np.float32([[[-3]]]), np.int64([[[0]]])], **hanging)
suite.check("LpPool", [x], np.float32([[[30]]]), p=1, **hanging)
for opset, counts_pads, count in (11, 0, 4), (19, 0, 4), (11, 1, 7), (19, 1, 6):
    suite.check("AveragePool", [x], np.float32([[[30 / count]]]), opset=opset,
                count_include_pad=counts_pads, **hanging)
for ceil_mode in 0, 1:
    pool = suite.node("MaxPool", [Input(x, "dynamic")], [x], kernel_shape=[5], strides=[2],
                      ceil_mode=ceil_mode)
    pool.gives(np.tile(x, 2)[..., :7], np.float32([[[12, 12]]])).gives(x, x[..., 3:])
    pool.gives(x[..., :3], x[..., :0]).gives(x[..., :2], x[..., :0])
    pool.aborts(x[..., :1], "the window is larger than the padded input")

x = np.uint8([[[[0, 200, 1], [3, 2, 255]]]])
outputs = [np.uint8([[[[0, 200, 200], [3, 3, 255]]]]), np.int64([[[[0, 2, 2], [1, 1, 5]]]])]
suite.check("MaxPool", [x], outputs, kernel_shape=[1, 2], pads=[0, 1, 0, 0], storage_order=1)

x = small(2, 3, 2, 4)
suite.check("GlobalAveragePool", [x], x.mean((2, 3), keepdims=True))
suite.check("GlobalMaxPool", [x], x.max((2, 3), keepdims=True))
suite.check("GlobalLpPool", [x], np.sqrt((x * x).sum((2, 3), keepdims=True)))

peaks, places = np.float32([[[[5, 6], [7, 8]]]]), np.int64([[[[5, 7], [13, 15]]]])
spread = np.kron(peaks, np.float32([[0, 0], [0, 1]]))
suite.check("MaxUnpool", [peaks, places], spread, kernel_shape=[2, 2], strides=[2, 2])
suite.check("MaxUnpool", [peaks, places, np.int64([1, 1, 5, 5])],
            np.pad(spread, [(0, 0), (0, 0), (0, 1), (0, 1)]), ["static", "constant"],
            kernel_shape=[2, 2], strides=[2, 2])
# The indices of a MaxPool count in its input.
ramp = np.arange(9, dtype=np.float32).reshape(1, 1, 3, 3)
suite.function("""(%x: tensor<1x1x3x3xf32>) -> tensor<?x?x?x?xf32> {
  %y, %i = "onnx.MaxPool"(%x) {kernel_shape = [2, 2], strides = [2, 2]}
      : (tensor<1x1x3x3xf32>) -> (tensor<*xf32>, tensor<*xi64>)
  %s = "onnx.Shape"(%x) : (tensor<1x1x3x3xf32>) -> tensor<4xi64>
  %z = "onnx.MaxUnpool"(%y, %i, %s) {kernel_shape = [2, 2], strides = [2, 2]}
      : (tensor<*xf32>, tensor<*xi64>, tensor<4xi64>) -> tensor<?x?x?x?xf32>
  return %z : tensor<?x?x?x?xf32>
}""").gives(ramp, ramp * (ramp == 4))
suite.run()
