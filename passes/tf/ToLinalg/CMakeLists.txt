target_sources(mlird_tf PRIVATE
  ActivationOperators.cpp
  Attributes.cpp
  CheckOperators.cpp
  ControlFlowOperators.cpp
  ElementwiseOperators.cpp
  Flag.cpp
  IndexingOperators.cpp
  LayoutOperators.cpp
  ListOperators.cpp
  Lists.cpp
  MatrixOperators.cpp
  NormalizationOperators.cpp
  Prepare.cpp
  ReductionOperators.cpp
  ResizeOperators.cpp
  ShapeOperators.cpp
  SliceOperators.cpp
  TFToLinalg.cpp
  UnsetVariables.cpp
  WindowOperators.cpp
)
target_link_libraries(mlird_tf PUBLIC mlird_lowering)
