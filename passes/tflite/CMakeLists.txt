add_subdirectory(Format)
add_subdirectory(IR)

mlird_add_pass_library(mlird_tflite
  Analysis/Elements.cpp
  Analysis/Shapes.cpp
  Registration.cpp
  ToLinalg/Activation.cpp
  ToLinalg/ControlFlowOperators.cpp
  ToLinalg/ElementwiseOperators.cpp
  ToLinalg/IndexingOperators.cpp
  ToLinalg/LayoutOperators.cpp
  ToLinalg/ProductOperators.cpp
  ToLinalg/QuantizedArithmetic.cpp
  ToLinalg/QuantizedAverages.cpp
  ToLinalg/QuantizedElementwise.cpp
  ToLinalg/QuantizedNode.cpp
  ToLinalg/QuantizedOperators.cpp
  ToLinalg/QuantizedProducts.cpp
  ToLinalg/ReductionOperators.cpp
  ToLinalg/Rescaling.cpp
  ToLinalg/SignalOperators.cpp
  ToLinalg/SparseOperators.cpp
  ToLinalg/TFLToLinalg.cpp
  ToLinalg/VariableOperators.cpp
  ToLinalg/Variables.cpp
  ToLinalg/WindowOperators.cpp
  Transforms/Activations.cpp
  Transforms/Broadcasts.cpp
  Transforms/Compounds.cpp
  Transforms/Editor.cpp
  Transforms/Elementwise.cpp
  Transforms/Fold.cpp
  Transforms/Hazards.cpp
  Transforms/Identities.cpp
  Transforms/Layout.cpp
  Transforms/Match.cpp
  Transforms/Matmuls.cpp
  Transforms/Optimize.cpp
  Transforms/Ranges.cpp
  Transforms/Slices.cpp
  Transforms/Weights.cpp)
mlird_tablegen(mlird_tflite Passes.td Passes.h.inc -gen-pass-decls -name TFLite)
target_link_libraries(mlird_tflite PUBLIC mlird_lowering mlird_tflite_ir)
target_link_libraries(mlird_passes PUBLIC mlird_tflite)
