//===- OutlineKernels.cpp - Keeps functions small -------------------------===//

#include "passes/codegen/Kernels/Steps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

#include <unordered_map>

using namespace mlir;

namespace mlird::codegen {

/// A function with fewer kernels compiles quickly as it is.
constexpr size_t minKernels = 12;
/// LLVM unrolls a smaller op away, where a call would cost more than the work.
constexpr int64_t minElements = 64;

/// An assertion is left in place, since two that look alike differ in location.
static bool isKernel(linalg::LinalgOp op) {
  auto isLarge = [](Type type) {
    auto buffer = dyn_cast<MemRefType>(type);
    return buffer &&
           (!buffer.hasStaticShape() || buffer.getNumElements() >= minElements);
  };
  return op.hasPureBufferSemantics() &&
         llvm::any_of(op->getOperandTypes(), isLarge) &&
         llvm::all_of(*op.getBlock(), [](Operation &step) {
           return isa<memref::LoadOp>(step) || isMemoryEffectFree(&step);
         });
}

/// Makes a function that holds a copy of `op`, and lists what to pass to it.
static OwningOpRef<func::FuncOp> wrap(Operation *op,
                                      SmallVectorImpl<Value> &arguments) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  auto isConstant = [](Value value) {
    return matchPattern(value, m_Constant());
  };
  llvm::copy_if(used, std::back_inserter(arguments), std::not_fn(isConstant));

  OpBuilder b(op->getContext());
  auto function = func::FuncOp::create(
      op->getLoc(), "kernel",
      b.getFunctionType(ValueRange(arguments).getTypes(), {}));
  function.setPrivate();
  function->setAttr("passthrough", b.getStrArrayAttr({"noinline"}));
  b.setInsertionPointToStart(function.addEntryBlock());
  IRMapping mapping;
  mapping.map(arguments, function.getArguments());
  for (Value constant : llvm::make_filter_range(used, isConstant))
    b.clone(*constant.getDefiningOp(), mapping);
  b.clone(*op, mapping);
  func::ReturnOp::create(b, op->getLoc());
  return function;
}

/// Covers the types, the ops and how they are connected, so that few kernels
/// have to be compared.
static size_t hashBody(func::FuncOp function) {
  DenseMap<Value, unsigned> numbers;
  llvm::hash_code hash = hash_value(function.getFunctionType());
  auto define = [&](ValueRange values) {
    for (Value value : values)
      numbers.try_emplace(value, numbers.size());
  };
  define(function.getArguments());
  function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    hash =
        llvm::hash_combine(hash, OperationEquivalence::computeHash(
                                     op, OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::IgnoreLocations));
    for (Value operand : op->getOperands())
      hash = llvm::hash_combine(hash, numbers.lookup(operand));
    define(op->getResults());
    for (Region &region : op->getRegions())
      define(region.getArguments());
  });
  return hash;
}

/// The short form of `isRegionEquivalentTo` takes x + y for y + x, but the
/// order decides which of two NaNs comes out.
static bool haveSameBody(func::FuncOp x, func::FuncOp y) {
  IRMapping same;
  return OperationEquivalence::isRegionEquivalentTo(
      &x.getBody(), &y.getBody(),
      [&](Value a, Value b) { return success(same.lookupOrNull(a) == b); },
      [&](Value a, Value b) { same.map(a, b); },
      OperationEquivalence::IgnoreLocations);
}

LogicalResult outlineKernels(ModuleOp module) {
  SymbolTable symbols(module);
  std::unordered_multimap<size_t, func::FuncOp> byHash;
  auto findOrInsert = [&](OwningOpRef<func::FuncOp> function) {
    size_t hash = hashBody(*function);
    for (auto [_, known] : llvm::make_range(byHash.equal_range(hash)))
      if (haveSameBody(known, *function))
        return known;
    byHash.emplace(hash, *function);
    // The dot keeps the name apart from those of C.
    function->setName("kernel." + std::to_string(byHash.size()));
    symbols.insert(*function);
    return function.release();
  };
  for (auto caller : llvm::to_vector(module.getOps<func::FuncOp>())) {
    SmallVector<Operation *> kernels;
    caller.walk([&](linalg::LinalgOp op) {
      if (isKernel(op))
        kernels.push_back(op);
    });
    if (kernels.size() < minKernels)
      continue;
    for (Operation *op : kernels) {
      SmallVector<Value> arguments;
      func::FuncOp callee = findOrInsert(wrap(op, arguments));
      OpBuilder b(op);
      func::CallOp::create(b, op->getLoc(), callee, arguments);
      op->erase();
    }
  }
  return success();
}

} // namespace mlird::codegen
