# RUN: not --crash %python %s 2>&1 | FileCheck %s
"""A transposed view is refused, and not read as if it were dense."""

import ctypes
import resource

import numpy as np

from native_module import describe
from native_object import NativeObject

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
module = NativeObject("func.func @main(%x: tensor<?x?xf32>) {\n  return\n}")
descriptor = describe(np.zeros((2, 2), np.float32))
descriptor[-2:] = 1, 2
# CHECK: model_main: input 0 must be dense and row-major
module._library.model_main(ctypes.c_void_p(descriptor.ctypes.data))
