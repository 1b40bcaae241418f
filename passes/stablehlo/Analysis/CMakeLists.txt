mlird_add_pass_library(mlird_stablehlo_analysis
  Boxes.cpp
  Coverage.cpp
  LoopWalker.cpp
  Loops.cpp
  Scalars.cpp)
target_link_libraries(mlird_stablehlo_analysis PUBLIC
  mlird_loops mlird_stablehlo_ir)
