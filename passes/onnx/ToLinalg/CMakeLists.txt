mlird_add_pass_library(mlird_onnx_to_linalg
  ActivationOperators.cpp
  AttentionOperators.cpp
  CastOperators.cpp
  ControlFlowOperators.cpp
  Conversions.cpp
  ConvolutionOperators.cpp
  DetectionOperators.cpp
  ElementwiseOperators.cpp
  GateActivations.cpp
  GeneratorOperators.cpp
  GridOperators.cpp
  IndexingOperators.cpp
  IntegerProductOperators.cpp
  LayoutOperators.cpp
  LossOperators.cpp
  MatrixOperators.cpp
  NormalizationOperators.cpp
  OnnxToLinalg.cpp
  PaddingOperators.cpp
  PoolingOperators.cpp
  RecurrentOperators.cpp
  ReductionOperators.cpp
  ResizeOperators.cpp
  ShapeOperators.cpp
  Windows.cpp)
mlird_tablegen(mlird_onnx_to_linalg Passes.td Passes.h.inc
  -gen-pass-decls -name Onnx)
target_link_libraries(mlird_onnx_to_linalg PUBLIC mlird_lowering mlird_onnx_ir)
target_link_libraries(mlird_passes PUBLIC mlird_onnx_to_linalg)
