add_subdirectory(Format)
add_subdirectory(IR)

mlird_add_pass_library(mlird_onnx
  Registration.cpp
  ToLinalg/ActivationOperators.cpp
  ToLinalg/AttentionOperators.cpp
  ToLinalg/BlockQuantizedOperators.cpp
  ToLinalg/CastOperators.cpp
  ToLinalg/ControlFlowOperators.cpp
  ToLinalg/Conversions.cpp
  ToLinalg/ConvolutionOperators.cpp
  ToLinalg/DequantizedOperators.cpp
  ToLinalg/DetectionOperators.cpp
  ToLinalg/ElementwiseOperators.cpp
  ToLinalg/FusedAttentionOperators.cpp
  ToLinalg/FusedOperators.cpp
  ToLinalg/FusedNormalizationOperators.cpp
  ToLinalg/GateActivations.cpp
  ToLinalg/GeneratorOperators.cpp
  ToLinalg/GridOperators.cpp
  ToLinalg/Heads.cpp
  ToLinalg/IndexingOperators.cpp
  ToLinalg/IntegerProductOperators.cpp
  ToLinalg/LayoutOperators.cpp
  ToLinalg/LossOperators.cpp
  ToLinalg/MLFeatureOperators.cpp
  ToLinalg/MLLinearOperators.cpp
  ToLinalg/MLOperands.cpp
  ToLinalg/MLScores.cpp
  ToLinalg/MLTreeOperators.cpp
  ToLinalg/MatrixOperators.cpp
  ToLinalg/NormalizationOperators.cpp
  ToLinalg/OldOpsets.cpp
  ToLinalg/OnnxToLinalg.cpp
  ToLinalg/PaddingOperators.cpp
  ToLinalg/PoolingOperators.cpp
  ToLinalg/QLinearOperators.cpp
  ToLinalg/Quantization.cpp
  ToLinalg/RecurrentOperators.cpp
  ToLinalg/ReductionOperators.cpp
  ToLinalg/ResizeOperators.cpp
  ToLinalg/SequenceOperators.cpp
  ToLinalg/ShapeOperators.cpp
  ToLinalg/Windows.cpp)
mlird_tablegen(mlird_onnx Passes.td Passes.h.inc -gen-pass-decls -name Onnx)
target_link_libraries(mlird_onnx PUBLIC mlird_lowering mlird_onnx_ir)
target_link_libraries(mlird_passes PUBLIC mlird_onnx)
