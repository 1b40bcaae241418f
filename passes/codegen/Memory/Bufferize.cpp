//===- Bufferize.cpp - Replaces tensors with buffers ----------------------===//

#include "passes/codegen/Memory/Memrefs.h"
#include "passes/codegen/Memory/Ownership.h"
#include "passes/codegen/Memory/Steps.h"
#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace mlird::codegen {

constexpr int64_t bufferAlignment = 64;

/// Gives a tensor to each buffer that a call returns and nothing uses, as after
/// a needless load of a variable. That tensor is then freed like any other.
static void adoptUnusedBuffers(func::FuncOp function) {
  function.walk([](func::CallOp call) {
    ImplicitLocOpBuilder b(call.getLoc(), call->getNextNode());
    for (Value result : call.getResults())
      if (isa<MemRefType>(result.getType()) && result.use_empty())
        ToTensorOp::create(
            b, memref::getTensorTypeFromMemRefType(result.getType()), result,
            /*restrict=*/true, /*writable=*/true);
  });
}

/// Whether `function` has buffers that `assignOwnership` cannot follow: memrefs
/// that are its own to free or to return, or tensors that go between blocks.
static bool hasUntrackedBuffers(func::FuncOp function) {
  auto isUntracked = [](Operation *op) {
    if (isa<func::ReturnOp>(op))
      return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
    if (isa<func::CallOp>(op))
      return llvm::any_of(op->getResults(), [&](Value result) {
        return isa<BaseMemRefType>(result.getType()) && !isAdopted(result);
      });
    return op->hasSuccessors() ||
           isa<memref::AllocOp, memref::DeallocOp, memref::ReallocOp, CloneOp,
               ToBufferOp>(op);
  };
  return function
      .walk([&](Operation *op) {
        return isUntracked(op) ? WalkResult::interrupt()
                               : WalkResult::advance();
      })
      .wasInterrupted();
}

static BaseMemRefType getDenseType(Value tensor) {
  return getMemRefTypeWithStaticIdentityLayout(
      cast<TensorType>(tensor.getType()));
}

/// Upstream searches the module for each constant, which takes quadratic time.
static void bufferizeConstants(ModuleOp module, SymbolTable &symbols) {
  DenseMap<Attribute, memref::GlobalOp> globals;
  SmallVector<arith::ConstantOp> constants;
  module.walk([&](arith::ConstantOp constant) {
    auto type = dyn_cast<RankedTensorType>(constant.getType());
    if (type && !type.getEncoding())
      constants.push_back(constant);
  });
  for (arith::ConstantOp constant : constants) {
    ImplicitLocOpBuilder b(constant.getLoc(), module.getContext());
    auto type = cast<MemRefType>(getDenseType(constant));
    memref::GlobalOp &global = globals[constant.getValue()];
    if (!global) {
      global = memref::GlobalOp::create(
          b, "mlird.constant." + std::to_string(globals.size()),
          b.getStringAttr("private"), type, constant.getValue(),
          /*constant=*/true, b.getI64IntegerAttr(bufferAlignment));
      symbols.insert(global);
    }
    b.setInsertionPoint(constant);
    Value buffer = memref::GetGlobalOp::create(b, type, global.getName());
    constant->replaceAllUsesWith(
        ToTensorOp::create(b, constant.getType(), buffer, /*restrict=*/true));
    constant.erase();
  }
}

/// Gives the tensors that pass through scf's ops the dense type that their
/// owners guarantee. Upstream infers it anew for each use along every path,
/// which takes exponential time for a chain of branches in a loop.
static void bufferizeControlFlow(func::FuncOp function) {
  auto retype = [](ImplicitLocOpBuilder &b, Value value) {
    Type type = value.getType();
    if (!isa<TensorType>(type))
      return;
    value.setType(getDenseType(value));
    auto tensor = ToTensorOp::create(b, type, value);
    value.replaceAllUsesExcept(tensor, tensor);
  };
  function.walk([&](Operation *op) {
    if (!isa_and_present<scf::SCFDialect>(op->getDialect()))
      return;
    ImplicitLocOpBuilder b(op->getLoc(), op);
    for (OpOperand &operand : op->getOpOperands())
      if (Value value = operand.get(); isa<TensorType>(value.getType()))
        operand.set(ToBufferOp::create(b, getDenseType(value), value));
    b.setInsertionPointAfter(op);
    for (Value result : op->getResults())
      retype(b, result);
    for (Region &region : op->getRegions()) {
      if (region.empty())
        continue;
      b.setInsertionPointToStart(&region.front());
      for (Value argument : region.getArguments())
        retype(b, argument);
    }
  });
}

