# RUN: %python %s
"""NegativeLogLikelihoodLoss and SoftmaxCrossEntropyLoss, against numpy."""

import itertools

import numpy as np

from onnx_suite import OnnxSuite, runtime

suite = OnnxSuite()
scores = np.random.default_rng(0).normal(size=(2, 3, 4)).astype(np.float32)
logs = scores - np.log(np.exp(scores).sum(1, keepdims=True))
labels = np.int32([[0, 2, 1, 1], [2, 0, 0, 1]])
picked = np.take_along_axis(logs, labels[:, None], 1)[:, 0]

for reduction, weights, ignored in itertools.product(
        ("none", "sum", "mean"), (None, np.float32([0.5, 2, 3])), ({}, {"ignore_index": -100})):
    counts = (labels != 1) | (not ignored)
    factors = np.float32(counts) * (1 if weights is None else weights[labels])
    loss = -picked * factors
    loss = {"none": loss, "sum": loss.sum(), "mean": loss.sum() / factors.sum()}[reduction]
    rest = [np.where(counts, labels, -100), weights]
    suite.check("NegativeLogLikelihoodLoss", [logs, *rest], loss, ["static"], reduction=reduction,
                **ignored)
    suite.check("SoftmaxCrossEntropyLoss", [scores, *rest], [loss, logs], ["dynamic"],
                reduction=reduction, **ignored)

certain = np.float16([[-np.inf, 0], [0, -2]])
suite.check("NegativeLogLikelihoodLoss", [certain, np.int64([0, 1])], np.float16(2), ignore_index=0)
function = suite.node("NegativeLogLikelihoodLoss", [runtime(certain, np.float16), runtime([0, 0])],
                      [np.float16(0)])
for label in (-1, 2):
    function.aborts([certain, np.int64([0, label])], "is out of range for size")

suite.run()
