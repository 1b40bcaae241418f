"""Writes the cases that bench/models times if it is given none.

The weights are random. No outputs are recorded, so the values are checked against the peer's.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

import speed_networks
from measure import Server
from mlir_text import Array, dense
from quantized_suite import Quantization

_WIDE = "tensor<1024x1024xf32>"
_ROW_OPS = f"""
func.func private @spread(%x: tensor<1024xf32>) -> {_WIDE} {{
  %0 = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<1024xf32>) -> {_WIDE}
  return %0 : {_WIDE}
}}"""
_PROGRAMS = {
    "gelu": """
  %half = stablehlo.constant dense<0.5> : T
  %a = stablehlo.constant dense<0.79788456> : T
  %b = stablehlo.constant dense<0.03567741> : T
  %0 = stablehlo.multiply %x, %x : T
  %1 = stablehlo.multiply %0, %b : T
  %2 = stablehlo.add %1, %a : T
  %3 = stablehlo.multiply %2, %x : T
  %4 = stablehlo.tanh %3 : T
  %5 = stablehlo.multiply %x, %half : T
  %6 = stablehlo.multiply %5, %4 : T
  %y = stablehlo.add %5, %6 : T""",
    "softmax": """
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %0 = stablehlo.reduce(%x init: %least) applies stablehlo.maximum across dimensions = [1]
      : (T, tensor<f32>) -> tensor<1024xf32>
  %1 = call @spread(%0) : (tensor<1024xf32>) -> T
  %2 = stablehlo.subtract %x, %1 : T
  %3 = stablehlo.exponential %2 : T
  %4 = stablehlo.reduce(%3 init: %zero) applies stablehlo.add across dimensions = [1]
      : (T, tensor<f32>) -> tensor<1024xf32>
  %5 = call @spread(%4) : (tensor<1024xf32>) -> T
  %y = stablehlo.divide %3, %5 : T""",
    "cumsum": """
  %y = "stablehlo.reduce_window"(%x, %zero) <{window_dimensions = array<i64: 1, 1024>,
      padding = dense<[[0, 0], [1023, 0]]> : tensor<2x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %0 = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %0 : tensor<f32>
  }) : (T, tensor<f32>) -> T""",
    "dense_gradient": """
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (T, T) -> T
  %1 = stablehlo.tanh %0 : T
  %y = stablehlo.dot_general %x, %1, contracting_dims = [0] x [0] : (T, T) -> T""",
}


class _Separable:
    """A network of depthwise and pointwise convolutions in the tfl dialect, in f32 or int8."""

    def __init__(self, quantized: bool) -> None:
        self.quantized = quantized
        self.random = np.random.default_rng(0)
        self.lines: list[str] = []

    def spell(self, shape: Sequence[int], dtype: type = np.int8, scale: float = 1 / 32) -> str:
        element = Quantization(dtype, scale) if self.quantized else "f32"
        return f"tensor<{'x'.join(map(str, shape))}x{element}>"

    def add(self, kind: str, operands: Mapping[str, str], options: str, result: str) -> str:
        name, types = f"%{len(self.lines)}", ", ".join(operands.values())
        op = f'"tfl.{kind}"({", ".join(operands)}) <{{{options}}}>'
        self.lines.append(f"{name} = {op} : ({types}) -> {result}")
        return name

    def constant(self, reals: Array, dtype: type, scale: float) -> dict[str, str]:
        result = self.spell(reals.shape, dtype, scale)
        if not self.quantized:
            return {self.add("pseudo_const", {}, f"value = {dense(reals)}", result): result}
        stored = dense(Quantization(dtype, scale).of_reals(reals).stored)
        options = f"qtype = {result}, value = {stored}"
        return {self.add("pseudo_qconst", {}, options, result): result}

    def convolve(self, x: str, shape: Sequence[int], side: int, stride: int, channels: int) -> str:
        """It is depthwise if the window is wide and the number of channels stays."""
        is_depthwise = side > 1 and channels == shape[3]
        layout = (1, side, side, channels) if is_depthwise else (channels, side, side, shape[3])
        spread = (2 * channels / np.prod(layout)) ** 0.5
        weights = self.random.normal(0, spread, layout).astype(np.float32)
        step = 2.0 ** np.ceil(np.log2(spread / 24))
        bias = self.random.normal(0, 0.1, channels).astype(np.float32)
        operands = {x: self.spell(shape)} | self.constant(weights, np.int8, step)
        operands |= self.constant(bias, np.int32, step / 32)
        options = "depth_multiplier = 1 : i32, " * is_depthwise + (
            "dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, "
            'fused_activation_function = "RELU", padding = "SAME", '
            f"stride_h = {stride} : i32, stride_w = {stride} : i32"
        )
        result = self.spell((1, shape[1] // stride, shape[2] // stride, channels))
        return self.add("depthwise_" * is_depthwise + "conv_2d", operands, options, result)

    def write(self) -> tuple[str, Array]:
        """Returns the module and an input."""
        image = self.random.standard_normal((1, 96, 96, 3), np.float32)
        layers = [(3, 2, 16)]
        for stride, channels in (1, 32), (2, 64), (1, 64), (2, 128), (1, 128), (2, 256), (1, 256):
            layers += [(3, stride, layers[-1][2]), (1, 1, channels)]
        x, shape = "%x", image.shape
        for side, stride, channels in layers:
            x = self.convolve(x, shape, side, stride, channels)
            shape = (1, shape[1] // stride, shape[2] // stride, channels)
        result, body = self.spell(shape), "\n".join(self.lines)
        text = f"func.func @main(%x: {self.spell(image.shape)}) -> {result} {{\n{body}\n"
        if self.quantized:
            image = Quantization(np.int8, 1 / 32).of_reals(image).stored
        return f"{text}return {x} : {result}\n}}", image


def _write_case(source: Path, inputs: Sequence[Array], **tolerances: float) -> None:
    names = [f"input{number}.npy" for number in range(len(inputs))]
    for name, array in zip(names, inputs):
        np.save(source.with_name(name), array)
    call = {"entry": "main", "inputs": names, "outputs": []}
    fields: dict[str, object] = {"input": source.name, "calls": [call], **tolerances}
    source.with_name("case.json").write_text(json.dumps(fields))


def write_sets(folder: Path, server: Server) -> list[Path]:
    """Returns the folder of each set."""

    def place(*parts: str) -> Path:
        path = folder.joinpath(*parts)
        path.parent.mkdir(parents=True)
        return path

    for name, (make, share) in speed_networks.NETWORKS.items():
        source, network = place("onnx", name, "model.onnx"), make()
        source.write_bytes(network.encode())
        _write_case(source, network.arrays, scaled_atol=share)
    for name, quantized in ("separable", False), ("separable_int8", True):
        source = place("tflite", name, "model.tflite")
        text, image = _Separable(quantized).write()
        server.run("mlird", "compile", "-", "-o", source, input=text).check_returncode()
        _write_case(source, [image], atol=2 if quantized else 1e-4)
    matrix = np.random.default_rng(0).standard_normal((1024, 1024), np.float32)
    for name, body in _PROGRAMS.items():
        source = place("stablehlo", name, "input.mlir")
        zero = "%zero = stablehlo.constant dense<0.0> : tensor<f32>"
        text = f"func.func @main(%x: T) -> T {{\n  {zero}{body}\n  return %y : T\n}}"
        source.write_text(text.replace("T", _WIDE) + _ROW_OPS)
        _write_case(source, [matrix], scaled_atol=5e-5)
    return [folder / name for name in ("onnx", "tflite", "stablehlo")]
