//===- FunctionLowering.cpp - Lowers one function body --------------------===//

#include "passes/lowering/Driver/FunctionLowering.h"

#include "passes/lowering/Builders/Bundle.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Driver/Fork.h"
#include "passes/lowering/Driver/ModuleLowering.h"
#include "passes/lowering/Driver/Node.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::lowering {

/// Regions and calls are lowered by recursion, so their depth is limited.
static constexpr int maxDepth = 200;
/// Inlining could take time that is exponential in the depth of the calls.
static constexpr int64_t maxInlinedCalls = 100'000;

Type lowerDeclaredType(Type type, std::string &problem) {
  if (isa<UnrankedTensorType>(type))
    problem = llvm::formatv("stays unranked: its type is {0}", type);
  else if (!isStorable(isa<TensorType>(type) ? getElementTypeOrSelf(type)
                                             : type))
    problem = llvm::formatv("has the unsupported type {0}", type);
  else
    return lowerType(type);
  return {};
}

FunctionLowering::FunctionLowering(ModuleLowering &module, func::FuncOp source,
                                   func::FuncOp target)
    : module(module), source(source), target(target),
      b(source, target.addEntryBlock()), opBlock(b.getInsertionBlock()) {}

const FrontEnd &FunctionLowering::getFrontEnd() const {
  return module.getFrontEnd();
}

Tensors FunctionLowering::lowerInferringResults(ArrayRef<Tensor> arguments) {
  Tensors results = inlineRegion(source.getBody(), arguments);
  SmallVector<Value> returned;
  for (auto [index, result] : llvm::enumerate(results)) {
    b.require(static_cast<bool>(result), "result {0} is omitted", index);
    b.require(!isBundle(result),
              "result {0} is a sequence or an optional, but must be a tensor",
              index);
    returned.push_back(result.getValue());
  }
  if (b.hasFailed())
    return {};
  func::ReturnOp::create(b, returned);
  target.setFunctionType(b.getFunctionType(target.getArgumentTypes(),
                                           ValueRange(returned).getTypes()));
  return results;
}

void FunctionLowering::lowerAsDeclared() {
  copyRegion(source.getBody(), target.getBody());
}

/// Lets `change` edit the question in the error of `b`, if there is one.
static void
editQuestion(Emitter &b,
             function_ref<void(std::optional<Emitter::Question> &)> change) {
  if (!b.hasFailed() || !b.getError()->question)
    return;
  Emitter::Error error = *b.getError();
  change(error.question);
  b.setError(std::move(error));
}

Tensors FunctionLowering::inlineRegion(Region &region,
                                       ArrayRef<Tensor> arguments) {
  if (!b.require(region.hasOneBlock() && !region.front().empty(),
                 "expected a body of one block") ||
      !b.require(region.getNumArguments() == arguments.size(),
                 "expected a body with {0} arguments, but it has {1}",
                 arguments.size(), region.getNumArguments()))
    return {};
  Operation *op = &region.front().front(), *exit = &region.front().back();
  if (!resumed.empty() && resumed.back()->getParentRegion() == &region)
    op = resumed.pop_back_val();
  else
    for (auto [parameter, x] : llvm::zip(region.getArguments(), arguments))
      define(parameter, x);

  // To take up a question, the op around this region runs again and comes
  // straight back here. So this must be all that it has lowered.
  bool canResume = bodyCount++ == 0 && b.getInsertionBlock() == opBlock;
  size_t answerCount = b.answers.size();
  while (op != exit && !b.hasFailed()) {
    Operation *current = std::exchange(op, lowerFrom(op));
    editQuestion(b, [&](auto &question) {
      question->interrupted.push_back(current);
      if (!canResume)
        question.reset();
    });
  }
  if (!b.hasFailed() || !b.getError()->question)
    b.answers.truncate(answerCount);
  return requireOperands(exit) ? lookupOperands(exit) : Tensors();
}

/// Whether a call takes or gives tensors of the front end's own types, such as
/// lists. Those are bundles, which cannot cross a call.
static bool passesBundles(func::FuncOp function, const FrontEnd &frontEnd) {
  auto isOwn = [&](Type type) {
    Type element = getElementTypeOrSelf(type);
    return isa<TensorType>(type) && !isStorable(element) &&
           frontEnd.ownsDialect(element.getDialect().getNamespace());
  };
  return llvm::any_of(function.getArgumentTypes(), isOwn) ||
         llvm::any_of(function.getResultTypes(), isOwn);
}

