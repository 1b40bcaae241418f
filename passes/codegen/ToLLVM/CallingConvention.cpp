//===- CallingConvention.cpp - Passes scalars as C does -------------------===//

// LLVM leaves a part of C's conventions to the front end. On x86-64:
//
//   (i8, complex<f32>, complex<f64>) -> i1
//   =>   (i8, f64, f64, f64) -> (i1 {llvm.zeroext})

#include "passes/codegen/ToLLVM/CallingConvention.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// On an entry point whose only result is complex, that result's type in LLVM.
constexpr StringLiteral complexResultAttribute = "mlird.complex_result";

/// Each target has as many for arguments.
constexpr size_t floatRegisters = 8;

class Convention {
public:
  explicit Convention(const Target &target)
      : triple(target.triple), hasFloatRegisters(target.hasFloatRegisters) {}

  /// Says which type of `function` C cannot pass, if any.
  LogicalResult check(func::FuncOp function, const Twine &subject) const;
  /// Whether LLVM passes it as C does, with no help.
  bool isPlain(Type type) const;

  /// The attribute with which a value of `type` is handed over, or null.
  StringAttr getExtension(Type type) const;

  /// What stands for an argument, and for a function's only result.
  SmallVector<Type, 2> getParts(Type type) const;
  Type getResultType(Type type) const {
    return isPacked(type) ? getParts(type).front() : type;
  }
  SmallVector<Value, 2> split(ImplicitLocOpBuilder &b, Value value) const;
  Value join(ImplicitLocOpBuilder &b, Type type, ValueRange parts) const;

private:
  bool existsInC(Type type) const;
  /// Whether both parts of a complex number share one register.
  bool isPacked(Type type) const {
    auto pair = dyn_cast<ComplexType>(type);
    return pair && pair.getElementType().isF32() && triple.isX86();
  }

  llvm::Triple triple;
  bool hasFloatRegisters;
};

} // namespace

bool Convention::existsInC(Type type) const {
  if (auto integer = dyn_cast<IntegerType>(type))
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U, 128U},
                              integer.getWidth());
  if (auto pair = dyn_cast<ComplexType>(type))
    return pair.getElementType().isF32() || pair.getElementType().isF64();
  if (isa<FunctionType>(type))
    return isPlain(type);
  // As __m128 or float32x4_t. C and LLVM part ways on those of other sizes.
  if (auto vector = dyn_cast<VectorType>(type))
    return !triple.isRISCV() && vector.getRank() == 1 && !vector.isScalable() &&
           vector.getElementType().isIntOrFloat() &&
           !vector.getElementType().isInteger(1) &&
           existsInC(vector.getElementType()) &&
           vector.getNumElements() * vector.getElementTypeBitWidth() == 128;
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type,
             Float128Type, BaseMemRefType, LLVM::LLVMPointerType>(type) ||
         (type.isF80() && triple.isX86());
}

bool Convention::isPlain(Type type) const {
  auto function = dyn_cast<FunctionType>(type);
  if (!function)
    return existsInC(type) && !isa<ComplexType>(type) && !getExtension(type);
  return function.getNumResults() <= 1 &&
         llvm::none_of(function.getResults(), llvm::IsaPred<BaseMemRefType>) &&
         llvm::all_of(llvm::concat<const Type>(function.getInputs(),
                                               function.getResults()),
                      [&](Type part) { return isPlain(part); });
}

LogicalResult Convention::check(func::FuncOp function,
                                const Twine &subject) const {
  auto refuse = [&](Type type) {
    return function.emitError() << subject << " passes " << type;
  };
  for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                            function.getResultTypes())) {
    if (isa<FunctionType>(type) && !isPlain(type))
      return refuse(type) << ", a function that native code cannot call as C "
                             "does; give it only 64-bit integers, floats and "
                             "pointers, and at most one result";
    if (!existsInC(type))
      return refuse(type) << ", for which C has no type; convert it to a "
                             "type of C, or put it in a tensor";
    if (isa<ComplexType>(type) && !hasFloatRegisters)
      return refuse(type) << " on a CPU without registers for f64; put it in "
                             "a tensor, or pass its two parts";
  }
  // Past the registers, each target has its own way with the two parts.
  size_t used = 0;
  for (Type type : function.getArgumentTypes()) {
    SmallVector<Type, 2> parts = getParts(type);
    used += llvm::count_if(parts, llvm::IsaPred<FloatType>);
    if (parts.size() > 1 && used > floatRegisters)
      return refuse(type) << " after the " << floatRegisters
                          << " registers for floats are taken; move it to "
                             "the front, or put it in a tensor";
  }
  return success();
}

