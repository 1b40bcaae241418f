"""Saves the model in two_handles/. It needs TensorFlow, and is run from the project's folder."""

import tensorflow as tf


class TwoHandles(tf.Module):
    def __init__(self):
        self.a = tf.Variable(1.0)
        self.b = tf.Variable(2.0)

    @tf.function(input_signature=[tf.TensorSpec([], tf.bool)])
    def read(self, flag):
        handle = tf.cond(flag, lambda: self.a.handle, lambda: self.b.handle)
        return tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32)


model = TwoHandles()
options = tf.saved_model.SaveOptions(save_debug_info=True)
tf.saved_model.save(model, "/tmp/w/saved/two_handles", {"read": model.read}, options)
