# RUN: %python %s
import numpy as np

from suppression_reference import choose, random_boxes
from tf_suite import TFSuite, runtime

suite = TFSuite()
rng = np.random.default_rng(0)
boxes, scores = random_boxes(rng, 40), np.float32(rng.integers(1, 16, 40) / 16)
limit, least = np.float32(0.2), np.float32(0.25)


def drop(scores, overlap):
    return np.where(overlap > limit, -np.inf, scores)


suite.check("NonMaxSuppressionV2", [boxes, scores, runtime(2**31 - 1), limit],
            choose(boxes, scores, 40, -np.inf, drop)[0])
suite.check("NonMaxSuppressionV3", [boxes, scores, np.int32(4), limit, least],
            choose(boxes, scores, 4, least, drop)[0])
suite.check("NonMaxSuppressionV3", [boxes[:0], scores[:0], np.int32(4), limit, least], np.int32([]))
chosen = choose(boxes, scores, 40, least, drop)[0]
suite.check("NonMaxSuppressionV4", [boxes, scores, np.int32(40), limit, least],
            [np.pad(chosen, (0, 40 - len(chosen))), np.int32(len(chosen))],
            pad_to_max_output_size=True)
# Soft suppression takes no notice of the limit.
chosen, values = choose(boxes, scores, 30, least, lambda s, overlap: s * np.exp(-overlap**2))
suite.check("NonMaxSuppressionV5", [boxes, scores, np.int32(30), limit, least, np.float32(0.5)],
            [chosen, values, np.int32(len(chosen))], pad_to_max_output_size=False)

# Box 1 overlaps box 0, which wins in class 0 and loses in class 1. The second image has no box.
corners = np.float32([[0, 0, 1, 0.5], [0, 0.1, 1, 0.6], [0.5, 0.8, 1.5, 1]])
by_class = np.float32([[0.9, 0.3], [0.8, 0.7], [0.4, 0.1]])
limits = [np.float32(0.5), np.float32(0.2)]
for groups, per_class, count, size in (1, 2, 3, 5), (2, 1, 2, 2):
    is_chosen = np.float32([np.arange(size) < count, np.zeros(size)])
    chosen = corners[[0, 1, 2, 0, 0]].clip(0, 1), [0.9, 0.7, 0.4, 0, 0], [0, 1, 0, 0, 0]
    expected = [np.float32(np.einsum("ij,j...->ij...", is_chosen, x[:size])) for x in chosen]
    suite.check(
        "CombinedNonMaxSuppression",
        [np.tile(corners[:, None], (2, 1, groups, 1)), np.stack([by_class, by_class / 9]),
         np.int32(per_class), np.int32(5), *limits],
        [*expected, np.int32([count, 0])], pad_per_class=groups == 2)
suite.check("NonMaxSuppression", [corners, by_class[:, 1].copy(), np.int32(3)], np.int32([1, 2]))
suite.run()
