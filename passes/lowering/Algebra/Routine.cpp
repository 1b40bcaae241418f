//===- Routine.cpp - Functions that update arrays in place ----------------===//

#include "passes/lowering/Algebra/Routine.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Updates.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mlird::lowering {

Place::operator Scalar() const {
  const Tensor &x = routine.getValue(slot);
  if (!position.empty())
    return extract(routine.b, x, position);
  return x ? Scalar(routine.b, x.getValue(), x.getElementType()) : Scalar();
}

const Place &Place::operator=(Scalar value) const {
  const Tensor &x = routine.getValue(slot);
  Emitter &b = routine.b;
  routine.setValue(slot, position.empty()
                             ? b.materialize(value, x.getElementType())
                             : insert(b, x, position, value).getValue());
  return *this;
}

Array::Array(Routine &routine, size_t slot)
    : routine(&routine), slot(slot),
      position(routine.getValue(slot).getRank()) {
  llvm::append_range(axes, llvm::seq(position.size()));
}

Dim Array::dim(size_t axis) const {
  return routine->getValue(slot).getShape()[axes[axis]];
}

Type Array::getElementType() const {
  return routine->getValue(slot).getElementType();
}

Array Array::fix(size_t axis, Dim index) const {
  Array view = *this;
  view.position[axes[axis]] = index;
  view.axes.erase(view.axes.begin() + axis);
  return view;
}

Array Array::transposedIf(bool swaps) const {
  Array view = *this;
  if (swaps)
    std::swap(view.axes[0], view.axes[1]);
  return view;
}

Place Array::operator()(Dim i) const {
  return {*routine, slot, fix(0, i).position};
}

void Routine::setValue(size_t slot, Value value) {
  Tensor &x = slots[slot];
  x = Tensor(b, value, x.getElementType(), x.getShape());
}

Place Routine::variable(Scalar initial, Type type) {
  slots.emplace_back(b, b.materialize(initial, type), type, Shape());
  return {*this, slots.size() - 1, {}};
}

Place Routine::variable(Scalar initial) {
  return variable(initial,
                  initial.getType() ? initial.getType() : b.getIndexType());
}

Array Routine::array(const Tensor &initial) {
  slots.push_back(initial);
  return {*this, slots.size() - 1};
}

Array Routine::array(ArrayRef<Dim> shape, Type type) {
  return array(
      Tensor(b, uninitialized(b, shape, type).getValue(), type, shape));
}

/// The ops of a region, before it is known which slots its op must carry.
struct Routine::Body {
  void addAssignedSlots(SetVector<size_t> &assigned) {
    for (auto [slot, value] : llvm::enumerate(last))
      if (value != block.getArgument(slot))
        assigned.insert(slot);
  }

  /// Moves the ops into `target`, where the `carried` slots start as
  /// `arguments` and the others have their values from outside. Gives the last
  /// values of the carried ones.
  SmallVector<Value> moveTo(Block *target, ArrayRef<size_t> carried,
                            ValueRange arguments) {
    SmallVector<Value> first = outside, yielded;
    for (auto [slot, argument] : llvm::zip(carried, arguments))
      first[slot] = argument;
    for (auto [argument, value] : llvm::zip(block.getArguments(), first))
      argument.replaceAllUsesWith(value);
    for (size_t slot : carried)
      yielded.push_back(resolve(last[slot], first));
    target->getOperations().splice(target->begin(), block.getOperations());
    return yielded;
  }

  Value resolve(Value value, ArrayRef<Value> first) {
    auto argument = dyn_cast<BlockArgument>(value);
    return argument && argument.getOwner() == &block
               ? first[argument.getArgNumber()]
               : value;
  }

  SmallVector<Value> getOutside(ArrayRef<size_t> carried) const {
    return llvm::map_to_vector(carried,
                               [&](size_t slot) { return outside[slot]; });
  }

  /// It has an argument for each slot.
  Block block;
  SmallVector<Value> outside, last;
};

void Routine::emitBody(Body &body, Statements statements) {
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToEnd(&body.block);
  Tensors before = slots;
  for (auto [slot, x] : llvm::enumerate(before)) {
    body.outside.push_back(x.getValue());
    setValue(slot, body.block.addArgument(x.getValue().getType(), b.getLoc()));
  }
  if (statements)
    statements();
  for (const Tensor &x : ArrayRef(slots).take_front(before.size()))
    body.last.push_back(x.getValue());
  slots = before;
}

