# RUN: %python %s
"""Resize and the grid operators, against their definitions in numpy."""

import itertools

import numpy as np

from onnx_suite import OnnxSuite, constant, runtime

suite = OnnxSuite()
random = np.random.default_rng(0)
x = random.random((2, 7), np.float32)
line = np.arange(10, dtype=np.int32)
WAYS = ((constant, ["static"]), (runtime, ["dynamic"]))

KERNELS = {
    "linear": lambda d: np.maximum(1 - d, 0),
    "cubic": lambda d: np.where(d <= 1, np.polyval([1.25, -2.25, 0, 1], d),
                                (d < 2) * np.polyval([-0.75, 3.75, -6, 3], d)),
}
TRANSFORMS = {
    "asymmetric": lambda i, scale: i / scale,
    "align_corners": lambda i, scale: i * 6 / (7 * scale - 1),
    "half_pixel": lambda i, scale: (i + 0.5) / scale - 0.5,
    "pytorch_half_pixel": lambda i, scale: (i + 0.5) / scale - 0.5,
    "half_pixel_symmetric": lambda i, scale: 3 + (i + 0.5 - len(i) / 2) / scale,
}


def interpolate(mode, places, squeeze=1, exclude=False):
    neighbors = np.arange(-9, 16)
    weights = KERNELS[mode](abs(neighbors[:, None] - places) * squeeze)
    if exclude:
        weights[(neighbors < 0) | (neighbors > 6)] = 0
    return np.float32(x[:, neighbors.clip(0, 6)] @ (weights / weights.sum(0)))


def scales(given, *values):
    return [None, given(values, np.float32)]


for (name, transform), (mode, scale), (given, forms) in itertools.product(
        TRANSFORMS.items(), (("linear", 1.75), ("cubic", 0.625)), WAYS):
    places = transform(np.arange(int(7 * scale)), scale)
    suite.check("Resize", [x, *scales(given, 1, scale)], interpolate(mode, places), forms,
                mode=mode, coordinate_transformation_mode=name)

for given, forms in WAYS:
    places = TRANSFORMS["half_pixel"](np.arange(3), 3 / 7)
    for mode, exclude in itertools.product(KERNELS, (0, 1)):
        smooth = interpolate(mode, places, 3 / 7, exclude)
        suite.check("Resize", [x, None, None, given([3])], smooth, forms, mode=mode, axes=[-1],
                    antialias=1, exclude_outside=exclude)
    for rounding, picks in (("floor", [0, 2, 5, 7]), ("ceil", [0, 3, 5, 8]),
                            ("round_prefer_floor", [0, 2, 5, 7]),
                            ("round_prefer_ceil", [0, 3, 5, 8])):
        suite.check("Resize", [line, None, None, given([4])], line[picks], forms,
                    nearest_mode=rounding, coordinate_transformation_mode="asymmetric")
    # The nearest f32 to 1/3 is above it, and that to 0.7 below.
    suite.check("Resize", [line, *scales(given, 1 / 3)], line[:9:3], forms, nearest_mode="floor",
                coordinate_transformation_mode="asymmetric")
    suite.check("Resize", [line, *scales(given, 0.7)], line[[0, 2, 3, 4, 6, 7, 9]], forms)
    suite.check("Resize", [x, None, None, given([4, 99])], x.repeat(2, 0).repeat(2, 1), forms,
                keep_aspect_ratio_policy="not_larger")
    suite.check("Resize", [x, None, None, given([4, 1])], x.repeat(2, 0).repeat(2, 1), forms,
                keep_aspect_ratio_policy="not_smaller")
    cropped = interpolate("linear", np.array([3, 4.5, 6, 7.5]))
    cropped[:, 3] = 9
    suite.check("Resize", [x, given([0, 0.5, 1, 1.25], np.float32), None, given([2, 4])], cropped,
                forms, mode="linear", extrapolation_value=9.0,
                coordinate_transformation_mode="tf_crop_and_resize")
    suite.check("Upsample", [x, given([1, 3], np.float32)], x.repeat(3, 1), forms, opset=9)
    suite.check("Resize", [x, given([1, 2], np.float32)], interpolate("linear", np.arange(14) / 2),
                forms, opset=10, mode="linear")
suite.check("Upsample", [x], x.repeat(2, 0), opset=7, scales=[2.0, 1.0])

# An infinity stays in its row.
rows = np.float16([[np.inf, np.inf], [0, 1]])
suite.check("Resize", [rows, *scales(runtime, 1, 2)], np.float16([[np.inf] * 4, [0, .25, .75, 1]]),
            mode="linear")
suite.node("Resize", [runtime(x, np.float32), *scales(runtime, 1, 1)], [x]).aborts(
    [x, np.float32([1, -2])], "a scale is out of range")

images = random.random((2, 2, 3, 4), np.float32)
grid = random.uniform(-2, 2, (2, 3, 5, 2)).astype(np.float32)


def sampling(coordinates, size, mode, padding, aligned):
    """The weight of each element of one dimension, for each coordinate."""
    places = (coordinates + 1.0) / 2 * (size - aligned) - (1 - aligned) / 2
    if padding == "border":
        places = np.where(abs(coordinates) > 1, places.clip(0, size - 1), places)
    neighbors = np.arange(-6, size + 6)
    if mode == "nearest":
        weights = np.rint(places)[..., None] == neighbors
    else:
        weights = KERNELS[mode](abs(places[..., None] - neighbors))
    extension = {"zeros": "constant", "border": "edge",
                 "reflection": "reflect" if aligned else "symmetric"}[padding]
    return weights @ np.pad(np.eye(size), [[6, 6], [0, 0]], extension)


for mode, padding, aligned in itertools.product(("nearest", *KERNELS),
                                                ("zeros", "border", "reflection"), (0, 1)):
    wide, tall = (sampling(grid[..., i], 4 - i, mode, padding, aligned) for i in (0, 1))
    expected = np.float32(np.einsum("nijh,nijw,nchw->ncij", tall, wide, images))
    suite.check("GridSample", [images, grid], expected, ["static" if aligned else "dynamic"],
                mode=mode, padding_mode=padding, align_corners=aligned)
far = np.float32([np.inf, -1e30]).reshape(1, 2, 1)
suite.check("GridSample", [images[:1, 0], far], np.zeros((1, 3, 2), np.float32))

# Plain linear interpolation drops the fraction of an integer. The other modes round and saturate.
for given, forms in WAYS:
    for source, scale, expected, attributes in (
        (np.uint8([0, 255]), 2, [0, 63, 191, 255], dict(mode="linear")),
        (np.int8([-7, 0]), 2, [-7, -5, -1, 0], dict(mode="linear")),
        (np.int32([2**30 + 1] * 3), 2.4, [2**30 + 1] * 7, dict(mode="linear")),
        (np.uint8([0, 255]), 2, [0, 64, 191, 255], dict(mode="linear", antialias=1)),
        (np.uint8([0, 255]), 2, [0, 58, 197, 255], dict(mode="cubic")),
    ):
        suite.check("Resize", [source, *scales(given, scale)], np.array(expected, source.dtype),
                    forms, **attributes)

theta = random.random((2, 2, 3), np.float32)
for aligned, tall, wide in ((1, [-1, 1], [-1, 0, 1]), (0, [-1 / 2, 1 / 2], [-2 / 3, 0, 2 / 3])):
    points = np.stack([*np.meshgrid(wide, tall), np.ones((2, 3))], -1)
    suite.check("AffineGrid", [theta, runtime([2, 9, 2, 3])],
                np.float32(np.einsum("nij,hwj->nhwi", theta, points)), align_corners=aligned)

suite.run()