/// RISC-V extends 32 bits by the sign, even those of an unsigned number.
StringAttr Convention::getExtension(Type type) const {
  auto integer = dyn_cast<IntegerType>(type);
  if (!integer || integer.getWidth() > (triple.isRISCV() ? 32 : 16))
    return {};
  bool withZeros = integer.getWidth() == 1 ||
                   (integer.isUnsigned() && integer.getWidth() < 32);
  return StringAttr::get(type.getContext(),
                         withZeros ? LLVM::LLVMDialect::getZExtAttrName()
                                   : LLVM::LLVMDialect::getSExtAttrName());
}

SmallVector<Type, 2> Convention::getParts(Type type) const {
  if (isPacked(type))
    return {Float64Type::get(type.getContext())};
  if (auto pair = dyn_cast<ComplexType>(type))
    return {pair.getElementType(), pair.getElementType()};
  return {type};
}

SmallVector<Value, 2> Convention::split(ImplicitLocOpBuilder &b,
                                        Value value) const {
  if (!isa<ComplexType>(value.getType()))
    return {value};
  SmallVector<Value, 2> parts = {complex::ReOp::create(b, value),
                                 complex::ImOp::create(b, value)};
  if (!isPacked(value.getType()))
    return parts;
  for (Value &part : parts)
    part = arith::ExtUIOp::create(
        b, b.getI64Type(), arith::BitcastOp::create(b, b.getI32Type(), part));
  Value high = arith::ShLIOp::create(b, parts[1],
                                     arith::ConstantIntOp::create(b, 32, 64));
  return {arith::BitcastOp::create(b, b.getF64Type(),
                                   arith::OrIOp::create(b, parts[0], high))};
}

Value Convention::join(ImplicitLocOpBuilder &b, Type type,
                       ValueRange parts) const {
  if (parts.front().getType() == type)
    return parts.front();
  if (!isPacked(type))
    return complex::CreateOp::create(b, type, parts[0], parts[1]);
  auto takeLow = [&](Value bits) -> Value {
    return arith::BitcastOp::create(
        b, b.getF32Type(), arith::TruncIOp::create(b, b.getI32Type(), bits));
  };
  Value bits = arith::BitcastOp::create(b, b.getI64Type(), parts.front());
  Value re = takeLow(bits);
  Value im = takeLow(
      arith::ShRUIOp::create(b, bits, arith::ConstantIntOp::create(b, 32, 64)));
  return complex::CreateOp::create(b, type, re, im);
}

LogicalResult checkCallableFromC(func::FuncOp function, StringRef name,
                                 const Target &target) {
  return Convention(target).check(function, "entry point '" + name + "'");
}

void adaptToCallerInC(func::FuncOp function, const Target &target) {
  Convention convention(target);
  Block &body = function.front();
  auto b = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &body);
  unsigned count = body.getNumArguments();
  for (unsigned number : llvm::seq(count)) {
    Type type = body.getArgument(number).getType();
    SmallVector<Value, 2> parts;
    for (Type part : convention.getParts(type))
      parts.push_back(body.addArgument(part, function.getLoc()));
    body.getArgument(number).replaceAllUsesWith(
        convention.join(b, type, parts));
  }
  body.eraseArguments(0, count);

  Operation *exit = body.getTerminator();
  Type result =
      exit->getNumOperands() == 1 ? exit->getOperandTypes()[0] : Type();
  if (result && convention.getResultType(result) != result) {
    b.setInsertionPoint(exit);
    exit->setOperands(convention.split(b, exit->getOperand(0)));
  } else if (isa_and_present<ComplexType>(result)) {
    function->setAttr(complexResultAttribute,
                      TypeAttr::get(LLVM::LLVMStructType::getLiteral(
                          b.getContext(), convention.getParts(result))));
  }
  function.setFunctionType(
      b.getFunctionType(body.getArgumentTypes(), exit->getOperandTypes()));
  if (StringAttr extension =
          result ? convention.getExtension(result) : StringAttr())
    function.setResultAttr(0, extension, b.getUnitAttr());
}

