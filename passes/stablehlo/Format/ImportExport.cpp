//===- ImportExport.cpp - Reading a serialized jax.export -----------------===//

// The export holds an artifact whose `main` takes the platform's index if there
// are several, a token for each ordered effect, and the arguments that are
// used. It returns the tokens and then the results.

#include "passes/stablehlo/Format/Files.h"

#include "passes/stablehlo/Format/Calls.h"
#include "passes/stablehlo/Format/Export.h.inc"
#include "passes/stablehlo/Format/Platforms.h"
#include "passes/stablehlo/IR/ControlOps.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace mlir;

namespace mlird::stablehlo {

static constexpr unsigned newestConvention = 10;

namespace {
struct Element {
  StringLiteral type;
  /// A random key is a last dimension of this size.
  int64_t keySize = 0;
};
} // namespace

/// By JAX's code for each. 22 is `float0`, the tangent of an integer.
static constexpr Element elements[] = {
    {"i1"},           {"i8"},           {"i16"},
    {"i32"},          {"i64"},          {"ui8"},
    {"ui16"},         {"ui32"},         {"ui64"},
    {"f16"},          {"f32"},          {"f64"},
    {"complex<f32>"}, {"complex<f64>"}, {"bf16"},
    {"i4"},           {"ui4"},          {"f8E4M3B11FNUZ"},
    {"f8E4M3FN"},     {"f8E4M3FNUZ"},   {"f8E5M2"},
    {"f8E5M2FNUZ"},   {"i1"},           {"f8E4M3"},
    {"f8E3M4"},       {"f8E8M0FNU"},    {"f4E2M1FN"},
    {"ui32", 2},      {"ui32", 4},      {"ui32", 4}};

/// How the targets of custom calls for GPUs and TPUs begin.
static constexpr StringLiteral acceleratorKernels[] = {
    "__cudnn",  "__gpu$", "cu_",     "cublas",    "cusolver",
    "cusparse", "hip_",   "hipblas", "hipsolver", "hipsparse",
    "mosaic_",  "tpu_",   "triton_"};

/// The file has no identifier, but it opens with the offset of a table that is
/// close by, and that has a version and an artifact.
bool looksLikeExport(StringRef bytes) {
  using namespace llvm::support::endian;
  if (bytes.size() < 4)
    return false;
  uint64_t table = read32le(bytes.data());
  if (table < 4 || table > 256 || table % 4 != 0 || table + 4 > bytes.size())
    return false;
  uint64_t index = table - static_cast<int32_t>(read32le(bytes.data() + table));
  constexpr uint64_t needed = schema::Export::VT_ARTIFACT + 2;
  if (index > bytes.size() || bytes.size() - index < needed)
    return false;
  auto field = [&](unsigned at) { return read16le(bytes.data() + index + at); };
  auto isPresent = [&](unsigned at) {
    return field(at) >= 4 && field(at) < field(2);
  };
  return field(0) >= needed && field(0) <= 256 && field(2) <= 512 &&
         isPresent(schema::Export::VT_VERSION) &&
         isPresent(schema::Export::VT_ARTIFACT);
}

static LogicalResult reportDamage(Location file, StringRef damage) {
  return emitError(file) << "the JAX export is truncated or damaged (" << damage
                         << "); copy or export it again";
}

template <typename T>
static size_t getSize(const flatbuffers::Vector<T> *list) {
  return list ? list->size() : 0;
}

static StringRef getText(const flatbuffers::String *string) {
  return {string->data(), string->size()};
}

/// Gives `main` the export's code for a CPU, and nothing else.
static LogicalResult keepCpuCode(const schema::Export &source,
                                 func::FuncOp main, Location file) {
  SmallVector<StringRef> platforms;
  for (size_t i = 0; i < getSize(source.platforms()); ++i)
    platforms.push_back(getText(source.platforms()->Get(i)).take_front(32));
  auto *cpu = llvm::find(platforms, "cpu");
  auto refuse = [&](const Twine &reason) {
    return emitError(file) << "the JAX export is for "
                           << llvm::join(platforms, " and ")
                           << " but not for cpu, and " << reason
                           << "; export it with jax.export.export(f, "
                              "platforms=[\"cpu\"])";
  };

  auto module = main->getParentOfType<ModuleOp>();
  if (platforms.size() > 1) {
    Builder builder(main);
    Type index = main.getNumArguments() ? main.getArgumentTypes()[0] : Type();
    if (index != RankedTensorType::get({}, builder.getI32Type()) &&
        index != RankedTensorType::get({}, builder.getI64Type()))
      return reportDamage(file, "'main' takes no platform");
    if (cpu == platforms.end() && !main.getArgument(0).use_empty())
      return refuse("its code depends on the platform");
    choosePlatform(main, cpu - platforms.begin());
    eraseUnusedFunctions(module);
  }
  if (cpu != platforms.end())
    return success();
  WalkResult result = module.walk([&](CustomCallOp call) -> WalkResult {
    StringRef target = call.getCallTargetName();
    for (StringRef prefix : acceleratorKernels)
      if (target.starts_with(prefix))
        return refuse("it calls the kernel '" + target + "'");
    return success();
  });
  return failure(result.wasInterrupted());
}

/// Shardings alone do not change what a program computes, so one device can do
/// the work of all. Code that is written for each device's share cannot.
static LogicalResult checkOneDeviceWillDo(const schema::Export &source,
                                          ModuleOp module, Location file) {
  int64_t devices =
      std::max<int64_t>(source.device_count(), source.old_device_count());
  if (devices <= 1)
    return success();
  auto replicas = module->getAttrOfType<IntegerAttr>("mhlo.num_replicas");
  bool isPerDevice = replicas && replicas.getValue().ugt(1);
  module.walk([&](Operation *op) {
    auto call = dyn_cast<CustomCallOp>(op);
    isPerDevice |= llvm::is_contained(
        {"sdy.manual_computation", "stablehlo.partition_id",
         "stablehlo.replica_id", "SPMDFullToShardShape",
         "xla.sdy.GlobalToLocalShape"},
        call ? call.getCallTargetName() : op->getName().getStringRef());
  });
  if (!isPerDevice)
    return success();
  return emitError(file)
         << "the JAX export runs on " << devices
         << " devices, each with its own share of the data, and mlird compiles "
            "for one; export it without shard_map or pmap";
}

/// A caller of compiled code has no tokens: its calls are in order anyway.
static void dropTokens(func::FuncOp main) {
  auto builder = OpBuilder::atBlockBegin(&main.front());
  auto findTokens = [](TypeRange types) {
    BitVector tokens;
    for (Type type : types)
      tokens.push_back(isa<TokenType>(type));
    return tokens;
  };
  BitVector arguments = findTokens(main.getArgumentTypes());
  for (unsigned index : arguments.set_bits())
    main.getArgument(index).replaceAllUsesWith(CreateTokenOp::create(
        builder, main.getLoc(), TokenType::get(main.getContext())));
  (void)main.eraseArguments(arguments);
  BitVector results = findTokens(main.getResultTypes());
  main.front().back().eraseOperands(results);
  (void)main.eraseResults(results);
}

/// Null if the description is not one that we know.
static Type getType(const schema::Array &array, MLIRContext *context) {
  auto code = static_cast<uint8_t>(array.element());
  if (code >= std::size(elements) || getSize(array.sizes()) > 64)
    return {};
  SmallVector<int64_t> shape;
  for (size_t i = 0; i < getSize(array.sizes()); ++i) {
    uint32_t size = 0;
    bool isSymbolic =
        getText(array.sizes()->Get(i)).take_front(32).getAsInteger(10, size);
    shape.push_back(isSymbolic ? ShapedType::kDynamic : size);
  }
  if (elements[code].keySize)
    shape.push_back(elements[code].keySize);
  return RankedTensorType::get(shape, parseType(elements[code].type, context));
}

static LogicalResult restoreUnusedArguments(const schema::Export &source,
                                            func::FuncOp main, Location file) {
  SmallVector<const schema::Array *> arguments;
  for (size_t i = 0; i < getSize(source.argument_arrays()); ++i) {
    uint32_t index = source.argument_arrays()->Get(i);
    if (index >= getSize(source.arrays()))
      return reportDamage(file, "an argument has no type");
    arguments.push_back(source.arrays()->Get(index));
  }
  if (arguments.empty() && source.arguments())
    llvm::append_range(arguments, *source.arguments());

  SmallVector<unsigned> positions;
  SmallVector<Type> types;
  unsigned numUsed = 0;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    if (numUsed < getSize(source.used_arguments()) &&
        source.used_arguments()->Get(numUsed) == index) {
      ++numUsed;
      continue;
    }
    positions.push_back(numUsed);
    types.push_back(getType(*argument, main.getContext()));
    if (!types.back())
      return emitError(file)
             << "the unused argument " << index
             << " of the JAX export has a type that mlird does not know; "
                "export the function without it";
  }
  if (numUsed != getSize(source.used_arguments()) ||
      numUsed != main.getNumArguments())
    return reportDamage(file, "its arguments are not those of 'main'");
  Builder builder(main);
  return main.insertArguments(
      positions, types,
      SmallVector<DictionaryAttr>(types.size(), builder.getDictionaryAttr({})),
      SmallVector<Location>(types.size(), builder.getUnknownLoc()));
}

