# RUN: %python %s
"""LSTMs, RNNs and SVDF on floats, with plain or int8 weights, over several calls."""

import numpy as np

from quantized_suite import Quantization, Quantized, QuantizedSuite, round_away

suite = QuantizedSuite("tfl-optimize,tfl-to-linalg")
rng = np.random.default_rng(0)
BATCH, STEPS, FEATURES, CELLS = 2, 3, 5, 4
ACTIVATIONS = {"TANH": np.tanh, "RELU": lambda x: np.maximum(x, 0), "NONE": lambda x: x}


def draw(*shape):
    return rng.uniform(-1, 1, shape).astype(np.float32)


def zeros(*shape):
    return np.zeros(shape, np.float32)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


class Layer:
    """`mode` is float, symmetric or asymmetric."""

    def __init__(self, mode, activation):
        self.mode, self.activate = mode, ACTIVATIONS[activation]
        self.options = {"fused_activation_function": activation,
                        "asymmetric_quantize_inputs": mode == "asymmetric"}

    def weights(self, *shape):
        x = draw(*shape)
        return x if self.mode == "float" else Quantization(np.int8, 1 / 127).of_reals(x)

    def reals(self, w):
        return w.reals if isinstance(w, Quantized) else w

    def times(self, x, w):
        low, high = np.minimum(x.min(1), 0)[:, None], np.maximum(x.max(1), 0)[:, None]
        if self.mode == "symmetric":
            scale = np.where(high > low, np.maximum(-low, high) / 127, 1)
            x = round_away(x / scale) * scale
        elif self.mode == "asymmetric":
            scale = np.where(high > low, (high - low) / 255, 1)
            zero = round_away(-128 - low / scale)
            x = (np.clip(round_away(zero + x / scale), -128, 127) - zero) * scale
        return np.float32(x @ self.reals(w).T)

    def run(self, x, aux=None, time_major=True, reverse=False):
        if not time_major:
            swapped = None if aux is None else aux.swapaxes(0, 1)
            return self.run(x.swapaxes(0, 1), swapped, reverse=reverse).swapaxes(0, 1).copy()
        order = range(len(x))[::-1 if reverse else 1]
        outputs = {t: self.step(x[t], None if aux is None else aux[t]) for t in order}
        return np.float32([outputs[t] for t in range(len(x))])


class Rnn(Layer):
    def __init__(self, mode, activation="TANH", aux=False):
        super().__init__(mode, activation)
        self.operands = [self.weights(CELLS, FEATURES), self.weights(CELLS, CELLS), draw(CELLS)]
        self.aux = [self.weights(CELLS, FEATURES) if aux else None]
        self.states = [zeros(BATCH, CELLS)]
        self.h, = self.states

    def step(self, x, aux=None):
        w, r, bias = self.operands
        extra = 0 if aux is None else self.times(aux, self.aux[0])
        self.h = self.activate(self.times(x, w) + extra + self.times(self.h, r) + bias)
        return self.h


class Lstm(Layer):
    def __init__(self, mode, activation="TANH", *, coupled=False, peepholes=False, projected=False,
                 normalized=False, diagonal=False, aux=False):
        super().__init__(mode, activation)
        outputs = 3 if projected else CELLS

        def each(make, *shape, wanted=True):
            return [make(*shape) if wanted and (g or not coupled) else None for g in range(4)]

        self.w, self.bias = each(self.weights, CELLS, FEATURES), each(draw, CELLS)
        self.r = each(draw, CELLS) if diagonal else each(self.weights, CELLS, outputs)
        self.peep = each(self.weights, CELLS, wanted=peepholes)
        self.peep[2] = None
        self.norm = each(draw, CELLS, wanted=normalized)
        self.aux = each(self.weights, CELLS, FEATURES, wanted=aux)
        self.projection = [self.weights(outputs, CELLS), draw(outputs)] if projected else [None] * 2
        self.operands = [*self.w, *self.r, *self.peep[:2], self.peep[3], *self.bias,
                         *self.projection]
        self.states = [zeros(BATCH, outputs), zeros(BATCH, CELLS)]
        self.h, self.c = self.states
        self.diagonal = diagonal
        self.options.update(cell_clip=0.75, proj_clip=0.5)

    def step(self, x, aux=None):
        def gate(g):
            total = self.times(x, self.w[g]) + (0 if aux is None else self.times(aux, self.aux[g]))
            total += self.h * self.r[g] if self.diagonal else self.times(self.h, self.r[g])
            if self.peep[g] is not None:
                total += self.reals(self.peep[g]) * self.c
            if self.norm[g] is not None:
                total -= total.mean(1, keepdims=True)
                total *= self.norm[g] / np.sqrt(total.var(1, keepdims=True) + 1e-8)
            return total + self.bias[g]

        retain = sigmoid(gate(1))
        admit = 1 - retain if self.w[0] is None else sigmoid(gate(0))
        self.c = np.clip(retain * self.c + admit * self.activate(gate(2)), -0.75, 0.75)
        self.h = sigmoid(gate(3)) * self.activate(self.c)
        if self.projection[0] is not None:
            self.h = np.clip(self.times(self.h, self.projection[0]) + self.projection[1], -0.5, 0.5)
        return self.h


