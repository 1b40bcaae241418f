mlird_add_pass_library(mlird_stablehlo_transforms
  AnalyzeLoops.cpp
  Fold.cpp
  UnrollLoops.cpp
  WhileBuilder.cpp)
mlird_tablegen(mlird_stablehlo_transforms Passes.td Passes.h.inc
  -gen-pass-decls -name Stablehlo)
target_link_libraries(mlird_stablehlo_transforms PUBLIC mlird_stablehlo_analysis)
target_link_libraries(mlird_passes PUBLIC mlird_stablehlo_transforms)
