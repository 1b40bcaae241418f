# RUN: %python %s
import numpy as np

from tf_suite import TFSuite, runtime

suite = TFSuite()
x = np.float32(np.random.default_rng(0).normal(size=(70, 2)))
frames = np.stack([x[start:start + 24].T for start in range(0, 47, 10)], 1)
spectrum = np.float32(abs(np.fft.rfft(frames * np.hanning(25)[:-1], 32)))
options = dict(forms=["static", "dynamic"], window_size=24, stride=10)
suite.check("AudioSpectrogram", [x], spectrum, **options)
suite.check("AudioSpectrogram", [x[:23]], spectrum[:, :0], magnitude_squared=True, **options)

# The bins are 250 Hz apart. The one just above the lower limit is left out.
mels = np.log1p(np.arange(17) * 250 / 700)
edges = np.linspace(*np.log1p(np.float64([200, 3000]) / 700), 7)
triangles = np.stack([np.interp(mels, edges[i:i + 3], [0, 1, 0]) for i in range(5)], 1)
cosines = np.sqrt(2 / 5) * np.cos(np.outer(np.arange(5) + 0.5, np.arange(3)) * np.pi / 5)
expected = np.float32(np.log(spectrum[..., 2:] @ triangles[2:]) @ cosines)
suite.check("Mfcc", [spectrum**2, runtime(8000)], expected, ["static", "dynamic"],
            lower_frequency_limit=200.0, upper_frequency_limit=3000.0, filterbank_channel_count=5,
            dct_coefficient_count=3)
suite.run()
