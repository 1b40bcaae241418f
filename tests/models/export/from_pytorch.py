"""Exports PyTorch models as ONNX, with the outputs of onnxruntime."""

import io
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime import quantization
from torch import nn
from torch.nn import functional

import cases
from cases import integers, normal


class Model(nn.Module):
    """Calls `function(self, *inputs)`, with the layers as attributes."""

    def __init__(self, function, **layers):
        super().__init__()
        self.function = function
        for name, layer in layers.items():
            self.add_module(name, layer)

    def forward(self, *inputs):
        return self.function(self, *inputs)


def prepare(module):
    # Fresh norms are the identity, which would hide a scale that is ignored.
    for layer in module.modules():
        if "Norm" in type(layer).__name__:
            for tensor in layer.state_dict().values():
                if tensor.is_floating_point():
                    tensor.uniform_(0.5, 1.5)
    return module.eval()


def traced(module, sample, axes=()):
    """Uses the TorchScript exporter. `axes` names the dynamic axes of each input."""
    names = [f"input{n}" for n in range(len(sample))]
    file = io.BytesIO()
    torch.onnx.export(
        prepare(module), tuple(map(torch.from_numpy, sample)), file, dynamo=False,
        opset_version=17, input_names=names, dynamic_axes=dict(zip(names, axes)),
    )
    return onnx.load_from_string(file.getvalue())


def captured(module, sample, shapes=None):
    """Uses the exporter that is built on torch.export."""
    inputs = tuple(map(torch.from_numpy, sample))
    return torch.onnx.export(
        prepare(module), inputs, dynamo=True, dynamic_shapes=shapes, verbose=False
    ).model_proto


def drop_stack_traces(graph):
    for node in graph.node:
        node.ClearField("doc_string")
        node.ClearField("metadata_props")
        for attribute in node.attribute:
            if attribute.HasField("g"):
                drop_stack_traces(attribute.g)


def export(model, *samples, **tolerance):
    drop_stack_traces(model.graph)
    content = model.SerializeToString()
    # The optimizer would swap in kernels that round otherwise than the file's operators.
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(content, options)
    names = [value.name for value in session.get_inputs()]
    return dict(
        front_end="onnx",
        producer=f"torch {torch.__version__}, onnxruntime {onnxruntime.__version__}",
        file="model.onnx",
        content=content,
        calls=[("main", s, session.run(None, dict(zip(names, s, strict=True)))) for s in samples],
        **tolerance,
    )


def block(inputs, outputs, activation, size=3, **options):
    convolution = nn.Conv2d(inputs, outputs, size, padding=size // 2, **options)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), activation)


def resnet():
    """A residual convnet with a dynamic batch size."""
    module = Model(
        lambda m, x: m.head(functional.relu(m.body(y := m.stem(x)) + m.shortcut(y))),
        stem=nn.Sequential(block(3, 6, nn.ReLU()), nn.MaxPool2d(3, 2, 1)),
        body=nn.Sequential(block(6, 8, nn.ReLU(), stride=2), block(8, 8, nn.Identity())),
        shortcut=nn.Conv2d(6, 8, 1, 2),
        head=nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 5)),
    )
    samples = [(normal(n, 3, 12, 12),) for n in (2, 1)]
    return export(traced(module, samples[0], [{0: "batch"}]), *samples)


def inverted_bottleneck():
    """A MobileNet block: depthwise convolution, hard swish, and squeeze and excitation."""
    module = Model(
        lambda m, x: x + m.project((y := m.expand(x)) * m.gate(y)),
        expand=nn.Sequential(
            block(4, 12, nn.Hardswish(), 1), block(12, 12, nn.ReLU6(), 5, groups=12)
        ),
        gate=nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(12, 12, 1), nn.Hardsigmoid()),
        project=block(12, 4, nn.Identity(), 1),
    )
    sample = (normal(1, 4, 9, 7),)
    return export(captured(module, sample), sample)


def unet():
    """A U-Net with group norms, a transposed convolution, resizing and dynamic image sizes."""

    def forward(m, x):
        skip = m.down(x)
        low = m.middle(functional.avg_pool2d(skip, 2))
        resized = functional.interpolate(low, scale_factor=2, mode="bilinear")
        return m.out(torch.cat([skip, m.up(low), resized], 1))

    module = Model(
        forward,
        down=nn.Sequential(nn.Conv2d(1, 4, 3, padding=1), nn.GroupNorm(2, 4), nn.SiLU()),
        middle=nn.Sequential(nn.Conv2d(4, 6, 3, padding=2, dilation=2), nn.PReLU(6)),
        up=nn.ConvTranspose2d(6, 4, 2, 2),
        out=nn.Conv2d(14, 2, 3, padding=1, padding_mode="reflect"),
    )
    samples = (normal(1, 1, 8, 8),), (normal(1, 1, 6, 14),)
    return export(traced(module, samples[0], [{2: "height", 3: "width"}]), *samples)


def text_encoder():
    """PyTorch's transformer encoder layer, with embeddings and a padding mask."""
    module = Model(
        lambda m, tokens, padding: m.encoder(m.embed(tokens), src_key_padding_mask=padding),
        embed=nn.Embedding(30, 12),
        encoder=nn.TransformerEncoderLayer(12, 3, 20, activation="gelu", batch_first=True),
    )
    sample = integers(30, 2, 6, dtype=np.int64), np.arange(6) >= np.array([[6], [4]])
    return export(captured(module, sample), sample)


