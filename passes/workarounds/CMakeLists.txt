mlird_add_pass_library(mlird_workarounds
  Canonicalize.cpp
  Decompositions.cpp
  Dims.cpp
  EscapingViews.cpp
  Scalars.cpp
  Views.cpp)
target_link_libraries(mlird_passes PUBLIC mlird_workarounds)