/// JAX leaves some reducers public, which would make them entry points.
static func::FuncOp keepOnlyMainPublic(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>("main");
  bool isCalled = false;
  walkCallees(module, [&](Operation *, StringAttr callee) {
    isCalled |= callee == "main";
  });
  if (!main || main.isExternal() || isCalled ||
      !isa<func::ReturnOp>(main.front().back()))
    return nullptr;
  for (auto function : module.getOps<func::FuncOp>())
    if (function != main)
      function.setPrivate();
  if (!main.isPublic())
    main.setPublic();
  eraseUnusedFunctions(module);
  return main;
}

static LogicalResult adaptMain(const schema::Export &source, ModuleOp module,
                               Location file) {
  func::FuncOp main = keepOnlyMainPublic(module);
  if (!main)
    return reportDamage(file, "it has no entry point 'main'");
  if (failed(keepCpuCode(source, main, file)) ||
      failed(checkOneDeviceWillDo(source, module, file)))
    return failure();
  dropTokens(main);
  return restoreUnusedArguments(source, main, file);
}

static LogicalResult checkWrapper(StringRef bytes, Location file) {
  if (bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE)
    return emitError(file) << "a JAX export of 2 GiB or more cannot be read; "
                              "pass the weights as arguments";
  flatbuffers::Verifier::Options limits;
  limits.max_tables = bytes.size() / 4;
  flatbuffers::Verifier verifier(bytes.bytes_begin(), bytes.size(), limits);
  if (!schema::VerifyExportBuffer(verifier))
    return reportDamage(file, "a part of it lies outside the file");
  unsigned convention = schema::GetExport(bytes.data())->calling_convention();
  if (convention <= newestConvention)
    return success();
  return emitError(file)
         << "the JAX export is too new: it has calling convention "
         << convention << ", and mlird reads up to " << newestConvention
         << "; update mlird, or export it with "
            "JAX_EXPORT_CALLING_CONVENTION_VERSION="
         << newestConvention;
}

OwningOpRef<ModuleOp> importExport(llvm::MemoryBufferRef input,
                                   MLIRContext *context) {
  StringRef name = input.getBufferIdentifier();
  Location file = FileLineColLoc::get(context, name, /*line=*/0, /*column=*/0);
  if (failed(checkWrapper(input.getBuffer(), file)))
    return nullptr;
  const schema::Export &source = *schema::GetExport(input.getBufferStart());
  ArrayRef<uint8_t> artifact(source.artifact()->data(),
                             source.artifact()->size());
  OwningOpRef<ModuleOp> module =
      importArtifact({llvm::toStringRef(artifact), name}, context);
  if (!module || failed(adaptMain(source, *module, file)))
    return nullptr;
  return module;
}

} // namespace mlird::stablehlo
