add_subdirectory(IR)
add_subdirectory(Format)

mlird_add_pass_library(mlird_stablehlo
  Analysis/Boxes.cpp
  Analysis/Coverage.cpp
  Analysis/LoopWalker.cpp
  Analysis/Loops.cpp
  Analysis/Scalars.cpp
  Registration.cpp
  ToLinalg/AlgebraOperators.cpp
  ToLinalg/ControlFlowOperators.cpp
  ToLinalg/ConversionOperators.cpp
  ToLinalg/CustomCalls.cpp
  ToLinalg/ElementwiseOperators.cpp
  ToLinalg/IndexingOperators.cpp
  ToLinalg/LapackCall.cpp
  ToLinalg/LapackOperators.cpp
  ToLinalg/NormalizationOperators.cpp
  ToLinalg/Operands.cpp
  ToLinalg/OrderingOperators.cpp
  ToLinalg/PortNames.cpp
  ToLinalg/ProductOperators.cpp
  ToLinalg/RandomOperators.cpp
  ToLinalg/Reducer.cpp
  ToLinalg/ReductionOperators.cpp
  ToLinalg/ShapeOperators.cpp
  ToLinalg/SliceOperators.cpp
  ToLinalg/StablehloToLinalg.cpp
  ToLinalg/Tuples.cpp
  ToLinalg/WindowOperators.cpp
  ToLinalg/WindowReduction.cpp
  Transforms/AnalyzeLoops.cpp
  Transforms/Fold.cpp
  Transforms/UnrollLoops.cpp
  Transforms/WhileBuilder.cpp)
mlird_tablegen(mlird_stablehlo Passes.td Passes.h.inc -gen-pass-decls -name Stablehlo)
target_link_libraries(mlird_stablehlo PUBLIC mlird_loops mlird_lowering mlird_stablehlo_ir)
target_link_libraries(mlird_passes PUBLIC mlird_stablehlo)
