//===- Invoker.cpp - Calls an entry point with the header's structs -------===//

#include "passes/codegen/Library/Invokers.h"
#include "passes/plain/Ports.h"

using namespace mlir;
using mlird::lowering::Port;

namespace mlird::plain {
namespace {

/// How upstream's passes have left a function to pass its memrefs.
struct Convention {
  /// `drop-equivalent-buffer-results`: a result that is an argument is gone.
  bool dropsReturned;
  /// `buffer-results-to-out-params`: a result is an argument after the others.
  bool fillsArguments;
  /// `use-bare-ptr-memref-call-conv`: a pointer stands for a descriptor.
  bool isBare;
};

enum class Way : uint8_t { Returned, InInput, InArgument };

struct Copy {
  Buffer given, spread;
  Value handle;
};

class Invoker {
public:
  Invoker(Builder &b, const Ports &ports, Convention convention)
      : b(b), ports(ports), convention(convention) {}

  /// Null if no function has these ports in this convention.
  LLVM::LLVMFunctionType getType() const;
  void build(LLVM::LLVMFuncOp function, Value inputs, Value outputs);

private:
  Way getWay(size_t output) const;
  Value nextWord(Value &field);
  Buffer takeField(Value &field, const Port &port);
  void passSpread(const Buffer &given, MemRefType type);
  void pass(const Buffer &given, Type type);
  Buffer receive(Value result, Type type);
  void give(const Buffer &result, Value &field, const Port &port);

