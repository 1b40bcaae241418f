mlird_add_pass_library(mlird_workarounds
  Canonicalize.cpp
  ControlFlow.cpp
  Decompositions.cpp
  Dims.cpp
  EscapingViews.cpp
  Frees.cpp
  Passes.cpp
  Refusals.cpp
  Scalars.cpp
  Views.cpp)
mlird_tablegen(mlird_workarounds Passes.td Passes.h.inc -gen-pass-decls -name Workarounds)
target_link_libraries(mlird_passes PUBLIC mlird_workarounds)
