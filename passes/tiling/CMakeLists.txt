mlird_add_pass_library(mlird_tiling
  DefaultSizes.cpp
  FusionPlan.cpp
  Legality.cpp
  Passes.cpp
  Tiling.cpp
  TransformOps.cpp)
mlird_tablegen(mlird_tiling Passes.td Passes.h.inc -gen-pass-decls -name Tiling)
mlird_tablegen(mlird_tiling TransformOps.td TransformOps.h.inc -gen-op-decls)
mlird_tablegen(mlird_tiling TransformOps.td TransformOps.cpp.inc -gen-op-defs)
target_link_libraries(mlird_tiling PUBLIC mlird_workarounds)
target_link_libraries(mlird_passes PUBLIC mlird_tiling)