Tensors FunctionLowering::call(FlatSymbolRefAttr callee,
                               ArrayRef<Tensor> arguments) {
  if (b.hasFailed())
    return {};
  func::FuncOp function = module.findFunction(callee);
  // The callee's own copy computes in the types that it declares.
  if (widensFloats && function)
    return inlineRegion(function.getBody(), arguments);
  if (function && function != source && function.getBody().hasOneBlock() &&
      passesBundles(function, getFrontEnd()) &&
      inlined.insert(function).second) {
    Tensors results;
    if (b.require(++module.inlinedCalls <= maxInlinedCalls,
                  "too many nested calls and loops pass lists or optionals"))
      results = inlineRegion(function.getBody(), arguments);
    inlined.erase(function);
    return results;
  }
  Tensors results = module.call(*this, callee, arguments);
  if (!b.hasFailed() || !b.getError()->question || function == source ||
      !function.getBody().hasOneBlock() || !inlined.insert(function).second) {
    ++bodyCount;
    editQuestion(b, [](auto &question) { question.reset(); });
    return results;
  }
  // The ranks of its results depend on a case, which the caller must carry on.
  b.setError(std::nullopt);
  results = inlineRegion(function.getBody(), arguments);
  inlined.erase(function);
  return results;
}

Tensor FunctionLowering::widened(const Tensor &x) {
  return widensFloats && x ? convert(b, x, widenType(x.getElementType())) : x;
}

Tensors FunctionLowering::lookupOperands(Operation *op) {
  Tensors operands;
  for (Value operand : op->getOperands())
    operands.push_back(lookup(operand));
  return operands;
}

Operation *FunctionLowering::lowerFrom(Operation *op) {
  if (b.hasFailed())
    return op->getNextNode();
  lowerOp(op);
  Operation *next = op->getNextNode();
  if (b.hasFailed() && b.getError()->question && next)
    next = Fork(*this, op).lower();
  if (!b.hasFailed())
    return next;
  bool mayBeAnswered = b.getError()->question && module.depth > 0;
  if (module.getSurvey() && !b.isTentative && !mayBeAnswered)
    goOnAfterFailure(op);
  return op->getNextNode();
}

void FunctionLowering::lowerOp(Operation *op) {
  Operation *outer = b.getSource();
  b.setSource(op);
  llvm::SaveAndRestore deeper(module.depth, module.depth + 1);
  llvm::SaveAndRestore bodies(bodyCount, 0);
  llvm::SaveAndRestore block(opBlock, b.getInsertionBlock());
  OpBuilder::InsertPoint point = b.saveInsertionPoint();
  Tensors results;
  if (requireOperands(op) &&
      b.require(module.depth <= maxDepth,
                "calls and regions nest deeper than the limit of {0}",
                maxDepth))
    results = dispatch(op);

  // An operator may leave out optional results, as long as nothing uses them.
  results.resize(op->getNumResults());
  for (auto [result, x] : llvm::zip_equal(op->getResults(), results)) {
    b.require(x || result.use_empty() || isa<NoneType>(result.getType()),
              "result {0} is not supported", result.getResultNumber());
    define(result, x);
  }
  if (b.hasFailed())
    b.restoreInsertionPoint(point);
  // A question from inside a loop has no one answer out here.
  editQuestion(b, [&](auto &question) {
    if (question->block != opBlock)
      question.reset();
  });
  resumed.clear();
  b.setSource(outer);
}

bool FunctionLowering::requireOperands(Operation *op) {
  if (llvm::none_of(op->getOperands(),
                    [&](Value operand) { return lost.contains(operand); }))
    return true;
  b.fail("");
  return false;
}

/// Whether a user of such a result could ask for its elements at compile time.
static bool mayBeFolded(RankedTensorType type) {
  return type.hasStaticShape() && type.getNumElements() <= maxFoldedElements &&
         type.getElementType().isInteger();
}

/// The users of a result are still checked if its declared type says enough.
void FunctionLowering::goOnAfterFailure(Operation *op) {
  Emitter::Error error = *b.getError();
  if (!isConsequence(error))
    module.getSurvey()->note(
        error.source->getLoc(), error.message,
        getName(error.code.value_or(ErrorCode::CannotLower)));
  b.setError(std::nullopt);
  for (Value result : op->getResults()) {
    auto type = dyn_cast<RankedTensorType>(result.getType());
    std::string problem;
    Type lowered = type ? lowerDeclaredType(type, problem) : Type();
    if (!lowered || !getFrontEnd().trustsDeclaredShapes() ||
        mayBeFolded(type)) {
      lost.insert(result);
      continue;
    }
    auto standIn = UnrealizedConversionCastOp::create(b, lowered, ValueRange());
    define(result, Tensor(b, standIn.getResult(0), type.getElementType()));
  }
}

