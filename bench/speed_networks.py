"""Common networks as ONNX models, with random weights."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from mlir_text import Array
from onnx_writer import AttributeValue, DataType, Tensor, graph, model, node, tensor, value

_TYPES = {
    "float32": DataType.FLOAT, "float16": DataType.FLOAT16, "int8": DataType.INT8,
    "uint8": DataType.UINT8, "int32": DataType.INT32, "int64": DataType.INT64,
}
_WIDTH, _HEADS, _VOCABULARY = 384, 6, 8192
# The real size of a quantized activation's step.
_STEP = 1 / 8


class Network:
    """If it is `quantized`, each convolution's operands are dequantized integers."""

    def __init__(self, dtype: Any = np.float32, quantized: bool = False) -> None:
        self.dtype, self.quantized = np.dtype(dtype), quantized
        self.random = np.random.default_rng(0)
        self.arrays: list[Array] = []
        self._nodes: list[bytes] = []
        self._inputs: list[bytes] = []
        self._outputs: list[bytes] = []
        self._constants: list[Tensor] = []

    def draw(self, *shape: int, spread: float = 1) -> Array:
        return np.asarray(self.random.standard_normal(shape, np.float32) * spread, self.dtype)

    def input(self, array: Array) -> str:
        name = f"input{len(self.arrays)}"
        self.arrays.append(array)
        self._inputs.append(value(name, _TYPES[array.dtype.name], array.shape))
        return name

    def output(self, name: str) -> "Network":
        self._outputs.append(value(name, _TYPES[self.dtype.name]))
        return self

    def constant(self, values: Any, dtype: Any = None) -> str:
        name, array = f"constant{len(self._constants)}", np.asarray(values, dtype or self.dtype)
        self._constants.append(tensor(name, _TYPES[array.dtype.name], array.shape, array.tobytes()))
        return name

    def op(self, kind: str, *inputs: str, **attributes: AttributeValue) -> str:
        name = f"{kind}_{len(self._nodes)}"
        encoded = node(kind, inputs, [name], name=name, domain="", overload="", **attributes)
        self._nodes.append(encoded)
        return name

    def encode(self) -> bytes:
        return model(graph(self._nodes, self._inputs, self._outputs, self._constants), ir_version=9)

    def round(self, x: str, zero: int = 128) -> str:
        """Gives an activation the values of a u8, if the network is quantized."""
        if not self.quantized:
            return x
        grid = self.constant(_STEP), self.constant(zero, np.uint8)
        return self.op("DequantizeLinear", self.op("QuantizeLinear", x, *grid), *grid)

    def stored(self, reals: Array, dtype: Any, step: float) -> str:
        if not self.quantized:
            return self.constant(reals)
        steps = self.constant(np.rint(reals / step), dtype)
        return self.op("DequantizeLinear", steps, self.constant(step), self.constant(0, dtype))

    def convolve(
        self, x: str, channels: Sequence[int], side: int, stride: int = 1, groups: int = 1
    ) -> str:
        before, after = channels
        terms = before // groups * side * side
        weights = self.draw(after, before // groups, side, side, spread=terms**-0.5)
        # With larger weights, onnxruntime's sums of pairs saturate on some CPUs.
        step = float(np.float32(np.abs(weights).max() / 63))
        bias = self.stored(self.draw(after, spread=0.1), np.int32, step * _STEP)
        return self.op(
            "Conv", x, self.stored(weights, np.int8, step), bias,
            strides=[stride] * 2, pads=[side // 2] * 4, group=groups,
        )

    def dense(self, x: str, before: int, after: int) -> str:
        product = self.op("MatMul", x, self.constant(self.draw(before, after, spread=before**-0.5)))
        return self.op("Add", product, self.constant(self.draw(after, spread=0.1)))

    def classify(self, x: str, channels: int) -> "Network":
        pooled = self.op("Flatten", self.op("GlobalAveragePool", x))
        return self.output(self.dense(pooled, channels, 1000))

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(shape, np.int64))


def resnet18(dtype: Any = np.float32, quantized: bool = False) -> Network:
    net = Network(dtype, quantized)

    def relu(x: str) -> str:
        return net.round(net.op("Relu", x), zero=0)

    x = relu(net.convolve(net.round(net.input(net.draw(1, 3, 224, 224))), (3, 64), 7, 2))
    x = net.round(net.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4), zero=0)
    before = 64
    for after in 64, 64, 128, 128, 256, 256, 512, 512:
        stride = after // before
        y = relu(net.convolve(x, (before, after), 3, stride))
        y = net.round(net.convolve(y, (after, after), 3))
        if stride > 1:
            x = net.round(net.convolve(x, (before, after), 1, stride))
        x, before = relu(net.op("Add", x, y)), after
    return net.classify(x, before)