static LogicalResult freeUntrackedBuffers(func::FuncOp function,
                                          SymbolTableCollection &tables) {
  RewritePatternSet patterns(function.getContext());
  memref::populateExpandReallocPatterns(patterns, /*emitDeallocs=*/false);
  walkAndApplyPatterns(function, std::move(patterns));
  return deallocateBuffersOwnershipBased(function, {}, tables);
}

/// Whether the two are known to lie in different allocations.
static bool areSeparate(Value x, Value y) {
  return x != y && x.getDefiningOp<memref::AllocOp>() &&
         y.getDefiningOp<memref::AllocOp>();
}

/// Copies a result that shares its buffer with an earlier one.
///
///   return %a, %b   =>   %c = scf.if (%b lies in %a) { clone %b } else { %b }
///                        return %a, %c
static void separateResults(func::ReturnOp exit) {
  ImplicitLocOpBuilder b(exit.getLoc(), exit);
  auto getAddress = [&](Value buffer) -> Value {
    return memref::ExtractAlignedPointerAsIndexOp::create(b, buffer);
  };
  SmallVector<Value> earlier;
  for (OpOperand &operand : exit->getOpOperands()) {
    Value result = operand.get(), isShared;
    if (!isa<MemRefType>(result.getType()))
      continue;
    b.setInsertionPoint(exit);
    for (Value other : earlier) {
      if (areSeparate(result, other))
        continue;
      Value isSame = arith::CmpIOp::create(
          b, arith::CmpIPredicate::eq, getAddress(result), getAddress(other));
      isShared = isShared ? arith::OrIOp::create(b, isShared, isSame) : isSame;
    }
    earlier.push_back(result);
    if (!isShared)
      continue;
    auto choice = scf::IfOp::create(b, result.getType(), isShared,
                                    /*withElseRegion=*/true);
    b.setInsertionPointToStart(choice.thenBlock());
    scf::YieldOp::create(b, CloneOp::create(b, result).getResult());
    b.setInsertionPointToStart(choice.elseBlock());
    scf::YieldOp::create(b, result);
    operand.set(choice.getResult(0));
  }
}

LogicalResult bufferize(ModuleOp module) {
  bool freesItsBuffers = getMemrefs(module) == Memrefs::Freed;
  OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.bufferAlignment = bufferAlignment;
  options.setFunctionBoundaryTypeConversion(LayoutMapOption::IdentityLayoutMap);

  SymbolTable symbols(module);
  bufferizeConstants(module, symbols);
  SmallVector<func::FuncOp> untracked;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    if (!freesItsBuffers)
      adoptUnusedBuffers(function);
    bool isTracked = !hasUntrackedBuffers(function);
    if (!isTracked)
      untracked.push_back(function);
    if (failed(assignOwnership(function, /*insertsFrees=*/isTracked, symbols,
                               options)))
      return failure();
    bufferizeControlFlow(function);
  }
  BufferizationState state;
  if (failed(bufferizeModuleOp(module, options, state)) ||
      failed(workarounds::lowerViews(module)))
    return failure();
  // What is left of the tensors.
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isa<ToTensorOp, ToBufferOp>(op) && op->use_empty())
      op->erase();
  });

  SymbolTableCollection tables;
  for (func::FuncOp function : untracked) {
    if (!freesItsBuffers && failed(freeUntrackedBuffers(function, tables)))
      return failure();
    function.walk([](func::ReturnOp exit) { separateResults(exit); });
  }
  return success();
}

LogicalResult expandStridedCopies(ModuleOp module) {
  auto isContiguous = [](MemRefType type) {
    return type.getLayout().isIdentity() ||
           (memref::isStaticShapeAndContiguousRowMajor(type) &&
            type.getNumElements() > 0);
  };
  WalkResult result = module.walk([&](memref::CopyOp copy) -> WalkResult {
    auto from = dyn_cast<MemRefType>(copy.getSource().getType());
    auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
    if (!from || !to)
      return copy.emitError("native code cannot copy a value of unknown rank");
    if (isContiguous(from) && isContiguous(to))
      return WalkResult::advance();
    ImplicitLocOpBuilder b(copy.getLoc(), copy);
    linalg::CopyOp::create(b, copy.getSource(), copy.getTarget());
    copy.erase();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

} // namespace mlird::codegen
