# RUN: %python %s %t | FileCheck %s

from onnx_import_checks import refuse, simple
from onnx_writer import node

# CHECK-LABEL: == zipmap
# CHECK: (ai.onnx.ml.ZipMap): maps are not supported; {{.*}} options={'zipmap': False}
refuse("zipmap", simple([node("ZipMap", ["x"], ["y"], domain="ai.onnx.ml",
                              classlabels_int64s=[0, 1])]))

# CHECK-LABEL: == strings
# CHECK: (ai.onnx.ml.LinearClassifier): string labels are not supported; train the model on class
refuse("strings", simple([node("LinearClassifier", ["x"], ["y", "scores"], domain="ai.onnx.ml",
                               classlabels_strings=["no", "yes"], coefficients=[1.0, 2.0])]))
