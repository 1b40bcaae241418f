//===- Tuples.cpp - Takes tuples apart and drops tokens -------------------===//

#include "passes/stablehlo/ToLinalg/Tuples.h"

#include "passes/stablehlo/IR/ControlOps.h"
#include "passes/stablehlo/IR/Sdy.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace mlird::stablehlo {

/// With aliases, a few lines can spell a tuple of any size.
static constexpr size_t maxLeaves = 1 << 16;

static bool isPacked(Type type) { return isa<TupleType, TokenType>(type); }

/// Whether `op` means the same with more or fewer operands and results.
static bool isVariadic(Operation *op) {
  return isa<func::CallOp, func::ReturnOp, CaseOp, CompositeOp, CustomCallOp,
             IfOp, OptimizationBarrierOp, ReturnOp, WhileOp,
             sdy::ManualComputationOp, sdy::ReturnOp>(op) ||
         !op->isRegistered();
}

namespace {

class Flattener {
public:
  LogicalResult run(ModuleOp module);

private:
  struct Layout {
    SmallVector<Type> leaves;
    /// Where the leaves of each element start, and where the last ones end.
    SmallVector<size_t> starts = {0};
  };

  /// Makes sure that `layouts` has each of `types`.
  LogicalResult addLayouts(TypeRange types, Location location);
  const Layout &getLayout(Type type) { return layouts.find(type)->second; }
  SmallVector<Type> getLeaves(TypeRange types);

  /// Lets `flat` stand for `values`, each of which takes its share.
  void replace(ValueRange values, ValueRange flat);
  LogicalResult flattenSignature(func::FuncOp function);
  LogicalResult flattenValues(Operation *op);
  LogicalResult flattenBlock(Block &block);

  DenseMap<Type, Layout> layouts;
  DenseMap<Value, SmallVector<Value>> leaves;
  SmallVector<Operation *> oldOps;
  /// Each block, and the number of its first arguments that are replaced.
  SmallVector<std::pair<Block *, unsigned>> oldArguments;
};

} // namespace

LogicalResult Flattener::addLayouts(TypeRange types, Location location) {
  for (Type type : types) {
    if (layouts.contains(type))
      continue;
    Layout layout;
    if (auto tuple = dyn_cast<TupleType>(type)) {
      if (failed(addLayouts(tuple.getTypes(), location)))
        return failure();
      for (Type element : tuple) {
        layout.leaves.append(getLayout(element).leaves);
        layout.starts.push_back(layout.leaves.size());
        if (layout.leaves.size() > maxLeaves)
          return emitError(location)
                 << ErrorCode::CannotLower << "a tuple holds more than "
                 << maxLeaves << " tensors; stack them into fewer";
      }
    } else if (!isPacked(type)) {
      layout.leaves = {type};
    }
    layouts[type] = std::move(layout);
  }
  return success();
}

SmallVector<Type> Flattener::getLeaves(TypeRange types) {
  SmallVector<Type> flat;
  for (Type type : types)
    flat.append(getLayout(type).leaves);
  return flat;
}

void Flattener::replace(ValueRange values, ValueRange flat) {
  for (Value value : values) {
    size_t count = getLayout(value.getType()).leaves.size();
    if (isPacked(value.getType()))
      leaves[value] = llvm::to_vector(flat.take_front(count));
    else
      value.replaceAllUsesWith(flat.front());
    flat = flat.drop_front(count);
  }
}

LogicalResult Flattener::flattenSignature(func::FuncOp function) {
  TypeRange inputs = function.getArgumentTypes();
  TypeRange outputs = function.getResultTypes();
  if (llvm::none_of(inputs, isPacked) && llvm::none_of(outputs, isPacked))
    return success();
  if (failed(addLayouts(inputs, function.getLoc())) ||
      failed(addLayouts(outputs, function.getLoc())))
    return failure();

  Builder builder(function);
  auto repeat = [&](ArrayAttr attributes, TypeRange types) {
    SmallVector<Attribute> flat;
    for (auto [attribute, type] : llvm::zip_equal(attributes, types))
      flat.append(getLayout(type).leaves.size(), attribute);
    return builder.getArrayAttr(flat);
  };
  if (ArrayAttr attributes = function.getArgAttrsAttr())
    function.setArgAttrsAttr(repeat(attributes, inputs));
  if (ArrayAttr attributes = function.getResAttrsAttr())
    function.setResAttrsAttr(repeat(attributes, outputs));
  function.setFunctionType(
      builder.getFunctionType(getLeaves(inputs), getLeaves(outputs)));
  return success();
}

