mlird_add_pass_library(mlird_loops
  Analysis/Counter.cpp
  Analysis/Program.cpp
  Analysis/Term.cpp
  Analysis/TripCount.cpp
  SCF/SCFLoops.cpp
  Transforms/Attributes.cpp
  Transforms/Copier.cpp
  Transforms/LoopBuilder.cpp
  Transforms/Prepare.cpp
  Transforms/UnrollLoop.cpp
  Transforms/UnrollLoops.cpp)
mlird_tablegen(mlird_loops SCF/Passes.td Passes.h.inc -gen-pass-decls -name Loops)
target_link_libraries(mlird_loops PUBLIC mlird_workarounds)
target_link_libraries(mlird_passes PUBLIC mlird_loops)
