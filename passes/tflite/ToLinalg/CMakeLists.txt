mlird_add_pass_library(mlird_tflite_to_linalg
  Activation.cpp
  ControlFlowOperators.cpp
  ElementwiseOperators.cpp
  IndexingOperators.cpp
  LayoutOperators.cpp
  ProductOperators.cpp
  QuantizedArithmetic.cpp
  QuantizedAverages.cpp
  QuantizedElementwise.cpp
  QuantizedNode.cpp
  QuantizedOperators.cpp
  QuantizedProducts.cpp
  ReductionOperators.cpp
  SignalOperators.cpp
  TFLToLinalg.cpp
  WindowOperators.cpp
)
mlird_tablegen(mlird_tflite_to_linalg Passes.td Passes.h.inc
  -gen-pass-decls -name TFLiteLowering)
target_link_libraries(mlird_tflite_to_linalg
  PUBLIC mlird_lowering mlird_tflite_ir)
target_link_libraries(mlird_passes PUBLIC mlird_tflite_to_linalg)
