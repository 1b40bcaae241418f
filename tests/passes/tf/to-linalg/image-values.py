# RUN: %python %s
import colorsys

import numpy as np

from tf_suite import TFSuite, constant, runtime

suite = TFSuite()
rng = np.random.default_rng(0)
FORMS = ["static", "dynamic"]
# Bilinear sampling of a ramp is exact: the pixel at y, x holds 10 y + x.
ramp = np.float32(10 * np.arange(3)[:, None] + np.arange(5))[None, :, :, None]


def image(rows):
    return np.float32(rows)[None, :, :, None]


crop = [np.vstack([0 * ramp, ramp]), np.float32([[0.25, 1.5, 1, 0.125]]), np.int32([1])]
suite.check("CropAndResize", [*crop, constant([2, 3])], image([[-1, 8.25, 5.5], [-1, 23.25, 20.5]]),
            FORMS, extrapolation_value=-1.0)
suite.check("CropAndResize", [*crop, runtime([1, 1])], image([[13]]), FORMS, method="nearest")

shift = np.float32([[1, 0, -2.5, 0, 1, 1, 0, 0]])
for mode, row in dict(
    CONSTANT=[7, 7, 8.5, 10.5, 11.5, 12.5, 13.5, 10.5, 7],
    NEAREST=[10, 10, 10, 10.5, 11.5, 12.5, 13.5, 14, 14],
    REFLECT=[11.5, 10.5, 10, 10.5, 11.5, 12.5, 13.5, 14, 13.5],
    WRAP=[12.5, 13.5, 14, 10.5, 11.5, 12.5, 13.5, 10, 10.5],
).items():
    suite.check("ImageProjectiveTransformV3", [ramp, shift, constant([1, 9]), np.float32(7)],
                image([row]), ["dynamic"], interpolation="BILINEAR", fill_mode=mode)
suite.check("ImageProjectiveTransformV2", [ramp, np.float32([[0, 1, 0, 1, 0, 0, 0, 0]]),
            constant([5, 3])], ramp.swapaxes(1, 2), FORMS, interpolation="NEAREST")

rgb = np.float32([[0, 0, 0], [0.5, 0.5, 0.5], *rng.random((8, 3))])
hsv = np.float32([colorsys.rgb_to_hsv(*color) for color in rgb])


def to_rgb(colors):
    return np.float32([colorsys.hsv_to_rgb(h % 1, min(s, 1), v) for h, s, v in colors])


suite.check("RGBToHSV", [rgb], hsv)
suite.check("HSVToRGB", [hsv], rgb)
suite.check("AdjustHue", [rgb, np.float32(-0.25)], to_rgb(hsv - [0.25, 0, 0]), FORMS)
suite.check("AdjustSaturation", [rgb, np.float32(1.5)], to_rgb(hsv * [1, 1.5, 1]), FORMS)
suite.check("AdjustContrastv2", [ramp, np.float32(2)], 2 * ramp - 12, FORMS)

x = np.float32(rng.random((1, 6, 4, 2)))
scales, shifts = np.float32([0.5, 1.5]), np.float32([0, 1.1])


def get_weights(kernel, axis, size):
    centers = (np.arange(size)[:, None] + 0.5 - shifts[axis]) / scales[axis]
    weights = kernel(abs(np.arange(x.shape[axis + 1]) + 0.5 - centers) * min(scales[axis], 1))
    return weights / np.maximum(weights.sum(1, keepdims=True), 1e-9) * (centers >= 0)


for name, kernel in dict(
    box=lambda d: 1.0 * (d < 0.5),
    gaussian=lambda d: np.exp(-2 * d * d) * (d < 1.5),
    triangle=lambda d: np.maximum(1 - d, 0),
    lanczos3=lambda d: np.sinc(d) * np.sinc(d / 3) * (d < 3),
).items():
    rows, columns = get_weights(kernel, 0, 3), get_weights(kernel, 1, 6)
    y = np.float32(np.einsum("nhwc,ih,jw->nijc", x, rows, columns))
    suite.check("ScaleAndTranslate", [x, constant([3, 6]), runtime(scales, np.float32),
                constant(shifts, np.float32)], y, ["dynamic"], kernel_type=name)
suite.check("ScaleAndTranslateGrad", [y, x, scales, shifts],
            np.float32(np.einsum("nijc,ih,jw->nhwc", y, rows, columns)), ["static"])
suite.check("ResizeArea", [x, constant([4, 2])],
            x.repeat(2, 1).reshape(1, 4, 3, 2, 2, 2).mean((2, 4)), FORMS)

padded = np.pad(x, [(0, 0), (0, 0), (1, 1), (0, 0)])
patches = np.concatenate([padded[:, i::2, j:j + 4] for i in (0, 1) for j in (0, 2)], 3)
suite.check("ExtractImagePatches", [x], patches, FORMS, ksizes=[1, 2, 2, 1], strides=[1, 2, 1, 1],
            rates=[1, 1, 2, 1], padding="SAME")
suite.run()
