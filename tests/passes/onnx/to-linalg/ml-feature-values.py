# RUN: %python %s
import numpy as np

from ml_suite import MLSuite
from onnx_suite import Input

suite = MLSuite()
f32, nan = np.float32, float("nan")
x = f32([[-3, 1, 2], [0, 0, 0], [-2, -1, -4]])

for dtype in np.float32, np.float64, np.int64:
    suite.check_ml("Scaler", [dtype(x)], (x - f32([1, 2, 3])) * f32([0.5, 2, 4]),
                   offset=[1.0, 2.0, 3.0], scale=[0.5, 2.0, 4.0])
suite.check_ml("Scaler", [x[None]], (x[None] - 1) * 2, offset=[1.0], scale=[2.0])
for norm, sizes in ("MAX", [2, 1, -1]), ("L1", [6, 1, 7]), ("L2", [14**0.5, 1, 21**0.5]):
    suite.check_ml("Normalizer", [x], x / f32(sizes)[:, None], norm=norm)
suite.check_ml("Normalizer", [np.int32([1, 3])], f32([0.25, 0.75]), norm="L1")
suite.check_ml("Binarizer", [x], f32(x > 1), threshold=1.0)
suite.check_ml("Imputer", [x], np.where(x == 0, f32([7, 8, 9]), x),
               imputed_value_floats=[7.0, 8.0, 9.0], replaced_value_float=0.0)
suite.check_ml("Imputer", [np.int64([[-1, 2]])], np.int64([[5, 2]]), imputed_value_int64s=[5],
               replaced_value_int64=-1)

suite.check_ml("ArrayFeatureExtractor", [x, np.int64([[2], [0]])], x[:, [2, 0]])
suite.check_ml("ArrayFeatureExtractor", [np.int32([4, 5]), np.int64([1, 1, 0])],
               np.int32([[5, 5, 4]]))
suite.node("ai.onnx.ml.ArrayFeatureExtractor", [Input(x, "static"), Input(np.int64([0]), "static")],
           [x]).aborts([x, np.int64([3])], "out of")
suite.check_ml("FeatureVectorizer", [x, x, x], np.hstack([x[:, :2], x, x, x[:, :1] * 0]),
               inputdimensions=[2, 3, 4])

categories = [2, -3, 0, 9, -1]
for dtype in np.float32, np.int64:
    suite.check_ml("OneHotEncoder", [dtype(x)], f32(x[..., None] == categories),
                   cats_int64s=categories)

for count in 1, 2, 7, 40:
    keys = [int(key) for key in np.random.default_rng(count).permutation(50)[:count] - 25]
    asked = np.arange(-27, 27)
    suite.check_ml("LabelEncoder", [asked], f32([key / 2 if key in keys else 99 for key in asked]),
                   keys_int64s=keys, values_floats=[key / 2 for key in keys], default_float=99.0)
suite.check_ml("LabelEncoder", [f32([1.5, nan, 3, 0])], np.int64([4, 6, -1, -1]),
               keys_floats=[1.5, 1.5, nan], values_int64s=[4, 5, 6])
suite.check_ml("LabelEncoder", [np.float64([2, 1, 3])], np.float64([8, 7, 42]),
               keys_tensor=np.float64([1, 2]), values_tensor=np.float64([7, 8]),
               default_tensor=np.float64([42]))
suite.run()
