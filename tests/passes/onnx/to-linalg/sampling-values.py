# RUN: %python %s
"""RoiAlign and DeformConv, against sums over the tent function of linear interpolation."""
import numpy as np

from onnx_suite import OnnxSuite, runtime

suite = OnnxSuite()
rng = np.random.default_rng(0)
FORMS = ["static", "dynamic"]


def noise(*shape):
    return np.float32(rng.uniform(-1, 1, shape))


def tent(place, size):
    return np.maximum(1 - abs(np.arange(size) - place), 0)


def side(low, high, bins, size, samples, shift):
    """The weights as [bin, sample, pixel]."""
    step = (high - low if shift else max(high - low, 1)) / bins
    samples = samples or int(np.ceil(step))
    places = low - shift + (np.arange(bins * samples) + 0.5) * step / samples
    weights = [tent(np.clip(p, 0, size - 1), size) * (-1 <= p <= size) for p in places]
    return np.reshape(weights, (bins, samples, size))


def align(images, boxes, owners, mode, samples, shift):
    result = []
    for (x1, y1, x2, y2), image in zip(boxes / 2, images[owners]):
        terms = np.einsum("aiy,bjx,cyx->cabijyx", side(y1, y2, 2, 6, samples, shift),
                          side(x1, x2, 3, 7, samples, shift), image)
        result.append(terms.sum((5, 6)).mean((3, 4)) if mode == "avg" else terms.max((3, 4, 5, 6)))
    return np.float32(result)


images, owners = noise(2, 3, 6, 7) + 1, np.int64([1, 0, 1])
boxes = np.float32([[1, 2.5, 11, 9], [-5.3, -3.1, 19, 17], [4, 4, 4.5, 5]])
for mode, samples, opset in ("avg", 0, 16), ("avg", 2, 10), ("max", 0, 10), ("max", 3, 16):
    y = align(images, boxes, owners, mode, samples, 0.5 * (opset == 16))
    suite.check("RoiAlign", [images, boxes, owners], y, FORMS, opset=opset, mode=mode,
                output_height=2, output_width=3, sampling_ratio=samples, spatial_scale=0.5)
suite.check("RoiAlign", [images, boxes[:0], owners[:0]], noise(0, 3, 1, 1), FORMS)
inputs = [runtime(images, np.float32), runtime(boxes, np.float32), runtime(owners)]
roi = suite.node("RoiAlign", inputs, [images])
roi.gives([images, boxes * 0, owners], np.zeros((3, 3, 1, 1), np.float32))
roi.aborts([images, boxes, owners + 1], "out of range")
roi.aborts([images, boxes * 1e9, owners], "samples along a side")

x, w, bias = noise(2, 4, 5, 4), noise(6, 2, 2, 3), noise(6)
offsets, mask = 3 * noise(2, 2, 2, 3, 2, 3, 2), noise(2, 2, 2, 3, 3, 2)
y = np.zeros((2, 6, 3, 2), np.float32) + bias[:, None, None]
for n, m, c, i, j, p, q in np.ndindex(2, 6, 2, 2, 3, 3, 2):
    group = m // 3
    down, across = offsets[n, group, i, j, :, p, q] + [2 * p + i - 1, q + 2 * j - 1]
    sample = tent(down, 5) @ x[n, 2 * group + c] @ tent(across, 4)
    y[n, m, p, q] += w[m, c, i, j] * mask[n, group, i, j, p, q] * sample
suite.check("DeformConv", [x, w, offsets.reshape(2, 24, 3, 2), bias, mask.reshape(2, 12, 3, 2)], y,
            FORMS, group=2, offset_group=2, strides=[2, 1], dilations=[1, 2], pads=[1, 1, 0, 1])
suite.run()
