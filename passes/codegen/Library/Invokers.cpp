//===- Invokers.cpp - How the runtime calls an entry point ----------------===//

// The runtime reads a table to turn the header's structs into descriptors in a
// frame, so an entry point needs little code of its own:
//
//   func @mlird.invoke.f(%frame: !llvm.ptr) {
//     call @mlird.entry.model_f(%frame + 80, %frame + 0, %frame + 40)
//   }

#include "passes/codegen/Library/Invokers.h"

#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Library/Tables.h"
#include "passes/codegen/Nodes/Strings.h"
#include "passes/codegen/Target/ByteWidth.h"
#include "passes/codegen/Target/Settings.h"

#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using mlird::lowering::Port;
namespace json = llvm::json;

namespace mlird::codegen {

constexpr int64_t wordBytes = 8;

bool hasInvokers(ModuleOp module) {
  return llvm::any_of(module.getOps(), [](Operation &op) {
    return op.hasAttr(frameBytesAttribute);
  });
}

LLVM::GlobalOp createTable(ImplicitLocOpBuilder &b, const Twine &name,
                           ArrayRef<int64_t> words) {
  // Every target is little-endian.
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  llvm::support::endian::write_array(stream, words, llvm::endianness::little);
  return LLVM::GlobalOp::create(
      b, LLVM::LLVMArrayType::get(b.getI8Type(), bytes.size()),
      /*isConstant=*/true, LLVM::Linkage::Private, name.str(),
      b.getStringAttr(bytes), wordBytes);
}

/// An instance's code takes the instance as an argument, and gets all its
/// buffers from there.
static std::string findObstacle(ModuleOp module) {
  std::string obstacle;
  module.walk([&](Operation *op) {
    auto function = dyn_cast<func::FuncOp>(op);
    if (isa<func::ConstantOp>(op))
      obstacle = "the module takes the address of a function";
    else if (isa<LLVM::LLVMFuncOp, LLVM::GlobalOp, LLVM::AddressOfOp>(op))
      obstacle = "the module has symbols of the LLVM dialect";
    else if (function && function.isExternal() &&
             llvm::any_of(function.getResultTypes(),
                          llvm::IsaPred<BaseMemRefType>))
      obstacle = "the module gets a buffer from a function in C";
  });
  return obstacle;
}

static bool isPlainNumber(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, integer.getWidth());
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
      type);
}

static bool fitsInHeader(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer)
    return isPlainNumber(type);
  Type element = buffer.getElementType();
  if (buffer.getMemorySpace())
    return false;
  if (auto pair = dyn_cast<ComplexType>(element))
    return pair.getElementType().isF32() || pair.getElementType().isF64();
  return isPlainNumber(element) ||
         (isa<FloatType>(element) && element.getIntOrFloatBitWidth() == 8);
}

/// Whether each dense buffer of the shape of `type` is one.
static bool takesDense(MemRefType type) {
  if (!type.isStrided())
    return false;
  auto fits = [](int64_t wanted, int64_t given) {
    return ShapedType::isDynamic(wanted) || wanted == given;
  };
  auto [strides, offset] = type.getStridesAndOffset();
  MemRefType dense = MemRefType::Builder(type).setLayout({});
  return fits(offset, 0) &&
         llvm::equal(strides, dense.getStridesAndOffset().first, fits);
}

std::string findObstacle(const lowering::Signature &signature) {
  for (const Port &port : signature.inputs)
    if (auto type = dyn_cast<MemRefType>(port.type); type && !takesDense(type))
      return llvm::formatv("it takes {0}, which is not dense", type);
  for (const Port &port : signature.outputs)
    if (auto type = dyn_cast<MemRefType>(port.type);
        type && !type.getLayout().isIdentity())
      return llvm::formatv("it gives {0}, which may not be dense", type);
  for (const Port &port :
       llvm::concat<const Port>(signature.inputs, signature.outputs))
    if (!fitsInHeader(port.type))
      return llvm::formatv("it passes {0}{1}, which the header has no type for",
                           isa<MemRefType>(port.type) ? "a tensor of " : "",
                           isa<MemRefType>(port.type)
                               ? getElementTypeOrSelf(port.type)
                               : port.type);
  return "";
}

json::Object describeEntry(StringRef name, std::string symbol,
                           const lowering::Signature &signature,
                           ArrayRef<bool> inPlace) {
  json::Array inputs = lowering::describePorts(signature.inputs);
  for (auto [input, isInPlace] : llvm::zip(inputs, inPlace))
    if (isInPlace)
      (*input.getAsObject())["in_place"] = true;
  return json::Object{{"name", lowering::toUtf8(name)},
                      {"symbol", std::move(symbol)},
                      {"inputs", std::move(inputs)},
                      {"outputs", lowering::describePorts(signature.outputs)}};
}

