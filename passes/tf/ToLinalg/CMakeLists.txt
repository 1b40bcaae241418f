target_sources(mlird_tf PRIVATE
  Attributes.cpp
  ShapeOperators.cpp
  TFToLinalg.cpp
)
target_link_libraries(mlird_tf PUBLIC mlird_lowering)
