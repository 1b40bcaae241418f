"""Saves the SavedModel in two_handles/. It needs TensorFlow."""

import re
from importlib import import_module
from pathlib import Path

tf = import_module("tensorflow")

model = tf.Module()
model.a = tf.Variable(1.0)
model.b = tf.Variable(2.0)


def read(flag: object) -> object:
    handle = tf.cond(flag, lambda: model.a.handle, lambda: model.b.handle)
    return tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32)


folder = Path(__file__).with_name("two_handles")
signatures = {"read": tf.function(read, input_signature=[tf.TensorSpec([], tf.bool)])}
tf.saved_model.save(model, folder, signatures, tf.saved_model.SaveOptions(save_debug_info=True))

# The debug info has absolute paths, which mean nothing on another machine.
path = folder / "debug" / "saved_model_debug_info.pb"
messages = import_module("tensorflow.core.framework.graph_debug_info_pb2")
info = messages.GraphDebugInfo.FromString(path.read_bytes())
info.files[:] = [re.sub(r".*/(?=examples/|site-packages/)", "", name) for name in info.files]
path.write_bytes(info.SerializeToString())
