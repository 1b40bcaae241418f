# RUN: %python %s
import numpy as np

from operator_suite import Input
from tf_suite import TFSuite, constant, runtime
from window_reference import Window, same_pads

suite = TFSuite()
rng = np.random.default_rng(0)
FORMS = ("static", "dynamic")


def small(*shape):
    """Whole numbers, so that sums are exact and maxima tie."""
    return rng.integers(-3, 4, shape).astype(np.float32)


class Geometry:
    def __init__(self, data_format, extents, sizes, strides, dilations, padding):
        self.first = data_format.startswith("NC")
        self.attributes = dict(data_format=data_format, strides=self.full(strides), padding=padding)
        if padding == "SAME":
            pads = same_pads(extents, sizes, strides, dilations)
        elif padding == "VALID":
            pads = [(0, 0)] * len(extents)
        else:
            pads = padding
            listed = [pad for pair in self.full(pads, (0, 0)) for pad in pair]
            self.attributes.update(padding="EXPLICIT", explicit_paddings=listed)
        self.window = Window(extents, sizes, strides, dilations, pads)

    def full(self, spatial, other=1):
        return [other, other, *spatial] if self.first else [other, *spatial, other]

    def images(self, *arrays):
        return [x if self.first else np.moveaxis(x, 1, -1).copy() for x in arrays]


def convolution(name, geometry, features, groups=1):
    window = geometry.window
    x, dy = small(2, 2 * groups, *window.extents), small(2, features, *window.counts)
    depthwise = name.startswith("Depthwise")
    w = small(features, 1 if depthwise else 2, *window.sizes)
    y, dx, dw = window.convolve(x, w, dy)
    w, dw = (np.moveaxis(f, (0, 1), (-1, -2)).copy() for f in (w, dw))
    if depthwise:
        w, dw = (f.reshape(*window.sizes, x.shape[1], -1) for f in (w, dw))
    x, y, dx, dy = geometry.images(x, y, dx, dy)
    attributes = dict(geometry.attributes, dilations=geometry.full(window.dilations))
    suite.check(name, [x, w], y, FORMS, **attributes)
    version = "V2" if name == "Conv3D" else ""
    for form, sizes in zip(FORMS, (constant, runtime)):
        inputs = [sizes(x.shape), w, dy]
        suite.check(f"{name}BackpropInput{version}", inputs, dx, [form], **attributes)
        inputs = [x, sizes(w.shape), dy]
        suite.check(f"{name}BackpropFilter{version}", inputs, dw, [form], **attributes)


convolution("Conv2D", Geometry("NHWC", (6, 5), (3, 2), (2, 3), (1, 1), "SAME"), 3)
convolution("Conv2D", Geometry("NCHW", (8, 5), (2, 3), (3, 1), (3, 1), "VALID"), 6, groups=2)
convolution("Conv2D", Geometry("NHWC", (4, 5), (1, 2), (1, 2), (1, 2), [(2, 1), (0, 4)]), 1)
convolution("Conv3D", Geometry("NDHWC", (3, 4, 2), (2, 2, 3), (1, 2, 1), (2, 1, 1), "SAME"), 2)
convolution("DepthwiseConv2dNative", Geometry("NHWC", (5, 4), (3, 3), (2, 2), (1, 1), "SAME"), 6)


