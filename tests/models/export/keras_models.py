"""Keras architectures for the TensorFlow and TFLite exports."""

import keras
import numpy as np
from keras import layers

from cases import normal


def set_seed(seed):
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)


def build(shape, function, batch=1, dtype="float32"):
    x = keras.Input(shape, batch_size=batch, dtype=dtype)
    model = keras.Model(x, function(x))
    # Fresh biases are 0 and fresh norms the identity, which would hide one that is ignored.
    for weight in model.weights:
        if len(weight.shape) == 1:
            weight.assign(weight + np.clip(normal(*weight.shape, scale=0.2), -0.5, 0.5))
    return model


def mobilenet(x):
    x = layers.ReLU(6)(layers.BatchNormalization()(layers.Conv2D(8, 3, 2, "same")(x)))
    y = layers.DepthwiseConv2D(3, padding="same", activation="relu6")(x)
    x = layers.MaxPooling2D()(x + layers.Conv2D(8, 1)(y))
    return layers.Dense(6)(layers.GlobalAveragePooling2D()(x))


def unet(x):
    skip = layers.Conv2D(4, 3, padding="same", activation="elu")(x)
    low = layers.SeparableConv2D(6, 3, padding="same")(layers.AveragePooling2D(2)(skip))
    up = layers.Conv2DTranspose(4, 3, 2, "same")(layers.LeakyReLU()(low))
    resized = layers.UpSampling2D(interpolation="bilinear")(low)
    return layers.Conv2D(2, 1, activation="softmax")(layers.Concatenate()([skip, up, resized]))


def transformer(tokens):
    x = layers.Embedding(20, 8)(tokens)
    x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 4)(x, x, use_causal_mask=True))
    return x + layers.Dense(8)(layers.Dense(12, activation="gelu")(x))