namespace {

/// The ports of one entry point, laid out in its frame.
struct Frame {
  /// The fields of the wrapper's result struct lie the same way.
  int64_t add(const Port &port, StringRef role) {
    auto buffer = dyn_cast<MemRefType>(port.type);
    int64_t elementBytes = getByteWidth(getElementTypeOrSelf(port.type));
    int64_t rank = std::ssize(port.getShape());
    int64_t offset = llvm::alignTo(bytes, buffer ? wordBytes : elementBytes);
    bytes = offset + (buffer ? wordBytes * (3 + 2 * rank) : elementBytes);

    std::array<int64_t, tables::PortWords> words;
    words[tables::PortKind] = !buffer                   ? tables::Scalar
                              : buffer.hasStaticShape() ? tables::StaticTensor
                                                        : tables::DynamicTensor;
    words[tables::PortElementBytes] = elementBytes;
    words[tables::PortFrameOffset] = offset;
    words[tables::PortNameOffset] = std::ssize(names);
    words[tables::PortRank] = rank;
    llvm::append_range(table, words);
    for (int64_t size : port.getShape())
      table.push_back(ShapedType::isDynamic(size) ? -1 : size);
    names += (role + " '" + makePrintable(port.name) + "'").str() + '\0';
    return offset;
  }

  int64_t bytes = 0;
  SmallVector<int64_t> table = SmallVector<int64_t>(tables::EntryWords);
  std::string names;
};

} // namespace

static void createInvoker(func::FuncOp wrapper, StringRef identifier,
                          const lowering::Signature &signature) {
  ImplicitLocOpBuilder b(wrapper.getLoc(), wrapper);
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  auto invoker = func::FuncOp::create(b, (invokerPrefix + identifier).str(),
                                      b.getFunctionType(pointer, {}));
  b.setInsertionPointToStart(invoker.addEntryBlock());
  auto getAddress = [&](int64_t offset) -> Value {
    return LLVM::GEPOp::create(
        b, pointer, b.getI8Type(), invoker.getArgument(0),
        ArrayRef<LLVM::GEPArg>{static_cast<int32_t>(offset)});
  };

  Frame frame;
  frame.table[tables::EntryInputCount] = std::ssize(signature.inputs);
  frame.table[tables::EntryOutputCount] = std::ssize(signature.outputs);
  SmallVector<Value> arguments;
  for (const Port &port : signature.inputs) {
    Value argument = getAddress(frame.add(port, "input"));
    if (port.type.isIndex())
      argument = arith::IndexCastOp::create(
          b, port.type, LLVM::LoadOp::create(b, b.getI64Type(), argument));
    else if (!isa<MemRefType>(port.type))
      argument = LLVM::LoadOp::create(b, port.type, argument);
    arguments.push_back(argument);
  }
  frame.bytes = llvm::alignTo(frame.bytes, wordBytes);
  Value results = getAddress(frame.bytes);
  for (const Port &port : signature.outputs)
    frame.add(port, "output");
  if (wrapper.getNumArguments() > arguments.size())
    arguments.insert(arguments.begin(), results);
  for (Value result :
       func::CallOp::create(b, wrapper, arguments).getResults()) {
    if (result.getType().isIndex())
      result = arith::IndexCastOp::create(b, b.getI64Type(), result);
    LLVM::StoreOp::create(b, result, results);
  }
  func::ReturnOp::create(b);
  invoker->setAttr(frameBytesAttribute, b.getI64IntegerAttr(frame.bytes));

  b.setInsertionPoint(invoker);
  createTable(b, portsPrefix + identifier, frame.table);
  createText(b, namesPrefix + identifier, frame.names);
}

InvokerBuilder::InvokerBuilder(ModuleOp module)
    : module(module), obstacle(findObstacle(module)) {}

void InvokerBuilder::add(func::FuncOp wrapper, StringRef name,
                         StringRef identifier,
                         const lowering::Signature &signature, bool hadMemrefs,
                         ArrayRef<bool> inPlace) {
  std::string reason = hadMemrefs         ? "it passes memrefs"
                       : obstacle.empty() ? findObstacle(signature)
                                          : obstacle;
  if (!reason.empty()) {
    skipped.push_back(
        json::Object{{"name", lowering::toUtf8(name)}, {"reason", reason}});
    return;
  }
  createInvoker(wrapper, identifier, signature);
  json::Object entry = describeEntry(
      name,
      getLibrarySymbol(getSettings(module).symbolPrefix, "run_" + identifier),
      signature, inPlace);
  // A program that was compiled with another header then fails to link.
  std::string ports =
      llvm::formatv("{0}{1}", entry["inputs"], entry["outputs"]);
  entry["header_symbol"] =
      llvm::formatv("{0}_for_header_{1:x-8}", *entry.getString("symbol"),
                    uint32_t(llvm::xxh3_64bits(ports)))
          .str();
  entries.push_back(std::move(entry));
}

void InvokerBuilder::finish() {
  setDescription(
      module, json::Object{{"interface", 1},
                           {"prefix", getSettings(module).symbolPrefix.str()},
                           {"entries", std::move(entries)},
                           {"skipped", std::move(skipped)}});
}

} // namespace mlird::codegen
