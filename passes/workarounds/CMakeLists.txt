mlird_add_pass_library(mlird_workarounds
  Canonicalize.cpp
  ControlFlow.cpp
  Decompositions.cpp
  Dims.cpp
  EscapingViews.cpp
  Frees.cpp
  Refusals.cpp
  Scalars.cpp
  Views.cpp)
target_link_libraries(mlird_passes PUBLIC mlird_workarounds)
