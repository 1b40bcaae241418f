# RUN: %python %s
"""LSTMs and SVDF on int8, over several calls, against the kernels' arithmetic in numpy."""

import numpy as np

from quantized_suite import Quantization, Quantized, QuantizedSuite, rescale, round_away

suite = QuantizedSuite("tfl-optimize,tfl-to-linalg")
rng = np.random.default_rng(0)
BATCH, STEPS, FEATURES, CELLS = 3, 6, 7, 10
INPUT = Quantization(np.int8, 0.02, -9)


def times(x, y, bits=15):
    return (x * y + (1 << bits - 1)) >> bits


def divide(x, bits):
    return round_away(x / 2.0**bits).astype(np.int64)


def saturate(x, bits=16):
    return np.clip(x, -(1 << bits - 1), (1 << bits - 1) - 1).astype(np.int64)


def reciprocal(x, whole):
    """2 / (1 + exp(-|x|)), with 13 bits of fraction."""
    quarter, x = 1 << 13 - whole, -np.abs(x)
    near = x % quarter - quarter
    t = (near << whole) + 4096
    square = times(t, t)
    series = t + divide(times(divide(times(square, square), 2) + times(square, t), 10923)
                        + square, 1)
    power = saturate(28918 + times(series, 28918))
    for bit, factor in enumerate([25520, 19875, 12055, 4435, 600, 11, 0, 0, 0][:whole + 2]):
        power = np.where((near - x) & quarter << bit, times(power, factor), power)
    half = (power + 32768) // 2
    guess = 23130 + times(half, -15420)
    for _ in range(3):
        guess += 4 * times(guess, 8192 - times(half, guess))
    return guess


def sigmoid(x):
    upper = saturate(2 * reciprocal(x, 3))
    return np.select([x > 0, x < 0], [upper, 32767 - upper], 16384)


def tanh(x, whole):
    return np.sign(x) * saturate(4 * (reciprocal(x, whole + 1) - 8192))


