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

suite.run()