static InFlightDiagnostic refuse(Operation *op) {
  return emitError(op->getLoc())
         << ErrorCode::CannotLower << "'" << op->getName()
         << "' cannot pass a tuple or a token on; pass the tensors one by one";
}

LogicalResult Flattener::flattenValues(Operation *op) {
  if (llvm::none_of(op->getOperandTypes(), isPacked) &&
      llvm::none_of(op->getResultTypes(), isPacked))
    return success();
  if (failed(addLayouts(op->getResultTypes(), op->getLoc())))
    return failure();
  oldOps.push_back(op);

  if (auto get = dyn_cast<GetTupleElementOp>(op)) {
    auto tuple = leaves.find(get.getOperand());
    if (tuple == leaves.end())
      return refuse(op);
    size_t start = getLayout(get.getOperand().getType()).starts[get.getIndex()];
    size_t count = getLayout(get.getType()).leaves.size();
    replace(op->getResults(),
            llvm::to_vector(ArrayRef(tuple->second).slice(start, count)));
    return success();
  }

  SmallVector<Value> operands;
  for (Value operand : op->getOperands()) {
    if (!isPacked(operand.getType()))
      operands.push_back(operand);
    else if (auto found = leaves.find(operand); found != leaves.end())
      operands.append(found->second);
    else
      return refuse(op);
  }
  if (isa<AfterAllOp, CreateTokenOp, TupleOp, sdy::ReshardOp,
          sdy::ShardingConstraintOp>(op)) {
    replace(op->getResults(), operands);
    return success();
  }
  if (!isVariadic(op) || op->getNumSuccessors())
    return refuse(op);
  Operation *flat = OpBuilder(op).insert(Operation::create(
      op->getLoc(), op->getName(), getLeaves(op->getResultTypes()), operands,
      op->getRawDictionaryAttrs(), op->getPropertiesStorage(), {},
      op->getNumRegions()));
  for (auto [to, from] : llvm::zip_equal(flat->getRegions(), op->getRegions()))
    to.takeBody(from);
  replace(op->getResults(), flat->getResults());
  return success();
}

LogicalResult Flattener::flattenBlock(Block &block) {
  if (llvm::any_of(block.getArgumentTypes(), isPacked)) {
    SmallVector<Value> old(block.getArguments()), flat;
    for (Value argument : old) {
      if (failed(addLayouts(argument.getType(), argument.getLoc())))
        return failure();
      for (Type type : getLayout(argument.getType()).leaves)
        flat.push_back(block.addArgument(type, argument.getLoc()));
    }
    replace(old, flat);
    oldArguments.emplace_back(&block, old.size());
  }
  for (Operation &op : block) {
    if (auto function = dyn_cast<func::FuncOp>(op);
        function && failed(flattenSignature(function)))
      return failure();
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        if (failed(flattenBlock(inner)))
          return failure();
    if (failed(flattenValues(&op)))
      return failure();
  }
  return success();
}

LogicalResult Flattener::run(ModuleOp module) {
  if (failed(flattenBlock(*module.getBody())))
    return failure();
  // Only old ops still use old values, and each comes after what it uses.
  for (Operation *op : llvm::reverse(oldOps))
    op->erase();
  for (auto [block, count] : oldArguments)
    block->eraseArguments(0, count);
  return success();
}

LogicalResult flattenTuples(ModuleOp module) { return Flattener().run(module); }

} // namespace mlird::stablehlo
