mlird_add_pass_library(mlird_tflite_ir Constants.cpp CustomOptions.cpp
  Dialect.cpp Ops.cpp Resources.cpp Sparsity.cpp States.cpp)
mlird_tablegen(mlird_tflite_ir Ops.td Dialect.h.inc -gen-dialect-decls)
mlird_tablegen(mlird_tflite_ir Ops.td Dialect.cpp.inc -gen-dialect-defs)
mlird_tablegen(mlird_tflite_ir Ops.td Ops.h.inc -gen-op-decls)
mlird_tablegen(mlird_tflite_ir Ops.td Ops.cpp.inc -gen-op-defs)
target_link_libraries(mlird_passes PUBLIC mlird_tflite_ir)
