# RUN: %python %s
"""Batch normalisation."""

import numpy as np

from stablehlo_suite import StablehloSuite

random = np.random.default_rng(0)
suite = StablehloSuite()
EPSILON = 0.125

for shape, feature in [((2, 3, 4), 1), ((5, 3), 1), ((3, 2, 2), 0)]:
    axes = tuple(axis for axis in range(len(shape)) if axis != feature)
    x, dy = random.normal(size=(2, *shape))
    scale, offset = random.normal(size=(2, 3))
    mean, variance = x.mean(axes), x.var(axes)

    def normalize(x):
        return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + EPSILON)

    def forward(x):
        return normalize(x) * np.expand_dims(scale, axes) + np.expand_dims(offset, axes)

    def check(operator, inputs, outputs):
        inputs, outputs = [*map(np.float32, inputs)], [*map(np.float32, outputs)]
        suite.check(operator, inputs, outputs, epsilon=EPSILON, feature_index=feature)

    check("batch_norm_inference", [x, scale, offset, mean, variance], [forward(x)])
    check("batch_norm_training", [x, scale, offset], [forward(x), mean, variance])

    # Central differences, so that the lowering's formula is not repeated here.
    nudges = 1e-5 * np.eye(x.size).reshape(-1, *shape)
    dx = np.reshape([((forward(x + h) - forward(x - h)) * dy).sum() / 2e-5 for h in nudges], shape)
    gradients = [dx, (dy * normalize(x)).sum(axes), dy.sum(axes)]
    check("batch_norm_grad", [x, scale, mean, variance, dy], gradients)

suite.run()
