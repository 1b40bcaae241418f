//===- Builder.cpp - Numbers, checks, calls and loops ---------------------===//

#include "passes/plain/Builder.h"

#include "passes/codegen/Library/Invokers.h"
#include "passes/codegen/Nodes/NodeName.h"
#include "passes/codegen/Target/ByteWidth.h"

using namespace mlir;

namespace mlird::plain {

PlainTypes::PlainTypes(MLIRContext *context) : LLVMTypeConverter(context) {
  addConversion([](TensorType type) -> Type {
    return LLVM::LLVMPointerType::get(type.getContext());
  });
}

Builder::Builder(ModuleOp module)
    : ImplicitLocOpBuilder(module.getLoc(), module.getContext()),
      converter(module.getContext()), symbols(module),
      strings(module, "mlird.message.") {}

void Builder::startAt(Operation *op) {
  setInsertionPoint(op);
  setLoc(op->getLoc());
  opName = op->getName().getStringRef();
}

Value Builder::castTo(Type type, Value value) {
  if (value.getType() == type)
    return value;
  if (auto back = value.getDefiningOp<UnrealizedConversionCastOp>();
      back && back.getNumOperands() == 1 && back.getNumResults() == 1 &&
      back.getOperand(0).getType() == type)
    return back.getOperand(0);
  return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
}

//===----------------------------------------------------------------------===//
// Words
//===----------------------------------------------------------------------===//

Word Builder::toWord(OpFoldResult number) {
  if (std::optional<int64_t> known = getConstantIntValue(number))
    return word(*known);
  auto value = cast<Value>(number);
  if (value.getType().isIndex() || value.getType().isInteger(64))
    return castTo(getI64Type(), value);
  return castTo(getI64Type(),
                arith::IndexCastOp::create(*this, getIndexType(), value));
}

Words Builder::toWords(ArrayRef<OpFoldResult> numbers) {
  return llvm::map_to_vector(numbers,
                             [&](OpFoldResult n) { return toWord(n); });
}

Words Builder::toWords(ValueRange numbers) {
  return llvm::map_to_vector(numbers, [&](Value n) { return toWord(n); });
}

Value Builder::get(Word word) {
  if (auto value = dyn_cast<Value>(word))
    return value;
  return LLVM::ConstantOp::create(*this, getI64Type(), cast<Attribute>(word));
}

template <typename Op>
Word Builder::combine(Word x, Word y) {
  Value left = get(x), right = get(y);
  return Op::create(*this, left, right).getResult();
}

Word Builder::add(Word x, Word y) {
  std::optional<uint64_t> a = getConstantIntValue(x),
                          b = getConstantIntValue(y);
  if (a && b)
    return word(int64_t(*a + *b));
  return a == 0U ? y : b == 0U ? x : combine<LLVM::AddOp>(x, y);
}

Word Builder::subtract(Word x, Word y) { return add(x, multiply(y, word(-1))); }

Word Builder::multiply(Word x, Word y) {
  std::optional<uint64_t> a = getConstantIntValue(x),
                          b = getConstantIntValue(y);
  if (a && b)
    return word(int64_t(*a * *b));
  if (a == 1U || b == 0U)
    return y;
  return a == 0U || b == 1U ? x : combine<LLVM::MulOp>(x, y);
}

Word Builder::getBytes(Type element) {
  if (element.isIntOrIndexOrFloat() || isa<ComplexType>(element))
    if (int64_t bytes = codegen::getByteWidth(element);
        llvm::isPowerOf2_64(bytes))
      return word(bytes);
  Value null = LLVM::ZeroOp::create(*this, getPointerType());
  Value next = getAddress(null, getStoredType(element), word(1));
  return LLVM::PtrToIntOp::create(*this, getI64Type(), next).getResult();
}

//===----------------------------------------------------------------------===//
// Checks
//===----------------------------------------------------------------------===//

static bool isKnown(Predicate predicate, Word x, Word y) {
  std::optional<int64_t> a = getConstantIntValue(x), b = getConstantIntValue(y);
  switch (predicate) {
  case Predicate::eq:
    return x == y;
  case Predicate::sle:
    return a && b && *a <= *b;
  case Predicate::ult:
    return a && b && uint64_t(*a) < uint64_t(*b);
  default:
    return false;
  }
}

Value Builder::test(Predicate predicate, Word x, Word y) {
  if (isKnown(predicate, x, y))
    return nullptr;
  Value left = get(x), right = get(y);
  return LLVM::ICmpOp::create(*this, predicate, left, right);
}

Value Builder::both(Value x, Value y) {
  if (!x || !y)
    return x ? x : y;
  return LLVM::AndOp::create(*this, x, y);
}

Value Builder::either(Value x, Value y) {
  return x && y ? LLVM::OrOp::create(*this, x, y) : Value();
}

Value Builder::getMessage(const Twine &problem) {
  std::string node = codegen::getNodeName(getLoc()), format;
  std::string subject = node.empty()
                            ? opName.str()
                            : ("node '" + node + "' (" + opName + ")").str();
  for (char byte : subject)
    format.append(byte == '%' ? 2 : 1, byte);
  return getText((format + ": " + problem).str());
}

void Builder::require(Value condition, const Twine &problem, Word x, Word y) {
  if (condition)
    call("require", nullptr,
         {LLVM::ZExtOp::create(*this, getI64Type(), condition),
          getMessage(problem), get(x ? x : word(0)), get(y ? y : word(0))});
}

void Builder::requireSameSizes(ArrayRef<Word> x, ArrayRef<Word> y) {
  for (auto [first, second] : llvm::zip_equal(x, y))
    require(test(Predicate::eq, first, second),
            "the sizes %lld and %lld must be the same", first, second);
}

//===----------------------------------------------------------------------===//
// The runtime, and memory
//===----------------------------------------------------------------------===//

Value Builder::call(StringRef name, Type result, ValueRange arguments) {
  std::string symbol = (runtimePrefix + name).str();
  auto callee = symbols.lookup<LLVM::LLVMFuncOp>(symbol);
  if (!callee) {
    OpBuilder outside(getContext());
    callee = LLVM::LLVMFuncOp::create(
        outside, getLoc(), symbol,
        LLVM::LLVMFunctionType::get(result ? result
                                           : getType<LLVM::LLVMVoidType>(),
                                    SmallVector<Type>(arguments.getTypes())));
    symbols.insert(callee);
  }
  return LLVM::CallOp::create(*this, callee, arguments).getResult();
}

Operation *Builder::getFunction() {
  Operation *op = getBlock()->getParentOp();
  while (!op->hasTrait<OpTrait::IsIsolatedFromAbove>())
    op = op->getParentOp();
  return op;
}

LLVM::AllocaOp Builder::allocateOnStack(Type stored, int64_t count) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(&getFunction()->getRegion(0).front());
  return LLVM::AllocaOp::create(*this, getPointerType(), stored,
                                get(word(count)), /*alignment=*/0);
}