  Builder &b;
  const Ports &ports;
  Convention convention;
  SmallVector<Value> arguments;
  /// The arguments that have been copied to get another offset or strides.
  SmallVector<Copy, 0> copies;
};

} // namespace

static bool isStatic(const Port &port) {
  return !ShapedType::isDynamicShape(port.getShape());
}

Way Invoker::getWay(size_t output) const {
  if (!isa<MemRefType>(ports.signature.outputs[output].type))
    return Way::Returned;
  if (convention.dropsReturned && ports.returned[output] >= 0)
    return Way::InInput;
  return convention.fillsArguments ? Way::InArgument : Way::Returned;
}

LLVM::LLVMFunctionType Invoker::getType() const {
  SmallVector<Type> parameters, results;
  bool isPossible = true;
  auto getPassed = [&](const Port &port) {
    bool isBare = convention.isBare && isa<MemRefType>(port.type);
    isPossible &= !isBare || isStatic(port);
    return isBare ? b.getPointerType() : b.getStoredType(port.type);
  };
  auto addParameter = [&](const Port &port) {
    if (!isa<MemRefType>(port.type) || convention.isBare)
      return parameters.push_back(getPassed(port));
    parameters.append(2, b.getPointerType());
    parameters.append(1 + 2 * port.getShape().size(), b.getI64Type());
  };
  llvm::for_each(ports.signature.inputs, addParameter);
  for (auto [number, port] : llvm::enumerate(ports.signature.outputs)) {
    Way way = getWay(number);
    // Nothing says how large a buffer the caller is to pass.
    isPossible &= way != Way::InArgument || isStatic(port);
    if (way == Way::InArgument)
      addParameter(port);
    else if (way == Way::Returned)
      results.push_back(getPassed(port));
  }
  Type result = LLVM::LLVMStructType::getLiteral(b.getContext(), results);
  if (results.size() < 2)
    result = results.empty() ? b.getType<LLVM::LLVMVoidType>() : results[0];
  return isPossible ? LLVM::LLVMFunctionType::get(result, parameters) : nullptr;
}

/// Gives the address in `field`, and moves that on.
Value Invoker::nextWord(Value &field) {
  return std::exchange(field, b.getAddress(field, b.getI64Type(), b.word(1)));
}

Buffer Invoker::takeField(Value &field, const Port &port) {
  Value data = LLVM::LoadOp::create(b, b.getPointerType(), nextWord(field));
  Words sizes;
  for (int64_t known : port.getShape()) {
    Word size =
        isStatic(port) ? b.word(known) : b.readWord(nextWord(field), b.word(0));
    if (ShapedType::isStatic(known))
      b.require(b.test(Predicate::eq, size, b.word(known)),
                "an input has size %lld, but must have %lld", size,
                b.word(known));
    sizes.push_back(size);
  }
  return b.getDense(data, b.getStoredType(getElementTypeOrSelf(port.type)),
                    std::move(sizes));
}

/// Passes a copy with unset gaps before its first element and between the
/// others, as far as `type` leaves the offset and the strides open.
void Invoker::passSpread(const Buffer &given, MemRefType type) {
  Value byte = LLVM::LoadOp::create(
      b, b.getI8Type(),
      LLVM::AddressOfOp::create(b, b.getPointerType(), memrefGapName));
  // Neighbors differ, so that one's strides do not do for the other.
  Word gap = b.multiply(Value(LLVM::ZExtOp::create(b, b.getI64Type(), byte)),
                        b.word(1 + std::ssize(copies) % 2));
  auto [strides, knownOffset] = type.getStridesAndOffset();
  size_t open = llvm::find_if(strides, ShapedType::isStatic) - strides.begin();
  Buffer spread = given;
  Word extent = b.word(1);
  for (size_t axis = strides.size(); axis-- > 0;) {
    if (axis < open)
      spread.strides[axis] = b.add(extent, gap);
    extent = b.multiply(spread.strides[axis], spread.sizes[axis]);
  }
  Word offset = ShapedType::isDynamic(knownOffset) ? b.multiply(gap, b.word(3))
                                                   : b.word(0);
  Words total = {b.add(offset, extent)};
  Value handle = b.createTensor(given.element, total);
  Value base = b.getNew(handle, given.element, total).data;
  spread.data = b.getAddress(base, given.element, offset);
  b.copy(given, spread);
  arguments.append({base, base, b.get(offset)});
  for (Word word : llvm::concat<Word>(spread.sizes, spread.strides))
    arguments.push_back(b.get(word));
  copies.push_back({given, spread, handle});
}

void Invoker::pass(const Buffer &given, Type type) {
  // A tensor is copied, since a global may keep it.
  if (isa<TensorType>(type))
    return arguments.push_back(b.makeWritable(b.wrap(given)));
  if (!isa<MemRefType>(type))
    return arguments.push_back(b.load(given, {}));
  if (auto memref = cast<MemRefType>(type);
      !convention.isBare && !memref.getLayout().isIdentity())
    return passSpread(given, memref);
  arguments.push_back(given.data);
  if (convention.isBare)
    return;
  arguments.append({given.data, b.get(b.word(0))});
  for (Word word : llvm::concat<const Word>(given.sizes, given.strides))
    arguments.push_back(b.get(word));
}

Buffer Invoker::receive(Value result, Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return b.getBuffer(result, tensor);
  auto memref = dyn_cast<MemRefType>(type);
  if (memref && !convention.isBare)
    return b.readDescriptor(result, memref);
  if (memref)
    return b.getDense(
        result, memref.getElementType(),
        b.toWords(getAsIndexOpFoldResult(b.getContext(), memref.getShape())));
  Buffer slot = {b.allocateOnStack(result.getType(), 1), result.getType()};
  b.store(result, slot, {});
  return slot;
}

void Invoker::give(const Buffer &result, Value &field, const Port &port) {
  if (isStatic(port))
    return b.copy(result, takeField(field, port));
  Value data = b.call("lend", b.getPointerType(),
                      b.createTensor(result.element, result.sizes));
  b.copy(result, b.getDense(data, result.element, result.sizes));
  LLVM::StoreOp::create(b, data, nextWord(field));
  for (Word size : result.sizes) {
    Value number = b.get(size);
    LLVM::StoreOp::create(b, number, nextWord(field));
  }
}

void Invoker::build(LLVM::LLVMFuncOp function, Value inputs, Value outputs) {
  SmallVector<Buffer, 0> given;
  for (const Port &port : ports.signature.inputs)
    pass(given.emplace_back(takeField(inputs, port)), port.type);
  // Such an output starts unset, as if the function had allocated it.
  SmallVector<Value> handles(ports.signature.outputs.size());
  auto getTensorType = [](const Port &port) {
    return RankedTensorType::get(port.getShape(),
                                 getElementTypeOrSelf(port.type));
  };
  int64_t resultCount = 0;
  for (auto [number, port] : llvm::enumerate(ports.signature.outputs)) {
    resultCount += getWay(number) == Way::Returned;
    if (getWay(number) != Way::InArgument)
      continue;
    handles[number] = b.createTensor(
        getElementTypeOrSelf(port.type),
        b.toWords(getAsIndexOpFoldResult(b.getContext(), port.getShape())));
    pass(b.getBuffer(handles[number], getTensorType(port)),
         MemRefType::get(port.getShape(), getElementTypeOrSelf(port.type)));
  }

  Value all = LLVM::CallOp::create(b, function, arguments).getResult();
  for (const Copy &copy : copies)
    b.copy(copy.spread, copy.given);
  int64_t position = 0;
  for (auto [number, port] : llvm::enumerate(ports.signature.outputs)) {
    Value &handle = handles[number];
    if (getWay(number) == Way::InInput) {
      give(given[ports.returned[number]], outputs, port);
    } else if (handle) {
      give(b.getBuffer(handle, getTensorType(port)), outputs, port);
    } else {
      Value result =
          resultCount == 1
              ? all
              : LLVM::ExtractValueOp::create(b, all, ArrayRef(position));
      ++position;
      give(receive(result, port.type), outputs, port);
      if (isa<TensorType>(port.type))
        handle = result;
    }
    if (handle)
      b.call("release", nullptr, handle);
  }
  for (const Copy &copy : copies)
    b.call("release", nullptr, copy.handle);
}

/// Results are copied, so they may have any strides.
static std::string findObstacle(lowering::Signature signature) {
  auto makeDense = [](Port &port) {
    Type element = getElementTypeOrSelf(port.type);
    if (isBuffer(port.type) && MemRefType::isValidElementType(element))
      port.type = MemRefType::get(port.getShape(), element);
  };
  for (Port &port : signature.inputs) {
    if (isa<LLVM::LLVMPointerType>(port.type))
      return "it takes a pointer, and the module no longer says to what; "
             "start from the module before its conversion to LLVM";
    if (isa<TensorType>(port.type))
      makeDense(port);
  }
  llvm::for_each(signature.outputs, makeDense);
  return codegen::findObstacle(signature);
}

std::string buildCall(Builder &b, LLVM::LLVMFuncOp function, const Ports &ports,
                      Value inputs, Value outputs) {
  if (std::string reason = findObstacle(ports.signature); !reason.empty())
    return reason;
  for (unsigned choice : llvm::seq(8U)) {
    Invoker invoker(b, ports,
                    {bool(choice & 1), bool(choice & 2), bool(choice & 4)});
    if (invoker.getType() == function.getFunctionType()) {
      invoker.build(function, inputs, outputs);
      return "";
    }
  }
  return "a pass has changed its signature, so that its inputs and outputs "
         "cannot be found; end the pipeline before that pass, or leave out an "
         "option such as index-bitwidth";
}

} // namespace mlird::plain