def sequence(time_major):
    return draw(STEPS, BATCH, FEATURES) if time_major else draw(BATCH, STEPS, FEATURES)


def check_one_way(name, layer, time_major=None, **options):
    inputs = layer.operands + layer.states + getattr(layer, "norm", [])
    if time_major is None:
        calls = [(x, layer.step(x)) for x in draw(3, BATCH, FEATURES)]
    else:
        name, options["time_major"] = f"unidirectional_sequence_{name}", time_major
        calls = [(x, layer.run(x, None, time_major)) for x in map(sequence, [time_major] * 2)]
    suite.stateful(name, inputs, calls, **layer.options, **options)


def check_both_ways(name, forward, backward, time_major, merged, aux=None):
    stacked = forward.aux[-1] is not None
    calls = []
    for x in map(sequence, [time_major] * 2):
        extra = aux if stacked else None
        ys = [forward.run(x, extra, time_major),
              backward.run(x if stacked or aux is None else aux, extra, time_major, reverse=True)]
        calls.append((x, np.concatenate(ys, 2) if merged else ys))
    if name == "lstm":
        inputs = forward.operands + backward.operands + forward.states + backward.states
    else:
        inputs = forward.operands + forward.states + backward.operands + backward.states
    suite.stateful(f"bidirectional_sequence_{name}", [*inputs, aux, *forward.aux, *backward.aux],
                   calls, forms=["static"], time_major=time_major, merge_outputs=merged,
                   **forward.options)


def check_svdf(layer, rank, depth):
    filters = CELLS * rank
    inputs = [layer.weights(filters, FEATURES), layer.weights(filters, depth),
              draw(CELLS) if rank > 1 else None, zeros(BATCH, filters * depth)]
    history, calls = zeros(BATCH, filters, depth), []
    for x in draw(4, BATCH, FEATURES):
        history = np.dstack([history[..., 1:], layer.times(x, inputs[0])])
        sums = (history * layer.reals(inputs[1])).reshape(BATCH, CELLS, -1).sum(2)
        calls.append((x, layer.activate(sums + (inputs[2] if rank > 1 else 0))))
    suite.stateful("svdf", inputs, calls, rank=rank, **layer.options)


for mode in ("float", "symmetric", "asymmetric"):
    check_one_way("lstm", Lstm(mode), False)
    check_one_way("lstm", Lstm(mode, coupled=True, peepholes=True, projected=True), True,
                  forms=["static"])
    check_one_way("rnn", Rnn(mode), mode == "float")
    check_svdf(Layer(mode, "RELU"), 2, 3)
check_one_way("lstm", Lstm("float", "RELU", peepholes=True, normalized=True))
check_one_way("lstm", Lstm("symmetric", normalized=True, projected=True), forms=["static"])
check_one_way("lstm", Lstm("float", diagonal=True), False, diagonal_recurrent_tensors=True)
check_one_way("rnn", Rnn("float", "RELU"))
check_svdf(Layer("float", "NONE"), 1, 1)
for name, kind in (("lstm", Lstm), ("rnn", Rnn)):
    check_both_ways(name, kind("float"), kind("float"), False, True)
    check_both_ways(name, kind("symmetric"), kind("symmetric"), True, False, sequence(True))
    check_both_ways(name, kind("float", aux=True), kind("float", aux=True), True, True,
                    sequence(True))

# A state that an op computes is not kept, even if that op could be folded.
ONE = "tensor<1x1xf32>"
suite.function(f"""(%x: {ONE}) -> {ONE} {{
  %w = "tfl.pseudo_const"() <{{value = dense<1.0> : {ONE}}}> : () -> {ONE}
  %b = "tfl.pseudo_const"() <{{value = dense<0.0> : tensor<1xf32>}}> : () -> tensor<1xf32>
  %shape = "tfl.pseudo_const"() <{{value = dense<1> : tensor<2xi32>}}> : () -> tensor<2xi32>
  %zero = "tfl.pseudo_const"() <{{value = dense<0.0> : tensor<f32>}}> : () -> tensor<f32>
  %state = "tfl.fill"(%shape, %zero) : (tensor<2xi32>, tensor<f32>) -> {ONE}
  %y = "tfl.rnn"(%x, %w, %w, %b, %state) : ({ONE}, {ONE}, {ONE}, tensor<1xf32>, {ONE}) -> {ONE}
  return %y : {ONE}
}}""").gives(np.float32([[2]]), np.float32([[2]])).gives(np.float32([[3]]), np.float32([[3]]))

suite.run()
