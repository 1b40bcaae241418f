"""Converts small programs with TensorFlow, and records what TFLite's kernels give for them.

Usage: convert_quantized.py FOLDER, with a Python that has TensorFlow 2.19.
"""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

# mypy would take a plain import for the script bench/tensorflow.
tf: Any = importlib.import_module("tensorflow")
schema: Any = importlib.import_module("tensorflow.lite.python.schema_py_generated")
flatbuffer_utils: Any = importlib.import_module("tensorflow.lite.tools.flatbuffer_utils")

CALLS = 8
IMAGE = (1, 16, 16, 8)
KERNELS = {
    "builtin": tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    "xnnpack": tf.lite.experimental.OpResolverType.AUTO,
}
Program = Callable[..., Any]


def weights(*shape: int, seed: int = 0) -> Any:
    deviation = float(2 / np.prod(shape[:-1])) ** 0.5 if len(shape) > 1 else 0.3
    return np.random.default_rng([seed, *shape]).normal(0, deviation, shape).astype(np.float32)


def conv(x: Any, size: int, channels: int, stride: int = 1, seed: int = 0) -> Any:
    kernel = weights(size, size, x.shape[-1], channels, seed=seed)
    return tf.nn.conv2d(x, kernel, stride, "SAME") + weights(channels, seed=seed)


def depthwise(x: Any, size: int, seed: int = 0) -> Any:
    kernel = weights(size, size, x.shape[-1], 1, seed=seed) * x.shape[-1] ** 0.5
    return tf.nn.depthwise_conv2d(x, kernel, [1] * 4, "SAME") + weights(x.shape[-1], seed=seed)


def dense(x: Any, units: int, seed: int = 0) -> Any:
    return x @ weights(x.shape[-1], units, seed=seed) + weights(units, seed=seed)


def hard_swish(x: Any) -> Any:
    return x * tf.nn.relu6(x + 3) * (1 / 6)


def mobilenet(x: Any, activation: Program) -> Any:
    x = tf.nn.relu6(conv(x, 3, 16, 2))
    for seed in range(1, 5):
        wide = activation(depthwise(tf.nn.relu6(conv(x, 1, 128, seed=seed)), 3, seed))
        gate = tf.sigmoid(conv(tf.reduce_mean(wide, [1, 2], keepdims=True), 1, 128, seed=seed))
        x += conv(wide * gate, 1, 16, seed=seed)
    return dense(tf.reduce_mean(x, [1, 2]), 100)


def attention(x: Any, activation: Program) -> Any:
    x = tf.reshape(x, [32, 64])
    for seed in (0, 10):
        q, k, v = (
            tf.transpose(tf.reshape(dense(x, 64, seed + i), [32, 4, 16]), [1, 0, 2])
            for i in range(3)
        )
        mixed = tf.nn.softmax(tf.matmul(q, k, transpose_b=True) * 0.03) @ v
        x += dense(tf.reshape(tf.transpose(mixed, [1, 0, 2]), [32, 64]), 64, seed + 3)
        x -= tf.reduce_mean(x, -1, keepdims=True)
        x *= tf.math.rsqrt(tf.reduce_mean(x * x, -1, keepdims=True) + 1e-3)
        x += dense(activation(dense(x, 128, seed)), 64, seed)
    return x


# These have weights, so they are also converted with dynamic range.
WEIGHTED: dict[str, Program] = {
    "mobilenet_relu6": lambda x: mobilenet(x, tf.nn.relu6),
    "mobilenet_hard_swish": lambda x: mobilenet(x, hard_swish),
    "attention_relu": lambda x: attention(x, tf.nn.relu),
    "attention_gelu": lambda x: attention(x, tf.nn.gelu),
    "conv_2d": lambda x: conv(x, 3, 16, 2),
    "depthwise_conv_2d": lambda x: depthwise(tf.reshape(x, [1, 4, 4, 128]), 3),
    "transpose_conv": lambda x: tf.nn.conv2d_transpose(
        x, weights(3, 3, 16, 8), [1, 32, 32, 16], 2
    ),
    "fully_connected": lambda x: dense(tf.reshape(x, [32, 64]), 64),
    "batch_matmul_constant": lambda x: tf.reshape(x, [2, 16, 64]) @ weights(2, 64, 32),
}
UNWEIGHTED: dict[str, Program] = {
    "abs": lambda x: tf.abs(x),
    "add": lambda x, y: x + y,
    "arg_max": lambda x: tf.argmax(x, -1),
    "average_pool_2d": lambda x: tf.nn.avg_pool2d(x, 2, 1, "SAME"),
    "batch_matmul": lambda x, y: tf.matmul(x, y, transpose_b=True),
    "concatenation": lambda x, y: tf.concat([x, y], 1),
    "exp": lambda x: tf.exp(x),
    "gelu": lambda x: tf.nn.gelu(x),
    "hard_swish": lambda x: hard_swish(x),
    "l2_normalization": lambda x: tf.math.l2_normalize(x, -1),
    "leaky_relu": lambda x: tf.nn.leaky_relu(x),
    "less": lambda x, y: x < y,
    "log": lambda x: tf.math.log(x + 5),
    "log_softmax": lambda x: tf.nn.log_softmax(x),
    "logistic": lambda x: tf.sigmoid(x),
    "max_pool_2d": lambda x: tf.nn.max_pool2d(x, 3, 2, "SAME"),
    "maximum": lambda x, y: tf.maximum(x, y),
    "mean": lambda x: tf.reduce_mean(x, 2),
    "mean_spatial": lambda x: tf.reduce_mean(
        tf.reshape(x, [1, 2, 8, 128]), [1, 2], keepdims=True
    ),
    "mul": lambda x, y: x * y,
    "pad": lambda x: tf.pad(x, [[0, 0], [1, 2], [2, 1], [0, 0]]),
    "reduce_prod": lambda x: tf.reduce_prod(tf.reshape(x, [-1, 2]), 1),
    "relu": lambda x: tf.nn.relu(x),
    "resize_bilinear": lambda x: tf.image.resize(x, [24, 23]),
    "rsqrt": lambda x: tf.math.rsqrt(x + 5),
    "softmax": lambda x: tf.nn.softmax(x),
    "squared_difference": lambda x, y: tf.math.squared_difference(x, y),
    "sub": lambda x, y: x - y,
    "sum": lambda x: tf.reduce_sum(x, 2),
    "tanh": lambda x: tf.tanh(x),
}


