# RUN: %python %s
import numpy as np

from tf_suite import TFSuite, constant, runtime

suite = TFSuite()
x = np.arange(1, 25, dtype=np.float32).reshape(2, 3, 4)
nine, unknown = runtime(9, np.float32), constant(-1)
offsets = np.arange(4) - np.arange(3)[:, None]
for low, high, align in (0, 0, "RIGHT_LEFT"), (-1, 2, "RIGHT_LEFT"), (-2, 3, "LEFT_RIGHT"):
    rows = []
    for k in range(high, low - 1, -1):
        diagonal = np.diagonal(x, k, 1, 2)
        margins = (3 - diagonal.shape[1], 0)
        is_right = align.split("_")[k < 0] == "RIGHT"
        rows.append(np.pad(diagonal, [(0, 0), margins[::1 if is_right else -1]], constant_values=9))
    band = np.stack(rows, 1) if low < high else rows[0]
    inside, k = (offsets >= low) & (offsets <= high), constant([low, high])
    options = dict(forms=["static", "dynamic"], align=align)
    suite.check("MatrixDiagPartV3", [x, k, nine], band, **options)
    suite.check("MatrixSetDiagV3", [-x, band, k], np.where(inside, x, -x), **options)
    suite.check("MatrixDiagV3", [band, k, runtime(3), constant(4), nine], np.where(inside, x, 9),
                **options)

v = x[0, 0]
suite.check("MatrixDiagV2", [v, constant(-1), unknown, unknown, np.float32(0)], np.diag(v, -1))
suite.check("Diag", [x[0, :2]], np.diag(x[0, :2].ravel()).reshape(2, 4, 2, 4))
suite.check("DiagPart", [x[0, :, :3].copy()], np.diag(x[0]))
suite.run()