def pools(suffix, geometry):
    window = geometry.window
    x, dy = small(2, 2, *window.extents) - 4, small(2, 2, *window.counts)
    of_max = np.bincount(window.argmax(x).ravel(), dy.ravel(), x.size).reshape(x.shape)
    of_mean = np.zeros_like(x)
    for position in np.ndindex(*window.counts):
        taps = list(window.taps(position))
        for _, at in taps:
            of_mean[(..., *at)] += dy[(..., *position)] / len(taps)
    peak, mean = window.pool(x, lambda v: v.max(0)), window.pool(x, lambda v: v.mean(0))
    if suffix == "3D":  # Every tied maximum gets the gradient.
        first_only, of_max = of_max, np.zeros_like(x)
        for position in np.ndindex(*window.counts):
            for _, at in window.taps(position):
                is_peak = x[(..., *at)] == peak[(..., *position)]
                of_max[(..., *at)] += is_peak * dy[(..., *position)]
        assert (of_max != first_only).any()
    x, dy, peak, mean, of_max, of_mean = geometry.images(
        x, dy, peak, mean, of_max.astype(np.float32), of_mean
    )
    attributes = dict(geometry.attributes, ksize=geometry.full(window.sizes))
    suite.check(f"MaxPool{suffix}", [x], peak, FORMS, **attributes)
    suite.check(f"MaxPool{suffix}Grad", [x, peak, dy], of_max, FORMS, **attributes)
    suite.check(f"AvgPool{suffix}", [x], mean, FORMS, **attributes)
    for form, sizes in zip(FORMS, (constant, runtime)):
        suite.check(f"AvgPool{suffix}Grad", [sizes(x.shape), dy], of_mean, [form], **attributes)


pools("", Geometry("NHWC", (5, 6), (3, 3), (2, 2), (1, 1), "SAME"))
pools("", Geometry("NCHW", (7, 5), (2, 1), (3, 2), (1, 1), "VALID"))
pools("3D", Geometry("NDHWC", (3, 2, 4), (2, 3, 2), (1, 1, 3), (1, 1, 1), "SAME"))

x = np.float32([[1, np.nan, 2, 3], [5, 4, -np.inf, -np.inf]]).reshape(2, 1, 4, 1)
peak = np.float32([np.nan, 3, 5, -np.inf]).reshape(2, 1, 2, 1)
pair = [1, 1, 2, 1]
suite.check("MaxPoolV2", [x, constant(pair), constant(pair)], peak, padding="VALID")
for with_batch, offsets in [(False, [1, 3, 0, 2]), (True, [1, 3, 4, 6])]:
    outputs = [peak, np.int64(offsets).reshape(peak.shape)]
    attributes = dict(ksize=pair, strides=pair, padding="SAME", include_batch_in_index=with_batch)
    suite.check("MaxPoolWithArgmax", [x], outputs, **attributes)

x, w = small(0, 3, 3, 2), small(2, 2, 2, 1)
plain = dict(strides=[1, 1, 1, 1], padding="VALID")
suite.check("Conv2D", [x, w], small(0, 2, 2, 1), FORMS, **plain)
checked = suite.node("Conv2D", [Input(x, "dynamic"), Input(w, "static")], [x], **plain)
checked.aborts([small(1, 3, 3, 3), w], "does not suit the features")
checked.gives([small(1, 1, 3, 2), w], small(1, 0, 2, 1))

# An input that is short of the window by less than two strides gives no elements.
x, wide = small(1, 2, 4, 1), dict(ksize=[1, 1, 7, 1], strides=[1, 1, 2, 1], padding="VALID")
for operator in "MaxPool", "AvgPool":
    suite.check(operator, [x], small(1, 2, 0, 1), FORMS, **wide)
    checked = suite.node(operator, [Input(x, "dynamic")], [x], **wide)
    checked.aborts(small(1, 2, 3, 1), "larger than the padded input")
suite.check("AvgPoolGrad", [constant(x.shape), small(1, 2, 0, 1)], 0 * x, FORMS, **wide)

shares, places = np.float32([1, 2, 4, 8]).reshape(2, 1, 2, 1), np.int64([1, 1, 0, 2])
for includes_batch in False, True:
    argmax = (places + includes_batch * np.int64([0, 0, 3, 3])).reshape(shares.shape)
    sums = np.float32([0, 3, 0, 4, 0, 8]).reshape(2, 1, 3, 1)
    suite.check("MaxPoolGradWithArgmax", [sums, shares, argmax], sums, ksize=[1, 1, 2, 1],
                strides=[1, 1, 1, 1], padding="VALID", include_batch_in_index=includes_batch)
suite.run()