void Routine::loop(Dim from, Dim to, function_ref<void(Dim)> statements) {
  if ((from >= to).is(true))
    return;
  Type index = b.getIndexType();
  Value low = b.materialize(from, index), high = b.materialize(to, index);
  if (b.hasFailed())
    return;
  Block counter;
  Value i = counter.addArgument(index, b.getLoc());
  Body body;
  emitBody(body, [&] { statements(Dim(b, i, index)); });
  if (b.hasFailed())
    return;
  SetVector<size_t> assigned;
  body.addAssignedSlots(assigned);
  ArrayRef<size_t> carried = assigned.getArrayRef();
  auto op = scf::ForOp::create(b, low, high, b.materialize(1, index),
                               body.getOutside(carried),
                               [](OpBuilder &, Location, Value, ValueRange) {});
  auto end = OpBuilder::atBlockEnd(op.getBody());
  scf::YieldOp::create(
      end, b.getLoc(),
      body.moveTo(op.getBody(), carried, op.getRegionIterArgs()));
  i.replaceAllUsesWith(op.getInductionVar());
  for (auto [slot, result] : llvm::zip(carried, op.getResults()))
    setValue(slot, result);
}

void Routine::loopDown(Dim from, Dim to, function_ref<void(Dim)> body) {
  Dim last = to - 1;
  loop(0, to - from, [&](Dim step) { body(last - step); });
}

void Routine::loopOver(Dim rows, Dim columns,
                       function_ref<void(Dim, Dim)> body) {
  loop(0, rows, [&](Dim i) { loop(0, columns, [&](Dim j) { body(i, j); }); });
}

void Routine::loopWhile(function_ref<Scalar()> condition,
                        Statements statements) {
  if (b.hasFailed())
    return;
  Body test, body;
  scf::ConditionOp exit;
  emitBody(test, [&] {
    if (Value holds = b.materialize(condition(), b.getI1Type()))
      exit = scf::ConditionOp::create(b, holds, ValueRange());
  });
  emitBody(body, statements);
  if (b.hasFailed())
    return;
  SetVector<size_t> assigned;
  body.addAssignedSlots(assigned);
  ArrayRef<size_t> carried = assigned.getArrayRef();
  SmallVector<Value> initial = body.getOutside(carried);
  auto op = scf::WhileOp::create(b, TypeRange(ValueRange(initial)), initial,
                                 nullptr, nullptr);
  exit.getArgsMutable().assign(
      test.moveTo(op.getBeforeBody(), carried, op.getBeforeArguments()));
  auto end = OpBuilder::atBlockEnd(op.getAfterBody());
  scf::YieldOp::create(
      end, b.getLoc(),
      body.moveTo(op.getAfterBody(), carried, op.getAfterArguments()));
  for (auto [slot, result] : llvm::zip(carried, op.getResults()))
    setValue(slot, result);
}

void Routine::when(Scalar condition, Statements ifTrue, Statements ifFalse) {
  if (std::optional<int64_t> known = condition.getConstant()) {
    if (Statements taken = *known ? ifTrue : ifFalse)
      taken();
    return;
  }
  Value holds = b.materialize(condition, b.getI1Type());
  if (b.hasFailed())
    return;
  Body arms[2];
  emitBody(arms[0], ifTrue);
  emitBody(arms[1], ifFalse);
  if (b.hasFailed())
    return;
  SetVector<size_t> assigned;
  for (Body &arm : arms)
    arm.addAssignedSlots(assigned);
  ArrayRef<size_t> carried = assigned.getArrayRef();
  SmallVector<Value> before = arms[0].getOutside(carried);
  auto op = scf::IfOp::create(b, TypeRange(ValueRange(before)), holds,
                              /*addThenBlock=*/true, /*addElseBlock=*/true);
  for (auto [arm, region] : llvm::zip(arms, op->getRegions())) {
    auto end = OpBuilder::atBlockEnd(&region.front());
    scf::YieldOp::create(end, b.getLoc(),
                         arm.moveTo(&region.front(), carried, before));
  }
  for (auto [slot, result] : llvm::zip(carried, op.getResults()))
    setValue(slot, result);
}

Dim Routine::findFirst(Dim from, Dim to, function_ref<Scalar(Dim)> matches) {
  Place next = variable(from), found = variable(to);
  loopWhile([&] { return next < found; },
            [&] {
              found = select(matches(next), next, found);
              next = next + 1;
            });
  return found;
}

