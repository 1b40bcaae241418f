mlird_add_pass_library(mlird_stablehlo_to_linalg
  BitFunctions.cpp
  ComplexFunctions.cpp
  ControlFlowOperators.cpp
  ConversionOperators.cpp
  ElementwiseOperators.cpp
  IndexingOperators.cpp
  NormalizationOperators.cpp
  Operands.cpp
  OrderingOperators.cpp
  ProductOperators.cpp
  Reducer.cpp
  ReductionOperators.cpp
  ShapeOperators.cpp
  SliceOperators.cpp
  SpecialFunctions.cpp
  StablehloToLinalg.cpp
  WindowOperators.cpp
)
mlird_tablegen(mlird_stablehlo_to_linalg Passes.td Passes.h.inc
  -gen-pass-decls -name StablehloLowering)
target_link_libraries(mlird_stablehlo_to_linalg
  PUBLIC mlird_lowering mlird_stablehlo_analysis mlird_stablehlo_ir)
target_link_libraries(mlird_passes PUBLIC mlird_stablehlo_to_linalg)