def cached_decoder():
    """A decoder's step with RMS norm, rotary positions and a key-value cache of dynamic length."""

    def rotate(x, position):
        angles = position * 0.1 ** torch.arange(2.0)
        a, b = x.chunk(2, -1)
        return torch.cat([a * angles.cos() - b * angles.sin(),
                          a * angles.sin() + b * angles.cos()], -1)

    def forward(m, x, position, keys, values):
        q, k, v = m.project(m.norm(x)).view(1, 1, 6, 4).transpose(1, 2).chunk(3, 1)
        keys, values = torch.cat([keys, rotate(k, position)], 2), torch.cat([values, v], 2)
        mixed = functional.scaled_dot_product_attention(rotate(q, position), keys, values)
        gate, up = m.up(x + mixed.transpose(1, 2).flatten(2)).chunk(2, -1)
        return m.down(functional.silu(gate) * up), keys, values

    module = Model(
        forward,
        norm=nn.RMSNorm(8), project=nn.Linear(8, 24), up=nn.Linear(8, 24), down=nn.Linear(12, 8),
    )
    samples = [
        (normal(1, 1, 8), np.array([n], np.float32), normal(1, 2, n, 4), normal(1, 2, n, 4))
        for n in (3, 10)
    ]
    past = {2: torch.export.Dim("past")}
    return export(captured(module, samples[0], ((None, None, past, past),)), *samples)


def lstm_tagger():
    """Two bidirectional LSTM layers over a sequence of dynamic length."""
    module = Model(
        lambda m, tokens: m.head(m.lstm(m.embed(tokens))[0]).log_softmax(-1),
        embed=nn.Embedding(20, 5), lstm=nn.LSTM(5, 6, 2, bidirectional=True), head=nn.Linear(12, 4),
    )
    samples = [(integers(20, n, 1, dtype=np.int64),) for n in (7, 2)]
    return export(traced(module, samples[0], [{0: "length"}]), *samples)


def streaming_gru():
    """A 1-D convolution and a GRU that takes and returns its state."""
    module = Model(
        lambda m, audio, state: m.gru(m.features(audio).permute(2, 0, 1), state),
        features=nn.Sequential(nn.Conv1d(1, 6, 8, 4), nn.InstanceNorm1d(6, affine=True), nn.ELU()),
        gru=nn.GRU(6, 7),
    )
    sample = normal(2, 1, 40), normal(1, 2, 7)
    return export(traced(module, sample), sample)


class AdaptiveDepth(nn.Module):
    def __init__(self):
        super().__init__()
        self.even, self.odd = nn.Linear(6, 6), nn.Linear(6, 6)

    def forward(self, x, steps):
        for _ in range(int(steps)):
            if bool(x.sum() > 0):
                x = torch.tanh(self.even(x)) - 0.5
            else:
                x = torch.sigmoid(self.odd(x)) + x / 2
        return x


def scripted_loop():
    """A Loop with a trip count from the caller, around an If that depends on the data."""
    samples = [(normal(2, 6), np.array(n, np.int64)) for n in (5, 2, 0)]
    return export(traced(torch.jit.script(AdaptiveDepth()), samples[0]), *samples)


def detection_head():
    """Scores anchors, keeps the best, and returns as many as pass a threshold."""

    def forward(m, features, threshold):
        anchors = m.head(features).flatten(2)[0].T
        scores, best = anchors[:, 0].sigmoid().topk(8)
        kept = scores > threshold
        return anchors[best, 1:].exp()[kept], scores[kept], best[kept]

    module = Model(forward, head=nn.Conv2d(3, 5, 3))
    samples = [(normal(1, 3, 7, 7), np.array(limit, np.float32)) for limit in (0.6, 0, 1)]
    return export(traced(module, samples[0]), *samples)


def quantized(quantize, model, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        quantize(model, path, **options)
        return onnx.load(path)


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, *shape):
        self.batches = iter([{"input0": normal(*shape)} for _ in range(16)])

    def get_next(self):
        return next(self.batches, None)


def int8_convnet():
    """A convnet that onnxruntime quantized per channel, with QuantizeLinear around each layer."""
    module = nn.Sequential(
        block(2, 6, nn.ReLU()), nn.MaxPool2d(2), block(6, 4, nn.ReLU()), nn.Flatten(),
        nn.Linear(64, 10),
    )
    sample = (normal(2, 2, 8, 8),)
    model = quantized(
        quantization.quantize_static, traced(module, sample),
        calibration_data_reader=Calibration(2, 2, 8, 8), per_channel=True,
    )
    # A sum in another order may round to the next step of the output.
    [last] = (node for node in model.graph.node if model.graph.output[0].name in node.output)
    [scale] = (tensor for tensor in model.graph.initializer if tensor.name == last.input[1])
    return export(model, sample, atol=1.5 * onnx.numpy_helper.to_array(scale).item())


def dynamically_quantized_mlp():
    """An MLP with 8-bit weights, whose activations are quantized at run time."""
    module = nn.Sequential(nn.Linear(12, 24), nn.LayerNorm(24), nn.GELU(), nn.Linear(24, 6))
    sample = (normal(1, 3, 12),)
    # Seven bits keep onnxruntime's AVX2 kernel from saturating.
    model = quantized(quantization.quantize_dynamic, traced(module, sample), reduce_range=True)
    return export(model, sample)


if __name__ == "__main__":
    cases.run([
        resnet, inverted_bottleneck, unet, text_encoder, cached_decoder, lstm_tagger,
        streaming_gru, scripted_loop, detection_head, int8_convnet, dynamically_quantized_mlp,
    ], torch.manual_seed)
