//===- Calls.cpp - Shape inference across calls ---------------------------===//

#include "passes/lowering/Driver/ModuleLowering.h"

#include "passes/lowering/Builders/Bundle.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::lowering {

/// Past this many copies of one function, further calls hide their constants
/// from it, and past twice as many their sizes too. That bounds the output.
static constexpr size_t copiesPerStep = 32;

/// The value of a small integer constant, such as axes or a shape.
static ElementsAttr getSmallConstant(const Tensor &x) {
  ElementsAttr value;
  if (isKnown(x) && isInteger(x.getElementType()))
    matchPattern(x.getValue(), m_Constant(&value));
  return value;
}

/// Two calls with the same key can share a callee.
static std::vector<intptr_t> getKey(ArrayRef<Tensor> arguments) {
  std::vector<intptr_t> key;
  DenseMap<Value, intptr_t> sizeNumbers;
  for (const Tensor &x : arguments) {
    for (const void *part : {x.getValue().getType().getAsOpaquePointer(),
                             x.getElementType().getAsOpaquePointer(),
                             getSmallConstant(x).getAsOpaquePointer()})
      key.push_back(reinterpret_cast<intptr_t>(part));
    for (const Dim &size : x.getShape())
      if (Value value = size.getValue())
        key.push_back(
            sizeNumbers.try_emplace(value, sizeNumbers.size()).first->second);
  }
  return key;
}

/// `x` behind a cast, which hides its elements and, if asked, its sizes.
static Tensor obscure(Emitter &b, const Tensor &x, bool hideSizes) {
  auto type = dyn_cast<RankedTensorType>(x.getValue().getType());
  if (!type || !(hideSizes || getSmallConstant(x)))
    return x;
  if (hideSizes)
    type = type.clone(SmallVector<int64_t>(x.getRank(), ShapedType::kDynamic));
  return Tensor(b, tensor::CastOp::create(b, type, x.getValue()),
                x.getElementType());
}

Tensors ModuleLowering::call(FunctionLowering &caller, FlatSymbolRefAttr callee,
                             ArrayRef<Tensor> arguments) {
  Emitter &b = caller.getEmitter();
  func::FuncOp from = findFunction(callee);
  if (!from)
    b.fail("there is no function '{0}'", callee.getValue());
  else if (from.getNumArguments() != arguments.size())
    b.fail("'{0}' takes {1} arguments, but gets {2}", callee.getValue(),
           from.getNumArguments(), arguments.size());
  for (auto [index, x] : llvm::enumerate(arguments)) {
    b.require(static_cast<bool>(x), "argument {0} is omitted", index);
    b.require(!isBundle(x), "argument {0} must be a tensor", index);
  }
  if (b.hasFailed())
    return {};
  if (callees[from].isBeingLowered || !from.getBody().hasOneBlock())
    return callDeclared(caller, from, arguments);
  return callSpecialized(b, from, arguments);
}

void ModuleLowering::specialize(Instance &instance, func::FuncOp from,
                                ArrayRef<Tensor> arguments, bool isTentative) {
  llvm::SaveAndRestore active(callees[from].isBeingLowered, true);
  SmallVector<Type> types;
  for (const Tensor &x : arguments)
    types.push_back(x.getValue().getType());
  instance.function = addFunction(from, from.getName(), types);
  FunctionLowering lowering(*this, from, instance.function);
  Emitter &b = lowering.getEmitter();
  b.isTentative = isTentative;

  DenseMap<Value, Dim> sizes;
  for (auto [x, parameter] :
       llvm::zip_equal(arguments, instance.function.getArguments())) {
    Shape shape = Tensor(b, parameter, x.getElementType()).getShape();
    for (auto [size, outer] : llvm::zip(shape, x.getShape()))
      if (outer.getValue())
        size = sizes.try_emplace(outer.getValue(), size).first->second;
    ElementsAttr known = getSmallConstant(x);
    instance.arguments.emplace_back(b, known ? b.constant(known) : parameter,
                                    x.getElementType(), shape);
  }
  instance.results = lowering.lowerInferringResults(instance.arguments);
  instance.error = b.getError();
}

