"""Converts models with the TFLite converter, and takes their outputs from its interpreter."""

import tempfile

import keras
import numpy as np
import tensorflow as tf
from keras import layers

import cases
import keras_models
from cases import integers, normal
from keras_models import build


def convert(model, **settings):
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(model, keras.Model):
            specs = [tf.TensorSpec(model.input.shape, model.input.dtype)]
            model.export(folder, verbose=False, input_signature=specs)
        else:
            tf.saved_model.save(model, folder, model.serve)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder, ["serving_default"])
        for name, value in settings.items():
            owner = converter.target_spec if name.startswith("supported_") else converter
            setattr(owner, name, value)
        return converter.convert()


def quantize(model, dtype, operators=tf.lite.OpsSet.TFLITE_BUILTINS_INT8):
    return convert(
        model,
        optimizations=[tf.lite.Optimize.DEFAULT],
        representative_dataset=lambda: ([normal(*model.input.shape)] for _ in range(16)),
        supported_ops=[operators],
        inference_input_type=dtype,
        inference_output_type=dtype,
    )


def export(content, *samples, **tolerance):
    """A float sample for a quantized input is quantized first."""
    # TFLite's own kernels, and not XNNPACK's.
    resolver = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = tf.lite.Interpreter(model_content=content, experimental_op_resolver_type=resolver)
    calls = []
    for sample in samples:
        [detail] = interpreter.get_input_details()
        scale, zero = detail["quantization"]
        if scale:
            limits = np.iinfo(detail["dtype"])
            sample = np.round(sample / scale + zero).clip(limits.min, limits.max)
            sample = sample.astype(detail["dtype"])
        interpreter.resize_tensor_input(detail["index"], sample.shape, strict=True)
        interpreter.allocate_tensors()
        interpreter.set_tensor(detail["index"], sample)
        interpreter.invoke()
        outputs = [interpreter.get_tensor(y["index"]) for y in interpreter.get_output_details()]
        calls.append(("serving_default", [sample], outputs))
    return dict(
        front_end="tflite",
        producer=f"tensorflow {tf.__version__}, keras {keras.__version__}",
        file="model.tflite",
        content=content,
        calls=calls,
        **tolerance,
    )


# The kernels round fixed-point products in more than one way.
ONE_STEP = dict(rtol=0, atol=1)


def mobilenet():
    """A float convnet with a depthwise convolution and a dynamic batch size."""
    model = build((12, 12, 3), keras_models.mobilenet, batch=None)
    return export(convert(model), normal(1, 12, 12, 3), normal(3, 12, 12, 3))


def mobilenet_int8():
    """The convnet in int8, with weights quantized per channel."""
    model = build((12, 12, 3), keras_models.mobilenet)
    return export(quantize(model, tf.int8), *normal(2, 1, 12, 12, 3), **ONE_STEP)


def unet_float16():
    """A U-Net whose weights are stored as f16."""
    content = convert(
        build((8, 6, 2), keras_models.unet),
        optimizations=[tf.lite.Optimize.DEFAULT],
        supported_types=[tf.float16],
    )
    return export(content, normal(1, 8, 6, 2))


def transformer():
    """A transformer layer with a causal mask."""
    model = build((6,), keras_models.transformer, batch=2, dtype="int32")
    return export(convert(model), integers(20, 2, 6))


def spot_keywords(x):
    x = layers.Conv1D(8, 3, 2, activation="relu")(x)
    x = layers.AveragePooling1D(2)(layers.Conv1D(8, 3, padding="same", activation="tanh")(x))
    return layers.Dense(5, activation="softmax")(layers.Flatten()(x))


def keyword_spotter_uint8():
    """1-D convolutions and a softmax in int8, with uint8 at both ends."""
    model = build((17, 4), spot_keywords)
    return export(quantize(model, tf.uint8), *normal(2, 1, 17, 4), **ONE_STEP)


def autoencoder_int16():
    """Dense layers with int16 activations and int8 weights."""
    model = build((12,), lambda x: layers.Dense(12)(layers.Dense(6, activation="relu")(x)))
    operators = tf.lite.OpsSet.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8
    return export(quantize(model, tf.int16, operators), *normal(2, 1, 12), **ONE_STEP)


def dynamic_range_mlp():
    """Float activations with int8 weights, which the converter makes of large layers only."""
    model = build((40,), lambda x: layers.Dense(4)(layers.Dense(32, activation="relu")(x)), batch=2)
    return export(convert(model, optimizations=[tf.lite.Optimize.DEFAULT]), normal(2, 40))


def bidirectional_lstm():
    """A Keras LSTM in both directions, which becomes two `while` loops."""
    model = build((5, 4), layers.Bidirectional(layers.LSTM(5, return_sequences=True)))
    return export(convert(model), normal(1, 5, 4))


def super_resolution():
    """A convnet that enlarges an image of dynamic size with depth_to_space."""
    model = tf.Module()
    first, second, slope = normal(3, 3, 1, 6, scale=0.3), normal(3, 3, 6, 4, scale=0.2), normal(6)

    @tf.function(input_signature=[tf.TensorSpec([1, None, None, 1])])
    def serve(image):
        padded = tf.pad(image, [[0, 0], [1, 1], [1, 1], [0, 0]], "REFLECT")
        x = tf.nn.conv2d(padded, first, 1, "VALID")
        x = tf.nn.relu(x) - slope * tf.nn.relu(-x)
        return tf.nn.depth_to_space(tf.nn.conv2d(x, second, 1, "SAME"), 2)

    model.serve = serve
    return export(convert(model), normal(1, 5, 7, 1), normal(1, 8, 3, 1))


def routed_experts():
    """An `if` that chooses between two networks, followed by a top-k."""
    model = tf.Module()
    shallow, up, down = normal(6, 9), normal(6, 7), normal(7, 9)

    @tf.function(input_signature=[tf.TensorSpec([1, 6])])
    def serve(x):
        y = tf.cond(tf.reduce_sum(x) > 0, lambda: x @ shallow, lambda: tf.tanh(x @ up) @ down)
        return tuple(tf.math.top_k(tf.nn.log_softmax(y), 3))

    model.serve = serve
    x = normal(1, 6)
    return export(convert(model), x, -x)


if __name__ == "__main__":
    cases.run([
        mobilenet, mobilenet_int8, unet_float16, transformer, keyword_spotter_uint8,
        autoencoder_int16, dynamic_range_mlp, bidirectional_lstm, super_resolution, routed_experts,
    ], keras_models.set_seed)
