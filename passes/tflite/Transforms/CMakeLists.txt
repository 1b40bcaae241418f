mlird_add_pass_library(mlird_tflite_transforms
  Activations.cpp
  Broadcasts.cpp
  Compounds.cpp
  Editor.cpp
  Elementwise.cpp
  Fold.cpp
  Hazards.cpp
  Identities.cpp
  Layout.cpp
  Match.cpp
  Matmuls.cpp
  Optimize.cpp
  Ranges.cpp
  Slices.cpp
  Weights.cpp)
mlird_tablegen(mlird_tflite_transforms Passes.td Passes.h.inc
  -gen-pass-decls -name TFLite)
target_link_libraries(mlird_tflite_transforms PUBLIC
  mlird_tflite_analysis mlird_tflite_ir)
target_link_libraries(mlird_passes PUBLIC mlird_tflite_transforms)