Tensors ModuleLowering::callSpecialized(Emitter &b, func::FuncOp from,
                                        ArrayRef<Tensor> arguments) {
  auto &instances = callees[from].specialized;
  Tensors passed(arguments);
  if (instances.size() >= copiesPerStep && !instances.contains(getKey(passed)))
    for (Tensor &x : passed)
      x = obscure(b, x, /*hideSizes=*/instances.size() >= 2 * copiesPerStep);
  auto [entry, isNew] = instances.try_emplace(getKey(passed));
  Instance &instance = entry->second;
  if (isNew)
    specialize(instance, from, passed, b.isTentative);
  if (instance.error) {
    b.setError(instance.error);
    return {};
  }

  // What the callee hands back unchanged is known to the caller.
  DenseMap<Value, Tensor> forwarded;
  DenseMap<Value, Dim> sizes;
  for (auto [inner, outer] : llvm::zip_equal(instance.arguments, arguments)) {
    forwarded[inner.getValue()] = outer;
    for (auto [size, known] : llvm::zip(inner.getShape(), outer.getShape()))
      if (size.getValue())
        sizes[size.getValue()] = known;
  }
  auto op = func::CallOp::create(
      b, instance.function,
      llvm::map_to_vector(passed, std::mem_fn(&Tensor::getValue)));
  Tensors results;
  for (auto [inner, value] :
       llvm::zip_equal(instance.results, op.getResults())) {
    Type element = inner.getElementType();
    if (Tensor same = forwarded.lookup(inner.getValue())) {
      results.emplace_back(b, same.getValue(), element, same.getShape());
      continue;
    }
    ElementsAttr known = getSmallConstant(inner);
    Tensor result(b, known ? b.constant(known) : value, element);
    Shape shape = result.getShape();
    for (auto [size, innerSize] : llvm::zip(shape, inner.getShape()))
      if (innerSize.getValue())
        size = sizes.try_emplace(innerSize.getValue(), size).first->second;
    results.push_back(shape.empty() ? result : assumeShape(b, result, shape));
  }
  return results;
}

std::optional<Emitter::Error> ModuleLowering::lowerAsDeclared(func::FuncOp from,
                                                              func::FuncOp to) {
  SmallVector<Type> types[2];
  for (bool isResult : {false, true}) {
    for (auto [index, type] : llvm::enumerate(
             isResult ? from.getResultTypes() : from.getArgumentTypes())) {
      std::string problem;
      types[isResult].push_back(lowerDeclaredType(type, problem));
      if (!problem.empty())
        return Emitter::Error{
            from, llvm::formatv("{0} {1} {2}", isResult ? "result" : "argument",
                                index, problem)};
    }
  }
  to.setFunctionType(FunctionType::get(to.getContext(), types[0], types[1]));
  if (from.isExternal())
    return std::nullopt;
  FunctionLowering lowering(*this, from, to);
  lowering.lowerAsDeclared();
  return lowering.getEmitter().getError();
}

/// For a callee that is recursive, external or has several blocks.
Tensors ModuleLowering::callDeclared(FunctionLowering &caller,
                                     func::FuncOp from,
                                     ArrayRef<Tensor> arguments) {
  Emitter &b = caller.getEmitter();
  Callee &callee = callees[from];
  if (!callee.declared) {
    llvm::SaveAndRestore active(callee.isBeingLowered, true);
    callee.declared = {addFunction(from, from.getName(), {})};
    callee.declared->error = lowerAsDeclared(from, callee.declared->function);
  }
  if (callee.declared->error)
    b.setError(callee.declared->error);

  SmallVector<Value> operands;
  for (auto [x, type] : llvm::zip_equal(arguments, from.getArgumentTypes()))
    operands.push_back(caller.adapt(x, type));
  if (b.hasFailed())
    return {};
  auto op = func::CallOp::create(b, callee.declared->function, operands);
  Tensors results;
  for (auto [value, type] :
       llvm::zip_equal(op.getResults(), from.getResultTypes()))
    results.emplace_back(b, value, getElementTypeOrSelf(type));
  return results;
}

} // namespace mlird::lowering
