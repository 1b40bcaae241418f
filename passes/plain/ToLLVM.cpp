//===- ToLLVM.cpp - Converts what is left to the LLVM dialect -------------===//

#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/plain/Builder.h"
#include "passes/plain/Steps.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"

using namespace mlir;

namespace mlird::plain {

/// What is left where a pass has made another integer of an index.
static bool changesWidth(UnrealizedConversionCastOp cast) {
  auto isNarrow = [](Type type) {
    return type.isInteger() && !type.isInteger(64);
  };
  auto joins = [&](TypeRange one, TypeRange other) {
    return llvm::any_of(one, isNarrow) && other.size() == 1 &&
           (other[0].isIndex() || other[0].isInteger(64));
  };
  return joins(cast.getOperandTypes(), cast.getResultTypes()) ||
         joins(cast.getResultTypes(), cast.getOperandTypes());
}

static LogicalResult refuse(Operation *op) {
  return op->emitOpError("cannot be lowered by the plain path; give "
                         "--lower-with a pipeline that lowers it");
}

/// The converter takes any tensor for a handle, so an op on one that is still
/// here could get code that means something else.
static WalkResult checkNoTensors(Operation *op) {
  if (isa<UnrealizedConversionCastOp, BranchOpInterface, CallOpInterface,
          func::ReturnOp>(op) ||
      (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) &&
       llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>)))
    return success();
  return refuse(op);
}

LogicalResult convertToLLVM(ModuleOp module) {
  if (module.walk(checkNoTensors).wasInterrupted())
    return failure();

  MLIRContext *context = module.getContext();
  PlainTypes converter(context);
  SymbolTableCollection symbols;
  RewritePatternSet patterns(context);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns, &symbols);
  populateFuncToLLVMConversionPatterns(converter, patterns, &symbols);
  populateMathToLLVMConversionPatterns(converter, patterns,
                                       /*approximateLog1p=*/false);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  LLVMConversionTarget target(*context);
  target.addLegalOp<ModuleOp>();
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  if (failed(
          applyPartialConversion(module, target, std::move(patterns), config)))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    for (auto cast : function.getOps<UnrealizedConversionCastOp>())
      if (changesWidth(cast))
        return cast.emitError(
            "an index has 64 bits in the plain path; leave "
            "out index-bitwidth, or check the passes before it");
  Operation *left = codegen::findUnloweredOp(module);
  return left ? refuse(left) : success();
}

} // namespace mlird::plain
