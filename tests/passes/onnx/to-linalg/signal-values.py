# RUN: %python %s
import numpy as np

from onnx_suite import OnnxSuite, constant, runtime

suite = OnnxSuite()
rng = np.random.default_rng(0)
STATIC, DYNAMIC = ["static"], ["dynamic"]


def noise(*shape):
    return np.float32(rng.uniform(-1, 1, shape))


def join(x):
    return np.float64(x) @ np.array([1, 1j])[:x.shape[-1]]


def parts(z):
    return np.float32(np.stack([z.real, z.imag] if np.iscomplexobj(z) else [z], -1))


# Short static lengths are products. The others halve their rows, directly or around a chirp.
for length in 1, 6, 601, 1024:
    x = noise(2, length, 2)
    suite.check("DFT", [x], parts(np.fft.fft(join(x))), STATIC)
x = noise(5, 3, 2)
suite.check("DFT", [x, constant(7), constant(0)], parts(np.fft.ifft(join(x), 7, 0)), STATIC,
            inverse=1)
for length in 3, 4, 9:
    suite.check("DFT", [x, constant(length)], parts(np.fft.irfft(join(x), length)), STATIC,
                opset=17, inverse=1, onesided=1)
real = noise(2, 9, 3, 1)
suite.check("DFT", [real], parts(np.fft.rfft(real[..., 0], axis=1)), opset=17, onesided=1)

inputs = [runtime(x, np.float32), runtime(0), runtime(0)]
forward = suite.node("DFT", inputs, [x])
back = suite.node("DFT", inputs, [x], inverse=1, onesided=1)
for length in 1, 2, 3, 8, 13, 100:
    for axis in 0, 1:
        forward.gives([x, length, axis], parts(np.fft.fft(join(x), length, axis)))
        back.gives([x, length, axis - 3], parts(np.fft.irfft(join(x), length, axis)))
forward.aborts([x, 0, 0], "must be positive").aborts([x, 4, 2], "cannot transform axis")

sound, window = noise(2, 30, 1), noise(8)
frames = np.stack([sound[:, start:start + 8, 0] for start in range(0, 23, 3)], 1)
suite.check("STFT", [sound, constant(3), window], parts(np.fft.rfft(frames * window)))
suite.check("STFT", [sound[..., 0], constant(3), None, constant(8)], parts(np.fft.fft(frames)),
            DYNAMIC, onesided=0)
inputs = [runtime(sound, np.float32), runtime(3), None, runtime(8)]
stft = suite.node("STFT", inputs, [frames[..., None]])
stft.aborts([sound, 0, 8], "cannot cut").aborts([sound, 3, 31], "cannot cut")

corners = 65 * 700 * (11 ** (np.arange(5) / 5) - 1) // 15000
mel = np.float32([np.interp(range(33), corners[i:i + 3], [0, 1, 0]) for i in range(3)]).T
suite.check("MelWeightMatrix", [3, 64, 15000, np.float32(0), np.float32(7000)], mel)
suite.run()
