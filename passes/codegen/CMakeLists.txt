mlird_add_pass_library(mlird_codegen
  Emit/Cpus.cpp
  Emit/Emit.cpp
  Emit/HalfHelpers.cpp
  Emit/LargeGlobals.cpp
  Emit/Linker.cpp
  Emit/NoBitcode.cpp
  Emit/Optimize.cpp
  Emit/SharedLibrary.cpp
  Emit/Splats.cpp
  Emit/Weights.cpp
  Evaluate/Array.cpp
  Evaluate/Body.cpp
  Evaluate/Evaluator.cpp
  Evaluate/FloatOps.cpp
  Evaluate/IntegerOps.cpp
  Evaluate/Loops.cpp
  Graph/ChooseLayouts.cpp
  Graph/ConstantData.cpp
  Graph/Constants.cpp
  Graph/Decompose.cpp
  Graph/EvaluateConstants.cpp
  Graph/FactorCasts.cpp
  Graph/FuseElementwise.cpp
  Graph/IntegerProduct.cpp
  Graph/IntegerRanges.cpp
  Graph/JoinElementwise.cpp
  Graph/MergeEqualOps.cpp
  Graph/NarrowProducts.cpp
  Graph/NarrowTensors.cpp
  Graph/PackWeights.cpp
  Graph/PlaceResults.cpp
  Graph/TileRows.cpp
  Graph/UnwrapScalars.cpp
  Kernels/Approximations.cpp
  Graph/ZeroPoints.cpp
  Graph/WidenFactors.cpp
  Kernels/Access.cpp
  Kernels/BlockedSums.cpp
  Kernels/CloneForCpus.cpp
  Kernels/DotProducts.cpp
  Kernels/ExpandMath.cpp
  Kernels/Formula.cpp
  Kernels/GroupKernels.cpp
  Kernels/HighProducts.cpp
  Kernels/LaneLoops.cpp
  Kernels/LowerGathers.cpp
  Kernels/Nest.cpp
  Kernels/NestBuilder.cpp
  Kernels/NestValues.cpp
  Kernels/OutlineKernels.cpp
  Kernels/Panel.cpp
  Kernels/PlainLoops.cpp
  Kernels/Product.cpp
  Kernels/ProductTiles.cpp
  Kernels/ResultTiles.cpp
  Kernels/SplitReduction.cpp
  Kernels/Sums.cpp
  Kernels/TimeNodes.cpp
  Kernels/Transposes.cpp
  Kernels/VectorizeReductions.cpp
  Layouts/Borders.cpp
  Layouts/Nests.cpp
  Layouts/Plan.cpp
  Layouts/Reshapes.cpp
  Layouts/TensorOps.cpp
  Layouts/Tensors.cpp
  Layouts/Views.cpp
  Library/CNames.cpp
  Library/Description.cpp
  Library/Exports.cpp
  Library/GuardAllocations.cpp
  Library/Header.cpp
  Library/HeaderModel.cpp
  Library/Instances.cpp
  Library/Invokers.cpp
  Library/Lifetimes.cpp
  Library/PlanScratch.cpp
  Library/RuntimeLinker.cpp
  Library/ScratchRewriter.cpp
  Library/ShareLoops.cpp
  Library/State.cpp
  Memory/BufferGroups.cpp
  Memory/Bufferize.cpp
  Memory/Buffers.cpp
  Memory/ControlFlow.cpp
  Memory/Globals.cpp
  Memory/InPlace.cpp
  Memory/Memrefs.cpp
  Memory/Ownership.cpp
  Memory/ValueMemory.cpp
  Nodes/NodeName.cpp
  Nodes/Strings.cpp
  Passes.cpp
  Pipelines.cpp
  Target/Settings.cpp
  Target/Target.cpp
  Target/Variants.cpp
  ToLLVM/Assertions.cpp
  ToLLVM/CallingConvention.cpp
  ToLLVM/Constants.cpp
  ToLLVM/Descriptors.cpp
  ToLLVM/EntryPoints.cpp
  ToLLVM/Messages.cpp
  ToLLVM/SpecialMath.cpp
  ToLLVM/SplitFunctions.cpp
  ToLLVM/TinyFloats.cpp)
mlird_tablegen(mlird_codegen Passes.td Passes.h.inc -gen-pass-decls -name Codegen)
include(Lld)
mlird_add_lld(mlird_codegen)
target_link_libraries(mlird_codegen PUBLIC mlird_lowering mlird_tiling)
target_link_libraries(mlird_passes PUBLIC mlird_codegen)

# The runtime becomes part of each module, so it is kept as text in the LLVM dialect. It
# is compiled for RISC-V, whose conventions for integers are safe on the other targets too.
find_program(MLIRD_RUNTIME_COMPILER clang PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
set(runtime ${PROJECT_BINARY_DIR}/gen/passes/codegen/Library/Runtime)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/gen/passes/codegen/Library)
set(runtime_parts)
foreach(part Calls Instances Memory State Threads)
  add_custom_command(OUTPUT ${runtime}.${part}.ll
    COMMAND ${MLIRD_RUNTIME_COMPILER} --target=riscv64-linux-gnu -std=c11 -Os -fPIC -nostdlibinc
      -fno-strict-aliasing -fno-semantic-interposition -Wall -Wextra -Werror
      -I ${PROJECT_SOURCE_DIR} -S -emit-llvm Library/Runtime/${part}.c -o ${runtime}.${part}.ll
    DEPENDS Library/Runtime/${part}.c Library/Runtime/Instance.h Library/Tables.h
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  list(APPEND runtime_parts ${runtime}.${part}.ll)
endforeach()
add_custom_command(OUTPUT ${runtime}.mlir.inc
  COMMAND $<TARGET_FILE:llvm-link> -S ${runtime_parts} -o ${runtime}.ll
  COMMAND ${CMAKE_COMMAND} -DTRANSLATE=$<TARGET_FILE:mlir-translate> -DRUNTIME=${runtime}
    -P Library/Runtime/Embed.cmake
  DEPENDS ${runtime_parts} Library/Runtime/Embed.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
target_sources(mlird_codegen PRIVATE ${runtime}.mlir.inc)