def draw() -> list[list[Any]]:
    rng = np.random.default_rng(0)
    return [
        [rng.uniform(low, high, IMAGE).astype(np.float32) for low, high in ((-4, 3), (-1, 2.3))]
        for _ in range(CALLS)
    ]


def to_unsigned(flatbuffer: bytes) -> bytes:
    """The converter no longer writes uint8 kernels, so this moves each int8 up by 128."""
    model = flatbuffer_utils.convert_bytearray_to_object(flatbuffer)
    for tensor in model.subgraphs[0].tensors:
        if tensor.type == schema.TensorType.INT8:
            tensor.type = schema.TensorType.UINT8
            tensor.quantization.zeroPoint = tensor.quantization.zeroPoint + 128
            buffer = model.buffers[tensor.buffer]
            if buffer.data is not None:
                buffer.data = buffer.data ^ 128
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def convert(program: Program, mode: str) -> bytes:
    arity = program.__code__.co_argcount
    function = tf.function(program, autograph=False)
    concrete = function.get_concrete_function(*[tf.TensorSpec(IMAGE)] * arity)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([concrete])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if mode != "dynamic":
        converter.representative_dataset = lambda: [call[:arity] for call in draw()]
        io = tf.int16 if mode == "int16" else tf.int8
        converter.inference_input_type = converter.inference_output_type = io
    if mode == "int16":
        ops = tf.lite.OpsSet.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8
        converter.target_spec.supported_ops = [ops]
    converter._experimental_disable_per_channel = mode == "uint8"
    flatbuffer = bytes(converter.convert())
    return to_unsigned(flatbuffer) if mode == "uint8" else flatbuffer


def as_input(real: Any, detail: dict[str, Any]) -> Any:
    scale, zero = detail["quantization"]
    if not scale:
        return real.astype(detail["dtype"])
    limits = np.iinfo(detail["dtype"])
    return np.clip(np.round(real / scale) + zero, limits.min, limits.max).astype(limits.dtype)


def record(flatbuffer: bytes) -> dict[str, Any]:
    """Each array has the calls along its first axis."""
    arrays = {}
    for name, kernels in KERNELS.items():
        interpreter = tf.lite.Interpreter(
            model_content=flatbuffer, experimental_op_resolver_type=kernels
        )
        interpreter.allocate_tensors()
        details, results = interpreter.get_input_details(), []
        for i, detail in enumerate(details):
            arrays[f"input{i}"] = np.stack([as_input(call[i], detail) for call in draw()])
        for call in range(CALLS):
            for i, detail in enumerate(details):
                interpreter.set_tensor(detail["index"], arrays[f"input{i}"][call])
            interpreter.invoke()
            results.append(interpreter.get_tensor(interpreter.get_output_details()[0]["index"]))
        arrays[name] = np.stack(results)
    return arrays


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for mode in ("int8", "dynamic", "int16", "uint8"):
        for name, program in (WEIGHTED | ({} if mode == "dynamic" else UNWEIGHTED)).items():
            try:
                flatbuffer = convert(program, mode)
                np.savez(folder / f"{name}.{mode}.npz", **record(flatbuffer))
            except (RuntimeError, ValueError) as error:
                print(f"TFLite cannot run {name} in {mode}: {str(error).splitlines()[0]}")
                continue
            (folder / f"{name}.{mode}.tflite").write_bytes(flatbuffer)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
