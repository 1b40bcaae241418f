//===- Buffers.cpp - Steps on either side of bufferization ----------------===//

#include "passes/codegen/Lower/Steps.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mlird::codegen {

LogicalResult separateEmptyTensors(ModuleOp module) {
  SmallVector<tensor::EmptyOp> empties;
  module.walk([&](tensor::EmptyOp empty) { empties.push_back(empty); });
  for (tensor::EmptyOp empty : empties) {
    for (OpOperand &use : llvm::make_early_inc_range(empty->getUses())) {
      // As late as can be, but not inside a loop.
      Operation *user =
          empty->getBlock()->findAncestorOpInBlock(*use.getOwner());
      use.set(OpBuilder(user ? user : empty).clone(*empty)->getResult(0));
    }
    empty.erase();
  }
  return success();
}

constexpr StringLiteral givenName = "mlird.given";

LogicalResult markGivenCasts(ModuleOp module) {
  module.walk([](memref::CastOp cast) {
    cast->setAttr(givenName, UnitAttr::get(cast.getContext()));
  });
  return success();
}

///   %b = memref.cast %a : memref<?x?xf32, strided<[?, 1]>> to memref<?x?xf32>
///   =>   %b = memref.alloc(...)   memref.copy %a, %b
LogicalResult makeCastsDense(ModuleOp module) {
  module.walk([](memref::CastOp cast) {
    auto from = dyn_cast<MemRefType>(cast.getSource().getType());
    auto to = dyn_cast<MemRefType>(cast.getType());
    if (cast->removeAttr(givenName) || !from || !to ||
        from.getLayout().isIdentity() || !to.getLayout().isIdentity() ||
        from.areTrailingDimsContiguous(from.getRank()))
      return;
    ImplicitLocOpBuilder b(cast.getLoc(), cast);
    SmallVector<Value> sizes;
    for (int64_t dim = 0; dim < to.getRank(); ++dim)
      if (to.isDynamicDim(dim))
        sizes.push_back(memref::DimOp::create(b, cast.getSource(), dim));
    Value dense = memref::AllocOp::create(b, to, sizes);
    memref::CopyOp::create(b, cast.getSource(), dense);
    cast.replaceAllUsesWith(dense);
    cast.erase();
  });
  return success();
}

/// Whether the two are known to lie in different allocations.
static bool areSeparate(Value x, Value y) {
  return x != y && x.getDefiningOp<memref::AllocOp>() &&
         y.getDefiningOp<memref::AllocOp>();
}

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
    scf::YieldOp::create(b,
                         bufferization::CloneOp::create(b, result).getResult());
    b.setInsertionPointToStart(choice.elseBlock());
    scf::YieldOp::create(b, result);
    operand.set(choice.getResult(0));
  }
}

LogicalResult separateResults(ModuleOp module) {
  module.walk([](func::ReturnOp exit) { separateResults(exit); });
  return success();
}

LogicalResult expandStridedCopies(ModuleOp module) {
  WalkResult result = module.walk([](memref::CopyOp copy) -> WalkResult {
    auto from = dyn_cast<MemRefType>(copy.getSource().getType());
    auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
    if (!from || !to)
      return copy.emitError("native code cannot copy a value of unknown rank");
    if (from.getLayout().isIdentity() && to.getLayout().isIdentity())
      return WalkResult::advance();
    ImplicitLocOpBuilder b(copy.getLoc(), copy);
    linalg::CopyOp::create(b, copy.getSource(), copy.getTarget());
    copy.erase();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

} // namespace mlird::codegen