Tensors FunctionLowering::dispatch(Operation *op) {
  if (const Lowering *lower = getFrontEnd().findOperator(op)) {
    Node node(*this, op);
    Tensors results = (*lower)(b, node);
    node.checkAllRead();
    return results;
  }
  if (!isOutputOp(op) && !op->hasTrait<OpTrait::IsTerminator>())
    return {b.fail(ErrorCode::UnsupportedOperator, "unsupported operator")};
  if (auto callOp = dyn_cast<func::CallOp>(op))
    return call(callOp.getCalleeAttr(), lookupOperands(op));
  if (auto cast = dyn_cast<tensor::CastOp>(op))
    return {
        refine(lookup(cast.getSource()), cast.getType(), /*useShape=*/true)};
  if (auto constantOp = dyn_cast<arith::ConstantOp>(op))
    if (auto value = dyn_cast<ElementsAttr>(constantOp.getValue()))
      return {constant(b, value)};
  return copyOp(op);
}

void FunctionLowering::define(Value source, const Tensor &x) {
  lost.erase(source);
  values[source] = conform(x, source.getType());
}

Tensor FunctionLowering::conform(const Tensor &x, Type declared) {
  return refine(widened(x), declared, getFrontEnd().trustsDeclaredShapes());
}

Tensor FunctionLowering::refine(const Tensor &x, Type declared, bool useShape) {
  // A front end's own types, such as lists, say nothing about the tensor that
  // stands for them.
  Type element = getElementTypeOrSelf(declared);
  if (widensFloats)
    element = widenType(element);
  if (!x || !isStorable(element) ||
      !b.require(normalizeType(element) == x.getElementType(),
                 "a value is declared with elements of {0}, but they are {1}",
                 element, x.getElementType()))
    return x;
  auto type = dyn_cast<RankedTensorType>(declared);
  if (!useShape || !type)
    return x;
  if (failed(verifyCompatibleShape(type, x.getValue().getType())))
    return b.fail("a value is declared as {0}, but its shape is {1}", declared,
                  describe(x.getShape()));
  Shape shape = x.getShape();
  for (auto [size, declaredSize] : llvm::zip_equal(shape, type.getShape()))
    if (ShapedType::isStatic(declaredSize))
      size = declaredSize;
  return requireShape(b, x, shape);
}

Value FunctionLowering::adapt(const Tensor &x, Type type) {
  std::string problem;
  Type lowered = lowerDeclaredType(type, problem);
  b.require(x && lowered, "an operand {0}", problem);
  Value value = refine(x, type, /*useShape=*/true).getValue();
  if (b.hasFailed() || value.getType() == lowered)
    return value;
  return tensor::CastOp::create(b, lowered, value);
}

Tensors FunctionLowering::copyOp(Operation *op) {
  SmallVector<Value> operands;
  for (Value operand : op->getOperands())
    operands.push_back(adapt(lookup(operand), operand.getType()));
  SmallVector<Type> types;
  for (OpResult result : op->getResults()) {
    std::string problem;
    types.push_back(lowerDeclaredType(result.getType(), problem));
    b.require(problem.empty(), "result {0} {1}", result.getResultNumber(),
              problem);
  }
  b.require(isOutputOp(op), "this terminator cannot end an upstream op");
  if (b.hasFailed())
    return {};

  Operation *copy = b.insert(op->cloneWithoutRegions());
  copy->setOperands(operands);
  for (BlockOperand &successor : copy->getBlockOperands())
    successor.set(blocks.lookup(successor.get()));
  for (auto [from, to] : llvm::zip_equal(op->getRegions(), copy->getRegions()))
    copyRegion(from, to);
  Tensors results;
  for (auto [result, type, declared] :
       llvm::zip_equal(copy->getResults(), types, op->getResultTypes())) {
    result.setType(type);
    results.emplace_back(b, result, getElementTypeOrSelf(declared));
  }
  return results;
}

void FunctionLowering::copyRegion(Region &from, Region &to) {
  if (from.empty())
    return;
  // In this order, definitions come before their uses.
  llvm::ReversePostOrderTraversal<Block *> order(&from.front());
  for (Block *block : order) {
    if (block->isEntryBlock() && !to.empty()) {
      blocks[block] = &to.front();
      continue;
    }
    Block *copy = blocks[block] = &to.emplaceBlock();
    for (BlockArgument argument : block->getArguments()) {
      std::string problem;
      Type type = lowerDeclaredType(argument.getType(), problem);
      if (!b.require(problem.empty(), "block argument {0} {1}",
                     argument.getArgNumber(), problem))
        return;
      copy->addArgument(type, argument.getLoc());
    }
  }
  OpBuilder::InsertionGuard guard(b);
  for (Block *block : order) {
    b.setInsertionPointToEnd(blocks[block]);
    for (auto [argument, copy] :
         llvm::zip_equal(block->getArguments(), blocks[block]->getArguments()))
      values[argument] =
          Tensor(b, copy, getElementTypeOrSelf(argument.getType()));
    size_t answerCount = b.answers.size();
    for (Operation *op = block->empty() ? nullptr : &block->front(); op;)
      op = lowerFrom(op);
    b.answers.truncate(answerCount);
  }
}

} // namespace mlird::lowering