///   llvm.func @f(%result: !llvm.ptr) { ... }
///   =>   llvm.func @f() -> !pair {
///          %result = llvm.alloca ...   llvm.return (llvm.load %result) }
void returnComplexByValue(LLVM::LLVMFuncOp interface) {
  auto note =
      dyn_cast_or_null<TypeAttr>(interface->removeAttr(complexResultAttribute));
  if (!note || interface.getNumArguments() == 0)
    return;
  Type type = note.getValue();
  Block &body = interface.front();
  auto b = ImplicitLocOpBuilder::atBlockBegin(interface.getLoc(), &body);
  Value result = LLVM::AllocaOp::create(
      b, body.getArgument(0).getType(), type,
      LLVM::ConstantOp::create(b, b.getI64IntegerAttr(1)), /*alignment=*/0);
  body.getArgument(0).replaceAllUsesWith(result);
  body.eraseArgument(0);
  b.setInsertionPoint(body.getTerminator());
  body.getTerminator()->setOperands(
      LLVM::LoadOp::create(b, type, result).getResult());
  interface.removeArgAttrsAttr();
  interface.setFunctionType(LLVM::LLVMFunctionType::get(
      type, llvm::to_vector(body.getArgumentTypes())));
}

/// With MLIR's C interface, a struct is given through a pointer.
static bool hasCInterface(func::FuncOp function) {
  return function->hasAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
}

static LogicalResult adaptCallee(func::FuncOp callee,
                                 ArrayRef<Operation *> users,
                                 const Convention &convention) {
  std::string subject = "external function '" + callee.getName().str() + "'";
  FunctionType type = callee.getFunctionType();
  if (failed(convention.check(callee, subject)))
    return failure();
  if (!hasCInterface(callee) &&
      (type.getNumResults() > 1 ||
       llvm::any_of(type.getResults(), llvm::IsaPred<BaseMemRefType>)))
    return callee.emitError()
           << subject << " returns a struct, which C does in its own way; "
           << "give it the attribute llvm.emit_c_interface, and it gets a "
              "pointer to its results";
  if (convention.isPlain(type))
    return success();
  for (Operation *user : users)
    if (!isa<func::CallOp>(user))
      return user->emitError()
             << subject << " cannot be called through a pointer as C does; "
             << "call it by name";

  OpBuilder builder(callee);
  SmallVector<Type> inputs, results(type.getResults());
  SmallVector<DictionaryAttr> attributes;
  for (auto [number, input] : llvm::enumerate(type.getInputs())) {
    NamedAttrList own(callee.getArgAttrDict(number));
    if (StringAttr extension = convention.getExtension(input);
        extension && !own.get(LLVM::LLVMDialect::getZExtAttrName()) &&
        !own.get(LLVM::LLVMDialect::getSExtAttrName()))
      own.set(extension, builder.getUnitAttr());
    inputs.append(convention.getParts(input));
    attributes.resize(inputs.size(), own.getDictionary(callee.getContext()));
  }
  if (results.size() == 1 && !hasCInterface(callee))
    results[0] = convention.getResultType(results[0]);
  callee.setFunctionType(builder.getFunctionType(inputs, results));
  callee.setAllArgAttrs(attributes);

  for (Operation *call : users) {
    ImplicitLocOpBuilder b(call->getLoc(), call);
    SmallVector<Value> operands;
    for (Value operand : call->getOperands())
      operands.append(convention.split(b, operand));
    auto adapted = func::CallOp::create(b, callee, operands);
    for (auto [old, given] :
         llvm::zip_equal(call->getResults(), adapted.getResults()))
      old.replaceAllUsesWith(convention.join(b, old.getType(), given));
    call->erase();
  }
  return success();
}

LogicalResult adaptToCalleesInC(ModuleOp module, const Target &target) {
  auto callees = llvm::filter_to_vector(module.getOps<func::FuncOp>(),
                                        std::mem_fn(&func::FuncOp::isExternal));
  if (callees.empty())
    return success();
  SymbolTableCollection symbols;
  SymbolUserMap uses(symbols, module);
  Convention convention(target);
  for (func::FuncOp callee : callees)
    if (!uses.useEmpty(callee) &&
        failed(adaptCallee(callee, uses.getUsers(callee), convention)))
      return failure();
  return success();
}

} // namespace mlird::codegen
