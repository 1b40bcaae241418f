# RUN: %python %s
import numpy as np

from onnx_suite import OnnxSuite

suite = OnnxSuite()
rng = np.random.default_rng(0)
STEPS, BATCH, FEATURES, HIDDEN = 4, 3, 2, 5


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def rnn(activation=np.tanh):
    return lambda given, r, bias, p, h: [activation(given + r @ h + bias)]


def gru(linear_before_reset):
    def step(given, r, bias, p, h):
        z, reset, _ = np.split(sigmoid(given + r @ h + bias), 3)
        own = (r @ h + bias)[-HIDDEN:] * reset
        if not linear_before_reset:
            own = (r @ (h * reset) + bias)[-HIDDEN:]
        return [(1 - z) * np.tanh(given[-HIDDEN:] + own) + z * h]

    return step


def lstm(clip=np.inf, coupled=False):
    def step(given, r, bias, p, h, c):
        i, o, f, g = np.split(given + r @ h + bias, 4)
        i, f = (sigmoid((gate + q * c).clip(-clip, clip)) for gate, q in [(i, p[0]), (f, p[2])])
        c = (1 - i if coupled else f) * c + i * np.tanh(g.clip(-clip, clip))
        return [sigmoid((o + p[1] * c).clip(-clip, clip)) * np.tanh(c), c]

    return step


def check(operator, cells, direction="forward", full=False, layout=0, steps=STEPS, **attributes):
    """With `full`, every optional input is given. Each sequence is run on its own."""
    gates, states = {"RNN": (1, 1), "GRU": (3, 1), "LSTM": (4, 2)}[operator]
    width, count = gates * HIDDEN, len(cells)
    x = rng.standard_normal((steps, BATCH, FEATURES))
    w, r = (rng.standard_normal((count, width, n)) for n in (FEATURES, HIDDEN))
    bias, p = (rng.standard_normal((count, n)) * full for n in (2 * width, 3 * HIDDEN))
    initial = rng.standard_normal((states, count, BATCH, HIDDEN)) * full
    lengths = np.int32([steps, 1, steps - 1] if full else [steps] * BATCH)

    y, last = np.zeros((steps, count, BATCH, HIDDEN)), initial.copy()
    for d, cell in enumerate(cells):
        for row, length in enumerate(lengths):
            for t in range(length)[::-1 if d or direction == "reverse" else 1]:
                given = w[d] @ x[t, row] + bias[d, :width]
                peepholes = np.split(p[d], 3)
                last[:, d, row] = cell(given, r[d], bias[d, width:], peepholes, *last[:, d, row])
                y[t, d, row] = last[0, d, row]
    if layout:
        x, y = x.swapaxes(0, 1), y.transpose(2, 0, 1, 3)
        initial, last = initial.swapaxes(1, 2), last.swapaxes(1, 2)
    optional = [bias, lengths, *initial, *[p][:states - 1]] if full else []
    attributes.update(direction=direction, layout=layout, hidden_size=HIDDEN)
    suite.check(operator, [x, w, r, *optional], [y, *last], ["static", "dynamic"], **attributes)


check("RNN", [rnn()])
check("RNN", [rnn()], steps=0)
check("RNN", [rnn()], "reverse", steps=1)
check(
    "RNN",
    [rnn(lambda x: np.maximum(x, x / 4)), rnn(lambda x: 2 * np.tanh(x / 2))],
    "bidirectional",
    full=True,
    activations=['"LeakyRelu"', '"ScaledTanh"'],
    activation_alpha=[0.25, 2.0],
    activation_beta=[0.5],
)
check("GRU", [gru(False)], "reverse", full=True, layout=1)
check("GRU", [gru(True)], full=True, linear_before_reset=1)
check("LSTM", [lstm()], layout=1)
check("LSTM", [lstm()] * 2, "bidirectional", full=True)
check("LSTM", [lstm(0.5, coupled=True)], full=True, clip=0.5, input_forget=1)

suite.run()
