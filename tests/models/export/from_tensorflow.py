"""Exports SavedModels as TensorFlow's MLIR, with the outputs of the reloaded SavedModel."""

import tempfile

import keras
import numpy as np
import tensorflow as tf
from keras import layers

import cases
import keras_models
from cases import integers, normal
from keras_models import build


def takes(*shapes, dtype=tf.float32):
    """Makes a tf.function. An argument is a shape or a whole TensorSpec."""
    specs = [s if isinstance(s, tf.TensorSpec) else tf.TensorSpec(s, dtype) for s in shapes]
    return tf.function(input_signature=specs)


def export(model, *calls):
    """Each call is a function's name and its inputs. They are made in order on one instance."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(model, keras.Model):
            specs = [tf.TensorSpec(model.input.shape, model.input.dtype)]
            model.export(folder, verbose=False, input_signature=specs)
        else:
            tf.saved_model.save(model, folder)
        names = ",".join(sorted({name for name, *_ in calls}))
        text = tf.mlir.experimental.convert_saved_model(folder, names)
        loaded = tf.saved_model.load(folder)
        made = [(name, xs, tf.nest.flatten(getattr(loaded, name)(*xs))) for name, *xs in calls]
    return dict(
        front_end="tf",
        producer=f"tensorflow {tf.__version__}, keras {keras.__version__}",
        file="model.mlir",
        content=text.encode(),
        calls=made,
    )


def mobilenet():
    """A Keras convnet with batch norm, a depthwise convolution and a dynamic batch size."""
    model = build((12, 12, 3), keras_models.mobilenet, batch=None)
    return export(model, ("serve", normal(2, 12, 12, 3)), ("serve", normal(1, 12, 12, 3)))


def unet():
    """A Keras U-Net with separable and transposed convolutions, and resizing."""
    return export(build((8, 6, 2), keras_models.unet), ("serve", normal(1, 8, 6, 2)))


def transformer():
    """A Keras transformer layer with a causal mask."""
    model = build((6,), keras_models.transformer, batch=2, dtype="int32")
    return export(model, ("serve", integers(20, 2, 6)))


def lstm():
    """A Keras LSTM over a sequence of dynamic length: a loop over tensor lists."""
    model = build((None, 4), layers.LSTM(6, return_sequences=True), batch=2)
    return export(model, ("serve", normal(2, 5, 4)), ("serve", normal(2, 1, 4)))


def trained_classifier():
    """An MLP that trains itself with Adam, so each call changes the next one's answer."""
    model = tf.Module()
    model.weights = [tf.Variable(normal(*s, scale=0.4)) for s in ((5, 8), (8,), (8, 3))]
    model.moments = [[tf.Variable(tf.zeros_like(w)) for _ in range(2)] for w in model.weights]
    model.step = tf.Variable(0.0)

    def predict(x):
        hidden, bias, head = model.weights
        return tf.tanh(x @ hidden + bias) @ head

    def train(x, labels):
        with tf.GradientTape() as tape:
            losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, predict(x))
            loss = tf.reduce_mean(losses)
        step = model.step.assign_add(1)
        gradients = tape.gradient(loss, model.weights)
        for weight, (m, v), gradient in zip(model.weights, model.moments, gradients):
            tf.raw_ops.ResourceApplyAdam(
                var=weight.handle, m=m.handle, v=v.handle, beta1_power=0.9**step,
                beta2_power=0.999**step, lr=0.05, beta1=0.9, beta2=0.999, epsilon=1e-7,
                grad=gradient,
            )
        return loss

    model.predict = takes([None, 5])(predict)
    model.train = takes([6, 5], tf.TensorSpec([6], tf.int32))(train)
    x, labels = normal(6, 5), integers(3, 6)
    return export(model, ("predict", x), *[("train", x, labels)] * 3, ("predict", x[:2]))


def streaming_convolution():
    """A causal convolution that keeps its last frames in a variable, and can be reset."""
    model = tf.Module()
    model.kernel = tf.Variable(normal(4, 3, 8, scale=0.3))
    model.history = tf.Variable(tf.zeros([1, 3, 3]))

    def feed(frames):
        window = tf.concat([model.history, frames], 1)
        model.history.assign(window[:, -3:])
        value, gate = tf.split(tf.nn.conv1d(window, model.kernel, 1, "VALID"), 2, -1)
        return value * tf.sigmoid(gate)

    def reset():
        old = model.history.read_value()
        model.history.assign(tf.zeros_like(old))
        return old

    model.feed, model.reset = takes([1, None, 3])(feed), takes()(reset)
    feeds = [("feed", normal(1, n, 3)) for n in (5, 1, 2)]
    return export(model, *feeds[:2], ("reset",), feeds[2])


def recommender():
    """Embedding tables with a top-k query, and sparse updates that later queries see."""
    model = tf.Module()
    model.users, model.items = tf.Variable(normal(10, 6)), tf.Variable(normal(25, 6))

    def recommend(users):
        scores = tf.matmul(tf.gather(model.users, users), model.items, transpose_b=True)
        return tuple(tf.math.top_k(scores, 4))

    def like(users, items):
        model.users.scatter_add(tf.IndexedSlices(tf.gather(model.items, items) / 2, users))
        return tf.norm(model.users, axis=1)

    model.recommend = takes([None], dtype=tf.int32)(recommend)
    model.like = takes([None], [None], dtype=tf.int32)(like)
    query = "recommend", np.int32([2, 7, 9])
    return export(model, query, ("like", np.int32([2, 7, 2]), integers(25, 3)), query)


def early_exit():
    """Python's `while` and `if` through AutoGraph, with a counter that one branch updates."""
    model = tf.Module()
    model.layer, model.exits = tf.Variable(normal(6, 6, scale=0.6)), tf.Variable(0)

    def classify(x, confidence):
        depth = tf.constant(0)
        while depth < 6 and tf.reduce_max(tf.nn.softmax(x)) < confidence:
            x += tf.nn.softplus(tf.linalg.matvec(model.layer, x))
            depth += 1
        if depth < 6:
            model.exits.assign_add(1)
        else:
            x = tf.math.l2_normalize(x)
        return x, depth, model.exits.read_value()

    model.classify = takes([6], [])(classify)
    return export(model, *(("classify", normal(6), np.float32(c)) for c in (0.8, 2, 0)))


def running_statistics():
    """Batch norm in training mode updates the moving averages that inference then reads."""
    model = tf.Module()
    model.kernel = tf.Variable(normal(3, 3, 2, 4, scale=0.3))
    model.scale, model.offset = tf.Variable(normal(4)), tf.Variable(normal(4))
    model.mean, model.variance = tf.Variable(tf.zeros(4)), tf.Variable(tf.ones(4))

    def normalize(x, is_training):
        return tf.compat.v1.nn.fused_batch_norm(
            tf.nn.conv2d(x, model.kernel, 1, "VALID"), model.scale, model.offset, model.mean,
            model.variance, is_training=is_training, exponential_avg_factor=0.3,
        )

    def observe(x):
        y, mean, variance = normalize(x, True)
        model.mean.assign(mean)
        model.variance.assign(variance)
        return y

    model.observe = takes([2, 5, 5, 2])(observe)
    model.infer = takes([2, 5, 5, 2])(lambda x: normalize(x, False)[0])
    return export(model, *((name, normal(2, 5, 5, 2)) for name in ("observe", "observe", "infer")))


if __name__ == "__main__":
    cases.run([
        mobilenet, unet, transformer, lstm, trained_classifier, streaming_convolution,
        recommender, early_exit, running_statistics,
    ], keras_models.set_seed)