/// The function takes the inputs, and then the dynamic sizes of all `results`.
static void defineRoutine(Emitter &caller, func::FuncOp function,
                          size_t inputCount, ArrayRef<RoutineResult> results,
                          RoutineBody body) {
  Emitter b(caller.getSource(), function.addEntryBlock());
  Routine routine(b);
  SmallVector<Array> inputArrays, resultArrays;
  for (Value input : function.getArguments().take_front(inputCount))
    inputArrays.push_back(routine.array(
        Tensor(b, input, cast<ShapedType>(input.getType()).getElementType())));
  size_t next = inputCount;
  for (const RoutineResult &result : results) {
    Shape shape = {inputArrays.front().dim(0)};
    for (const Dim &size : result.shape)
      shape.push_back(size.getValue() ? Dim(b, function.getArgument(next++),
                                            b.getIndexType())
                                      : size);
    resultArrays.push_back(routine.array(shape, widenType(result.elementType)));
  }
  body(routine, inputArrays, resultArrays);
  if (b.hasFailed())
    return caller.setError(b.getError());
  SmallVector<Value> returned;
  for (size_t index : llvm::seq(results.size()))
    returned.push_back(routine.getValue(inputCount + index).getValue());
  func::ReturnOp::create(b, returned);
}

/// A name such as "mlird.qr.f32.1x4x3.1x4x3.1x3", with the shapes of the inputs
/// and the results. No function of the source has it.
static std::string getRoutineName(Emitter &b, const Twine &name,
                                  FunctionType signature) {
  Type type = cast<ShapedType>(signature.getInput(0)).getElementType();
  auto complex = dyn_cast<ComplexType>(type);
  std::string full =
      llvm::formatv("mlird.{0}.{1}{2}", name.str(), complex ? "c" : "",
                    complex ? complex.getElementType() : type);
  for (ArrayRef<Type> ports : {signature.getInputs(), signature.getResults()})
    for (Type port : ports)
      if (auto tensor = dyn_cast<RankedTensorType>(port))
        for (auto [axis, size] : llvm::enumerate(tensor.getShape()))
          full += (axis == 0 ? "." : "x") +
                  (ShapedType::isStatic(size) ? std::to_string(size) : "n");
  while (b.getSource()->getParentOfType<ModuleOp>().lookupSymbol(full))
    full += ".";
  return full;
}

/// Null after an error.
static func::FuncOp findOrAddRoutine(Emitter &b, const Twine &name,
                                     FunctionType signature, size_t inputCount,
                                     ArrayRef<RoutineResult> results,
                                     RoutineBody body) {
  // The block that is being emitted may not be in its function yet.
  auto module = b.constant(b.getIndexAttr(0))
                    .getDefiningOp()
                    ->getParentOfType<ModuleOp>();
  std::string symbol = getRoutineName(b, name, signature);
  if (auto function = module.lookupSymbol<func::FuncOp>(symbol))
    return function;
  OwningOpRef<func::FuncOp> function =
      func::FuncOp::create(b.getLoc(), symbol, signature);
  function->setPrivate();
  // Inlining gives buffers their places in scratch memory, if they are static.
  function->setNoInline(
      !cast<ShapedType>(signature.getResult(0)).hasStaticShape());
  defineRoutine(b, *function, inputCount, results, body);
  if (b.hasFailed())
    return {};
  module.push_back(*function);
  return function.release();
}

static Shape prepend(ArrayRef<Dim> first, ArrayRef<Dim> rest) {
  Shape shape(first);
  llvm::append_range(shape, rest);
  return shape;
}

Tensors callRoutine(Emitter &b, const Twine &name, ArrayRef<Tensor> inputs,
                    ArrayRef<RoutineResult> results, RoutineBody body) {
  Tensors outputs(results.size(), b.placeholder());
  if (b.hasFailed())
    return outputs;
  ArrayRef<Dim> batch = ArrayRef(inputs.front().getShape()).drop_back(2);
  Dim count = product(batch);
  SmallVector<Value> operands;
  for (const Tensor &x : inputs) {
    Shape flat =
        prepend(count, ArrayRef(x.getShape()).drop_front(batch.size()));
    Tensor wide = convert(b, x, widenType(x.getElementType()));
    operands.push_back(reshape(b, wide, flat).getValue());
  }
  SmallVector<Type> resultTypes;
  for (const RoutineResult &result : results) {
    for (const Dim &size : result.shape)
      if (size.getValue())
        operands.push_back(size.getValue());
    resultTypes.push_back(tensorType(b, prepend(count, result.shape),
                                     widenType(result.elementType)));
  }
  if (b.hasFailed())
    return outputs;
  func::FuncOp function = findOrAddRoutine(
      b, name, b.getFunctionType(ValueRange(operands), resultTypes),
      inputs.size(), results, body);
  if (!function)
    return outputs;

  auto call = func::CallOp::create(b, function, operands);
  for (auto [output, result, value] :
       llvm::zip_equal(outputs, results, call.getResults())) {
    Tensor flat(b, value, widenType(result.elementType),
                prepend(count, result.shape));
    output = convert(b, reshape(b, flat, prepend(batch, result.shape)),
                     result.elementType);
  }
  return outputs;
}

} // namespace mlird::lowering
