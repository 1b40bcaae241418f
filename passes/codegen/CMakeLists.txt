mlird_add_pass_library(mlird_codegen
  Emit/Emit.cpp
  Emit/HalfHelpers.cpp
  Emit/LargeGlobals.cpp
  Lower/Assertions.cpp
  Lower/CallingConvention.cpp
  Lower/Constants.cpp
  Lower/Descriptors.cpp
  Lower/EntryPoints.cpp
  Lower/Globals.cpp
  Lower/Operations.cpp
  Lower/SplitFunctions.cpp
  Lower/TinyFloats.cpp
  LowerToLLVM.cpp
  Memory/Bufferize.cpp
  Memory/Buffers.cpp
  Memory/ControlFlow.cpp
  Memory/Ownership.cpp
  Optimize/BlockedSums.cpp
  Optimize/FuseElementwise.cpp
  Optimize/MergeEqualOps.cpp
  Optimize/Nest.cpp
  Optimize/NestBuilder.cpp
  Optimize/OutlineKernels.cpp
  Optimize/PlainLoops.cpp
  Optimize/ResultTiles.cpp
  Optimize/SplitReduction.cpp
  Optimize/Sums.cpp
  Optimize/VectorizeReductions.cpp
  Pipeline.cpp
  Target/Settings.cpp
  Target/Target.cpp)
mlird_tablegen(mlird_codegen Passes.td Passes.h.inc -gen-pass-decls -name Codegen)
target_link_libraries(mlird_codegen PUBLIC mlird_lowering)
target_link_libraries(mlird_passes PUBLIC mlird_codegen)