def inverse_root(x):
    exponent = -11
    while not 1 << 27 <= x < 1 << 29:
        x, exponent = (x // 4, exponent - 1) if x >= 1 << 29 else (x * 4, exponent + 1)
    guess = 1 << 28
    for _ in range(5):
        cube = 64 * times(times(guess, guess, 31), guess, 31)
        guess = 8 * (times(guess, 3 << 27, 31) - times((x // 2 + 1) // 2, cube, 31))
    return times(guess, 1518500250, 31) << max(exponent, 0), max(-exponent, 0)


def normalize(row, weights, bias):
    mean = int(row.sum() * 1024 / CELLS)
    variance = (int((row * row).sum()) * (2**20 // CELLS) - mean * mean) >> 20
    significand, shift = inverse_root(variance)
    unit = divide(times(1024 * row - mean, significand, 31), shift)
    total = divide(unit * weights.steps + bias.steps, 10)
    return saturate(rescale(total, weights.type.scale * 4096))


def weights(*shape, dtype=np.int8, scale=0.006):
    return Quantization(dtype, scale * rng.uniform(0.5, 1)).random(rng, *shape)


def biases(count):
    return Quantized(rng.integers(-9000, 9000, count, np.int32), Quantization(np.int32, 1e-4))


def product(x, w, bias, scale):
    sums = x.steps @ w.steps.T + (0 if bias is None else bias.steps)
    return rescale(sums, w.type.scale * x.type.scale / scale)


def check_lstm(time_major, bits, coupled=False, peepholes=False, projected=False, normalized=False):
    """`time_major` is None for the op that takes one step."""
    def each(make, wanted=True):
        return [make() if wanted and (g or not coupled) else None for g in range(4)]

    hidden, outputs = Quantization(np.int8, 0.007, 3), 6 if projected else CELLS
    result = Quantization(np.int8, 0.011, -5) if projected else hidden
    w, r = each(lambda: weights(CELLS, FEATURES)), each(lambda: weights(CELLS, outputs))
    peep = each(lambda: weights(CELLS, dtype=np.int16, scale=3e-5), peepholes)
    peep[2] = None
    norm = each(lambda: weights(CELLS, dtype=np.int16, scale=6e-5), normalized)
    bias = each(lambda: biases(CELLS))
    projection = [weights(outputs, CELLS), biases(outputs)] if projected else [None, None]
    h = result.of_steps(np.zeros((BATCH, outputs)))
    c = Quantization(np.int16, 2.0**-bits).of_steps(np.zeros((BATCH, CELLS)))
    inputs = [*w, *r, *peep[:2], peep[3], *bias, *projection, h, c, *norm]
    scale = np.float32(7e-4 if normalized else 2**-12)

    def gate(g, x):
        total = saturate(product(x, w[g], None if normalized else bias[g], scale))
        total = saturate(total + product(h, r[g], None, scale))
        if peep[g]:
            factor = peep[g].type.scale * c.type.scale / scale
            spread = np.pad(np.tile(peep[g].steps[:outputs], BATCH), (0, BATCH * (CELLS - outputs)))
            total = saturate(total + rescale(spread.reshape(BATCH, CELLS) * c.steps, factor))
        return np.stack([normalize(row, norm[g], bias[g]) for row in total]) if norm[g] else total

    def step(x):
        nonlocal h, c
        retain = sigmoid(gate(1, x))
        admit = 32767 - retain if coupled else sigmoid(gate(0, x))
        total = divide(retain * c.steps, 15) + divide(admit * tanh(gate(2, x), 3), 30 - bits)
        c = c.type.of_steps(np.clip(total, -min(2 << bits, 32767), 2 << bits))
        gated = sigmoid(gate(3, x)) * tanh(c.steps, 15 - bits)
        h = hidden.of_steps(rescale(gated, np.float32(2**-30) / hidden.scale))
        if projected:
            h = result.of_steps(product(h, *projection, result.scale))
            h = h.holding(np.clip(h.stored, -90, 90))
        return h.stored

    calls = []
    for _ in range(3):
        x = INPUT.random(rng, 1 if time_major is None else STEPS, BATCH, FEATURES)
        y = np.stack([step(x.holding(row)) for row in x.stored])
        arrange = {None: lambda a: a[0], True: np.copy, False: lambda a: a.swapaxes(0, 1).copy()}
        calls.append((x.holding(arrange[time_major](x.stored)), h.holding(arrange[time_major](y))))
    options = {f"input_to_{name}_intermediate": f"tensor<0x{Quantization(np.int16, scale)}>"
               for name in ("input", "forget", "cell", "output")}
    if time_major is not None:
        options["time_major"] = time_major
    suite.stateful("lstm" if time_major is None else "unidirectional_sequence_lstm", inputs, calls,
                   forms=["dynamic" if time_major else "static"], fused_activation_function="TANH",
                   cell_clip=2.0, proj_clip=1.0,
                   effective_hidden_scale_intermediate=f"tensor<0x{hidden}>", **options)


def check_svdf(state, time_scale, rank, depth):
    filters, result = CELLS * rank, Quantization(np.int8, 0.05, -20)
    features, bias = weights(filters, FEATURES), biases(CELLS)
    over_time = weights(filters, depth, dtype=state.dtype, scale=time_scale)
    history, calls = np.zeros((BATCH, filters, depth), np.int64), []
    inputs = [features, over_time, bias, state.of_steps(history.reshape(BATCH, -1))]
    for _ in range(5):
        x = INPUT.random(rng, BATCH, FEATURES)
        latest = state.of_steps(product(x, features, None, state.scale))
        history = np.dstack([history[..., 1:], latest.steps])
        sums = (history * over_time.steps).reshape(BATCH, CELLS, -1).sum(2) + bias.steps
        factor = state.scale * over_time.type.scale / result.scale
        calls.append((x, result.of_steps(rescale(sums, factor))))
    suite.stateful("svdf", inputs, calls, rank=rank, fused_activation_function="RELU")


check_lstm(False, 11)
check_lstm(True, 15, coupled=True, peepholes=True)
check_lstm(False, 9, projected=True)
check_lstm(None, 12, peepholes=True, projected=True, normalized=True)
check_lstm(False, 10, coupled=True, normalized=True)
check_svdf(Quantization(np.int16, 1e-3), 3e-5, 2, 3)
check_svdf(Quantization(np.int8, 0.09, 4), 0.006, 1, 4)

suite.run()