Value Builder::passWords(ArrayRef<Word> words) {
  if (std::optional<SmallVector<int64_t>> known = getConstantIntValues(words)) {
    LLVM::GlobalOp &table = constants[getDenseI64ArrayAttr(*known)];
    if (!table) {
      ImplicitLocOpBuilder outside(getLoc(), getContext());
      table = codegen::createTable(outside, "mlird.words", *known);
      symbols.insert(table);
    }
    return LLVM::AddressOfOp::create(*this, table);
  }
  LLVM::AllocaOp &slot = wordSlots[getFunction()];
  if (!slot || getConstantIntValue(slot.getArraySize()) < std::ssize(words))
    slot = allocateOnStack(getI64Type(), 2 * std::ssize(words));
  for (auto [position, value] : llvm::enumerate(words)) {
    Value address = getAddress(slot, getI64Type(), word(int64_t(position)));
    LLVM::StoreOp::create(*this, get(value), address);
  }
  return slot;
}

Value Builder::getAddress(Value pointer, Type stored, Word offset) {
  if (isZeroInteger(offset))
    return pointer;
  return LLVM::GEPOp::create(*this, getPointerType(), stored, pointer,
                             ValueRange(get(offset)));
}

void Builder::defineUnsetByte() {
  if (!symbols.lookup(unsetByteName)) {
    OpBuilder outside(getContext());
    symbols.insert(LLVM::GlobalOp::create(
        outside, getLoc(), getI8Type(), /*isConstant=*/false,
        LLVM::Linkage::External, unsetByteName, getI8IntegerAttr(0x4B)));
  }
}

Value Builder::loadUnsetByte() {
  defineUnsetByte();
  return LLVM::LoadOp::create(
      *this, getI8Type(),
      LLVM::AddressOfOp::create(*this, getPointerType(), unsetByteName));
}

/// `codegen-flatten-constants` later makes bytes of the value.
Value Builder::wrapConstant(ElementsAttr value) {
  ShapedType type = value.getShapedType();
  LLVM::GlobalOp &global = constants[value];
  if (!global) {
    Type array = getStoredType(type.getElementType());
    for (int64_t size : llvm::reverse(type.getShape()))
      array = LLVM::LLVMArrayType::get(array, size);
    if (type.getRank() == 0)
      array = LLVM::LLVMArrayType::get(array, 1);
    OpBuilder outside(getContext());
    global = LLVM::GlobalOp::create(outside, getLoc(), array,
                                    /*isConstant=*/true, LLVM::Linkage::Private,
                                    "mlird.constant", value);
    symbols.insert(global);
  }
  Value data = LLVM::AddressOfOp::create(*this, global);
  return wrap(getDense(data, type.getElementType(),
                       llvm::map_to_vector(type.getShape(), [&](int64_t n) {
                         return word(n);
                       })));
}

//===----------------------------------------------------------------------===//
// Loops and branches
//===----------------------------------------------------------------------===//

Word Builder::enterLoop(Word extent) {
  if (isOneInteger(extent))
    return word(0);
  Value begin = get(word(0)), end = get(extent), step = get(word(1));
  auto loop = scf::ForOp::create(*this, begin, end, step);
  setInsertionPoint(loop.getBody()->getTerminator());
  return loop.getInductionVar();
}

void Builder::forEach(ArrayRef<Word> sizes,
                      function_ref<void(ArrayRef<Word>)> emit) {
  InsertionGuard guard(*this);
  emit(llvm::map_to_vector(sizes, [&](Word size) { return enterLoop(size); }));
}

void Builder::branch(Value condition, function_ref<void()> emitThen,
                     function_ref<void()> emitElse) {
  if (!condition)
    return emitThen();
  InsertionGuard guard(*this);
  auto choice = scf::IfOp::create(*this, condition, bool(emitElse));
  setInsertionPoint(choice.thenYield());
  emitThen();
  if (!emitElse)
    return;
  setInsertionPoint(choice.elseYield());
  emitElse();
}

} // namespace mlird::plain
