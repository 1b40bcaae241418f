target_sources(mlird_tf PRIVATE
  Attributes.cpp
  IndexingOperators.cpp
  MatrixOperators.cpp
  NormalizationOperators.cpp
  ResizeOperators.cpp
  ShapeOperators.cpp
  SliceOperators.cpp
  TFToLinalg.cpp
  WindowOperators.cpp
)
target_link_libraries(mlird_tf PUBLIC mlird_lowering)
