//===- OutlineKernels.cpp - Gives kernels functions of their own ----------===//

#include "passes/codegen/Kernels/Attributes.h"
#include "passes/codegen/Kernels/Nest.h"
#include "passes/codegen/Kernels/Steps.h"
#include "passes/codegen/Nodes/NodeName.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringSet.h"

#include <unordered_map>

using namespace mlir;

namespace mlird::codegen {

/// A function with fewer kernels compiles quickly as it is.
constexpr size_t minKernels = 12;
/// LLVM unrolls a smaller op away, where a call would cost more than the work.
constexpr int64_t minElements = 64;
/// Beside this many trips, a call costs nothing.
constexpr uint64_t minTripsToProfile = 65536;
constexpr size_t maxNodeBytes = 100;

static bool isGroup(Operation *op) {
  return isa<scf::ExecuteRegionOp>(op) && op->hasAttr(groupAttribute) &&
         op->getNumResults() == 0;
}

/// The linalg ops of a group, or `op` itself.
static SmallVector<linalg::LinalgOp> getSteps(Operation *op) {
  if (auto single = dyn_cast<linalg::LinalgOp>(op))
    return {single};
  return llvm::to_vector(op->getRegion(0).getOps<linalg::LinalgOp>());
}

/// The op that does most of the work of a kernel.
static linalg::LinalgOp getMainStep(Operation *kernel) {
  SmallVector<linalg::LinalgOp> steps = getSteps(kernel);
  for (linalg::LinalgOp step : steps)
    if (step.getNumReductionLoops() > 0)
      return step;
  return steps.back();
}

/// An assertion is left in place, since two that look alike differ in location.
static bool isKernel(Operation *op) {
  auto isLarge = [](Type type) {
    auto buffer = dyn_cast<MemRefType>(type);
    return buffer &&
           (!buffer.hasStaticShape() || buffer.getNumElements() >= minElements);
  };
  auto hasLargeOperand = [&](linalg::LinalgOp step) {
    return llvm::any_of(step->getOperandTypes(), isLarge);
  };
  auto onlyComputes = [](linalg::LinalgOp step) {
    return step.hasPureBufferSemantics() &&
           llvm::all_of(*step.getBlock(), [](Operation &inner) {
             return isa<memref::LoadOp>(inner) || isMemoryEffectFree(&inner);
           });
  };
  SmallVector<linalg::LinalgOp> steps = getSteps(op);
  return llvm::any_of(steps, hasLargeOperand) &&
         llvm::all_of(steps, onlyComputes);
}

/// Whether to outline `op` only so that a profile shows it. LLVM cannot tell
/// that the arguments of a function are apart, and would then keep the totals
/// of a scalar reduction in memory.
static bool isFreeToOutline(Operation *kernel) {
  linalg::LinalgOp op = getMainStep(kernel);
  uint64_t trips = 1;
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  for (int64_t extent : extents)
    if (ShapedType::isStatic(extent))
      trips = llvm::SaturatingMultiply<uint64_t>(trips, extent);
  // A product of dynamic size takes much of the stack, even in a loop.
  bool isElementwise = op.getNumReductionLoops() == 0;
  if (trips < minTripsToProfile &&
      (ShapedType::isStaticShape(extents) ||
       (isElementwise && op->getParentOfType<LoopLikeOpInterface>())))
    return false;
  if (isElementwise)
    return true;
  auto decline = [](const Twine &) { return failure(); };
  FailureOr<Nest> nest = Nest::match(op, /*reassociate=*/true, decline);
  return succeeded(nest) && succeeded(nest->checkForVectors(decline)) &&
         nest->getCombiner();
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

/// "/encoder/Conv+relu" gives "encoder_Conv_relu", which any tool can take.
static std::string spellForSymbol(StringRef node) {
  std::string name;
  for (char byte : node)
    if (llvm::isAlnum(byte))
      name += byte;
    else if (!name.empty() && name.back() != '_')
      name += '_';
  return StringRef(name).rtrim('_').take_front(maxNodeBytes).str();
}

/// Names the function that `ops` share. The prefix keeps the name apart from
/// those of C, of LLVM and of the assembler.
static std::string nameKernel(ArrayRef<Operation *> ops) {
  std::string name = "kernel";
  llvm::StringSet<> nodes;
  for (Operation *op : ops)
    nodes.insert(getNodeName(op->getLoc()));
  std::string first = spellForSymbol(getNodeName(ops.front()->getLoc()));
  name += "." + (first.empty() ? "unnamed" : first);
  if (Operation *step = getMainStep(ops.front()); !isa<linalg::GenericOp>(step))
    name += "." + step->getName().stripDialect().str();
  if (nodes.size() > 1)
    name += ".and_" + std::to_string(nodes.size() - 1) + "_more";
  return name;
}

static SmallVector<Operation *> findKernels(func::FuncOp function) {
  SmallVector<Operation *> kernels;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isGroup(op) && !isa<linalg::LinalgOp>(op))
      return WalkResult::advance();
    if (isKernel(op))
      kernels.push_back(op);
    return WalkResult::skip();
  });
  if (kernels.size() < minKernels)
    llvm::erase_if(kernels, std::not_fn(isFreeToOutline));
  return kernels;
}

namespace {
/// A function, and the ops that will call it.
struct SharedKernel {
  OwningOpRef<func::FuncOp> function;
  SmallVector<Operation *> ops;
  SmallVector<SmallVector<Value>> arguments;
};
} // namespace

static std::vector<SharedKernel> findSharedKernels(ModuleOp module) {
  std::vector<SharedKernel> kernels;
  std::unordered_multimap<size_t, size_t> byHash;
  auto findOrAdd = [&](OwningOpRef<func::FuncOp> function) -> SharedKernel & {
    size_t hash = hashBody(*function);
    for (auto [_, known] : llvm::make_range(byHash.equal_range(hash)))
      if (haveSameBody(*kernels[known].function, *function))
        return kernels[known];
    byHash.emplace(hash, kernels.size());
    return kernels.emplace_back(SharedKernel{std::move(function), {}, {}});
  };
  for (auto caller : module.getOps<func::FuncOp>()) {
    for (Operation *op : findKernels(caller)) {
      SmallVector<Value> arguments;
      SharedKernel &kernel = findOrAdd(wrap(op, arguments));
      kernel.ops.push_back(op);
      kernel.arguments.push_back(std::move(arguments));
    }
  }
  return kernels;
}

LogicalResult outlineKernels(ModuleOp module) {
  SymbolTable symbols(module);
  llvm::StringMap<int> counts;
  for (SharedKernel &kernel : findSharedKernels(module)) {
    std::string name = nameKernel(kernel.ops);
    if (int count = ++counts[name]; count > 1)
      name += "." + std::to_string(count);
    func::FuncOp callee = kernel.function.release();
    callee.setName(name);
    symbols.insert(callee);
    for (auto [op, arguments] : llvm::zip_equal(kernel.ops, kernel.arguments)) {
      OpBuilder b(op);
      func::CallOp::create(b, op->getLoc(), callee, arguments);
      op->erase();
    }
  }
  return success();
}

} // namespace mlird::codegen
