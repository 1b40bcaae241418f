mlird_add_pass_library(mlird_codegen
  Emit/Emit.cpp
  Emit/HalfHelpers.cpp
  Emit/LargeGlobals.cpp
  Graph/Constants.cpp
  Graph/Decompose.cpp
  Graph/FuseElementwise.cpp
  Graph/MergeEqualOps.cpp
  Kernels/BlockedSums.cpp
  Kernels/Nest.cpp
  Kernels/NestBuilder.cpp
  Kernels/OutlineKernels.cpp
  Kernels/PlainLoops.cpp
  Kernels/ResultTiles.cpp
  Kernels/SplitReduction.cpp
  Kernels/Sums.cpp
  Kernels/VectorizeReductions.cpp
  Memory/Bufferize.cpp
  Memory/Buffers.cpp
  Memory/ControlFlow.cpp
  Memory/Globals.cpp
  Memory/Memrefs.cpp
  Memory/Ownership.cpp
  Passes.cpp
  Pipelines.cpp
  Target/Settings.cpp
  Target/Target.cpp
  ToLLVM/Assertions.cpp
  ToLLVM/CallingConvention.cpp
  ToLLVM/Constants.cpp
  ToLLVM/Descriptors.cpp
  ToLLVM/EntryPoints.cpp
  ToLLVM/SpecialMath.cpp
  ToLLVM/SplitFunctions.cpp
  ToLLVM/TinyFloats.cpp)
mlird_tablegen(mlird_codegen Passes.td Passes.h.inc -gen-pass-decls -name Codegen)
target_link_libraries(mlird_codegen PUBLIC mlird_lowering)
target_link_libraries(mlird_passes PUBLIC mlird_codegen)
