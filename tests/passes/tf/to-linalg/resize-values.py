# RUN: %python %s
"""Resizing and its gradient, against a matrix of weights for each dimension."""

import itertools

import numpy as np

from tf_suite import TFSuite, constant, runtime

suite = TFSuite()
random = np.random.default_rng(0)
images = random.random((2, 3, 7, 2), np.float32)


def cubic(d, a):
    near, far = np.polyval([a + 2, -a - 3, 0, 1], d), a * np.polyval([1, -5, 8, -4], d)
    return np.where(d <= 1, near, np.where(d < 2, far, 0))


def weights(method, alignment, source, size):
    centered, corners = alignment == "half_pixel_centers", alignment == "align_corners"
    step = (source - 1) / (size - 1) if corners and size > 1 else source / size
    places = (np.arange(size)[:, None] + centered / 2) * step
    neighbors = np.arange(-3, source + 3)
    if method == "NearestNeighbor":
        taps = neighbors == np.floor(places + corners / 2)
    elif method == "Bilinear":
        taps = np.maximum(1 - abs(places - centered / 2 - neighbors), 0)
    else:
        distances = np.round(abs(places - centered / 2 - neighbors) * 1024) / 1024
        taps = cubic(distances, -0.5 if centered else -0.75)
        taps *= (not centered) | ((neighbors >= 0) & (neighbors < source))
    matrix = taps @ np.eye(source)[neighbors.clip(0, source - 1)]
    return (matrix / matrix.sum(1, keepdims=True)).astype(np.float32)


for method, alignment in itertools.product(("NearestNeighbor", "Bilinear", "Bicubic"),
                                           (None, "align_corners", "half_pixel_centers")):
    flags = {alignment: True} if alignment else {}
    for size, given, form in (((5, 4), constant, "static"), ((1, 9), runtime, "dynamic")):
        tall, wide = (weights(method, alignment, *pair) for pair in zip(images.shape[1:], size))
        resized = np.einsum("ih,jw,nhwc->nijc", tall, wide, images)
        suite.check(f"Resize{method}", [images, given(size)], resized, [form], **flags)
        source = given(images.shape[1:3]) if method == "NearestNeighbor" else images
        suite.check(f"Resize{method}Grad", [resized, source],
                    np.einsum("ih,jw,nijc->nhwc", tall, wide, resized), [form], **flags)

pixels = np.uint8([0, 255]).reshape(1, 1, 2, 1)
suite.check("ResizeBilinear", [pixels, constant([1, 4])],
            np.float32([0, 127.5, 255, 255]).reshape(1, 1, 4, 1))
suite.check("ResizeNearestNeighbor", [pixels, constant([1, 4])], pixels.repeat(2, 2))

suite.run()