def mobilenet_v2() -> Network:
    net = Network()

    def relu6(x: str) -> str:
        return net.op("Clip", x, net.constant(0), net.constant(6))

    x, before = relu6(net.convolve(net.input(net.draw(1, 3, 224, 224)), (3, 32), 3, 2)), 32
    stages = (16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)
    for after, blocks, stride in stages:
        for _ in range(blocks):
            wide = before if after == 16 else 6 * before
            y = x if wide == before else relu6(net.convolve(x, (before, wide), 1))
            y = relu6(net.convolve(y, (wide, wide), 3, stride, groups=wide))
            y = net.convolve(y, (wide, after), 1)
            x = net.op("Add", x, y) if before == after else y
            before, stride = after, 1
    return net.classify(relu6(net.convolve(x, (before, 1280), 1)), 1280)


def _transform(net: Network, x: str, cached: int) -> str:
    """One layer. The keys and values of `cached` earlier tokens are inputs."""
    depth = _WIDTH // _HEADS

    def project(has_cache: bool) -> str:
        heads = net.reshape(net.dense(x, _WIDTH, _WIDTH), 1, -1, _HEADS, depth)
        heads = net.op("Transpose", heads, perm=[0, 2, 1, 3])
        if has_cache:
            heads = net.op("Concat", net.input(net.draw(1, _HEADS, cached, depth)), heads, axis=2)
            net.output(heads)
        return heads

    def add_and_norm(a: str, b: str) -> str:
        scale, bias = (net.constant(net.draw(_WIDTH, spread=0.1) + mean) for mean in (1, 0))
        return net.op("LayerNormalization", net.op("Add", a, b), scale, bias)

    queries, keys, values = project(False), project(cached > 0), project(cached > 0)
    scores = net.op("MatMul", queries, net.op("Transpose", keys, perm=[0, 1, 3, 2]))
    shares = net.op("Softmax", net.op("Mul", scores, net.constant(depth**-0.5)))
    mixed = net.op("Transpose", net.op("MatMul", shares, values), perm=[0, 2, 1, 3])
    x = add_and_norm(x, net.dense(net.reshape(mixed, 1, -1, _WIDTH), _WIDTH, _WIDTH))
    y = net.dense(x, _WIDTH, 4 * _WIDTH)
    gate = net.op("Add", net.op("Erf", net.op("Div", y, net.constant(2**0.5))), net.constant(1))
    y = net.op("Mul", net.op("Mul", y, gate), net.constant(0.5))
    return add_and_norm(x, net.dense(y, 4 * _WIDTH, _WIDTH))


def transformer(tokens: int, cached: int) -> Network:
    """With a cache it is a decoder, whose last weights are those of its embedding."""
    net = Network()
    table = net.constant(net.draw(_VOCABULARY, _WIDTH))
    x = net.op("Gather", table, net.input(net.random.integers(0, _VOCABULARY, (1, tokens))))
    for _ in range(6):
        x = _transform(net, x, cached)
    return net.output(net.op("MatMul", x, net.op("Transpose", table)) if cached else x)


# Each with the share of its largest output by which a value may be off.
NETWORKS: dict[str, tuple[Callable[[], Network], float]] = {
    "resnet18": (resnet18, 2e-5),
    "resnet18_f16": (partial(resnet18, np.float16), 1e-2),
    "resnet18_qdq": (partial(resnet18, quantized=True), 2e-2),
    "mobilenet_v2": (mobilenet_v2, 2e-5),
    "encoder": (partial(transformer, 128, 0), 2e-5),
    "decoder_step": (partial(transformer, 1, 128), 2e-5),
}
