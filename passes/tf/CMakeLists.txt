mlird_add_pass_library(mlird_tf
  Analysis/ControlFlow.cpp
  Analysis/HandleAnalysis.cpp
  Analysis/Instances.cpp
  Analysis/Resources.cpp
  IR/Advice.cpp
  IR/Executor.cpp
  IR/Ops.cpp
  IR/SavedModel.cpp
  IR/Types.cpp
  Registration.cpp
  ToLinalg/ActivationOperators.cpp
  ToLinalg/AlgebraOperators.cpp
  ToLinalg/Attributes.cpp
  ToLinalg/AudioOperators.cpp
  ToLinalg/CheckOperators.cpp
  ToLinalg/Column.cpp
  ToLinalg/ControlFlowOperators.cpp
  ToLinalg/CountingOperators.cpp
  ToLinalg/DiagonalOperators.cpp
  ToLinalg/ElementwiseOperators.cpp
  ToLinalg/Flag.cpp
  ToLinalg/ImageOperators.cpp
  ToLinalg/IndexingOperators.cpp
  ToLinalg/LayoutOperators.cpp
  ToLinalg/ListOperators.cpp
  ToLinalg/Lists.cpp
  ToLinalg/MatrixOperators.cpp
  ToLinalg/NormalizationOperators.cpp
  ToLinalg/Prepare.cpp
  ToLinalg/QuantizationOperators.cpp
  ToLinalg/RandomOperators.cpp
  ToLinalg/ReductionOperators.cpp
  ToLinalg/ResizeOperators.cpp
  ToLinalg/ShapeOperators.cpp
  ToLinalg/SliceOperators.cpp
  ToLinalg/SpecialOperators.cpp
  ToLinalg/SparseOperators.cpp
  ToLinalg/SuppressionOperators.cpp
  ToLinalg/TFToLinalg.cpp
  ToLinalg/UnsetVariables.cpp
  ToLinalg/VariantOperators.cpp
  ToLinalg/Variants.cpp
  ToLinalg/WindowOperators.cpp
  ToLinalg/XlaFunctions.cpp
  Transforms/CheckHandles.cpp
  Transforms/EraseHandles.cpp
  Transforms/FlattenGraphs.cpp
  Transforms/Globals.cpp
  Transforms/LowerGlobals.cpp
  Transforms/Optimizers.cpp
  Transforms/TFBuilder.cpp
  Transforms/Variable.cpp
  Transforms/VariableOps.cpp)

# Generates <name>.h.inc and <name>.cpp.inc from IR/<source>.td.
function(mlird_tf_generate source name kind)
  mlird_tablegen(mlird_tf IR/${source}.td ${name}.h.inc -gen-${kind}-decls)
  mlird_tablegen(mlird_tf IR/${source}.td ${name}.cpp.inc -gen-${kind}-defs)
endfunction()

mlird_tf_generate(Executor Executor op)
mlird_tf_generate(Executor ExecutorDialect dialect)
mlird_tf_generate(Executor ExecutorTypes typedef)
mlird_tf_generate(Ops Dialect dialect)
mlird_tf_generate(Ops Ops op)
mlird_tf_generate(SavedModel SavedModel op)
mlird_tf_generate(SavedModel SavedModelDialect dialect)
mlird_tf_generate(Types Attributes attrdef)
mlird_tf_generate(Types TypeDialect dialect)
mlird_tf_generate(Types Types typedef)
mlird_tablegen(mlird_tf Passes.td Passes.h.inc -gen-pass-decls -name TensorFlow)

target_link_libraries(mlird_tf PUBLIC mlird_lowering)
target_link_libraries(mlird_passes PUBLIC mlird_tf)

add_subdirectory(Format)
