# RUN: %python %s
import struct

import numpy as np

from quantized_suite import Quantization, Quantized, QuantizedSuite
from suppression_reference import choose, random_boxes
from tflite_suite import constant

suite = QuantizedSuite()
rng = np.random.default_rng(0)


def padded(x, count):
    x = np.asarray(x)
    return np.concatenate([x, np.zeros((count - len(x), *x.shape[1:]), x.dtype)])


for count, quota, least, sigma in [(40, 6, 0.1, None), (5, 8, 0.3, None), (40, 30, 0.4, 0.5),
                                   (9, 3, 2, 0)]:
    boxes, scores = random_boxes(rng, count), rng.random(count, np.float32)
    chosen, values = choose(boxes, scores, quota, least, lambda s, overlap: np.where(
        overlap >= 0.3, -np.inf, s * np.exp(-0.5 / sigma * overlap**2) if sigma else s))
    inputs = [boxes, scores, constant(quota), np.float32(0.3), np.float32(least)]
    outputs = [padded(chosen, quota), np.int32(len(chosen))]
    if sigma is None:
        suite.check("non_max_suppression_v4", inputs, outputs)
    else:
        outputs.insert(1, padded(values, quota))
        suite.check("non_max_suppression_v5", [*inputs, np.float32(sigma)], outputs)


def flexbuffer(**options):
    """A map whose offsets and values have four bytes."""
    names, data, starts = sorted(options), b"", []
    for name in names:
        starts.append(len(data))
        data += name.encode() + b"\0"
    data += bytes(-len(data) % 4) + struct.pack("<I", len(names))
    keys = len(data)
    for start in starts:
        data += struct.pack("<I", len(data) - start)
    data += struct.pack("<III", len(data) - keys, 4, len(names))
    values, types = len(data), {int: 6, float: 14, bool: 106}
    for name in names:
        data += struct.pack("<f" if isinstance(options[name], float) else "<i", options[name])
    data += bytes(types[type(options[name])] for name in names)
    data += bytes([len(data) - values, 38, 1])
    return f'#tfl<const_bytes : "0x{data.hex()}">'


def check_post_process(regular, quota, per_box, background, least, quantized=False):
    count, classes, per_class = 50, 3, 4
    inputs = [rng.normal(0, 2, (1, count, 4 + background)),
              rng.random((1, count, classes + background)), rng.uniform(0.2, 0.6, (count, 4))]
    inputs = list(map(np.float32, inputs))
    if quantized:
        types = [Quantization(np.uint8, *q) for q in [(0.05, 120), (1 / 16, 0), (0.004, 0)]]
        inputs = [q.of_reals(x) for q, x in zip(types, inputs)]
    codes, scores, anchors = (x.reals if isinstance(x, Quantized) else x for x in inputs)
    centers = codes[0, :, :2] / [10, 9] * anchors[:, 2:] + anchors[:, :2]
    halves = np.exp(codes[0, :, 2:4] / [5, 4]) * anchors[:, 2:] / 2
    boxes, scores = np.hstack([centers - halves, centers + halves]), scores[0, :, background:]

    def suppress(own, most):
        return choose(boxes, own, most, least - 1e-6, lambda s, o: np.where(o > 0.4, -np.inf, s))[0]

    if regular:
        rows = [(i, c) for c in range(classes) for i in suppress(scores[:, c], per_class)]
        rows = sorted(rows, key=lambda row: -scores[row])[:quota]
        found = len(rows)
    else:
        chosen = suppress(scores.max(1), quota)
        rows = [(i, c) for i in chosen for c in np.argsort(-scores[i], kind="stable")[:per_box]]
        found = len(chosen)
    i, c = np.array(rows, int).reshape(-1, 2).T
    outputs = [np.float32(padded(x, quota * per_box))[None] for x in (boxes[i], c, scores[i, c])]
    options = flexbuffer(
        max_detections=quota, max_classes_per_detection=per_box, detections_per_class=per_class,
        use_regular_nms=regular, nms_score_threshold=least, nms_iou_threshold=0.4,
        num_classes=classes, y_scale=10.0, x_scale=9.0, h_scale=5.0, w_scale=4)
    suite.quantized("custom", inputs, [*outputs, np.float32([found])], forms=["static", "dynamic"],
                    custom_code="TFLite_Detection_PostProcess", custom_option=options)


check_post_process(False, 5, 1, 1, 0.5, quantized=True)
check_post_process(False, 30, 2, 0, 0.75)
check_post_process(False, 3, 1, 0, 1.5)
check_post_process(True, 10, 1, 1, 0.25, quantized=True)
check_post_process(True, 15, 1, 0, 0.5)

suite.run()
