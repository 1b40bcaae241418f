//===- Header.cpp - Writes a model's C header -----------------------------===//

#include "passes/codegen/Library/Header.h"

#include "passes/codegen/Library/CNames.h"
#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Library/HeaderModel.h"
#include "passes/codegen/Target/Settings.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace mlird::codegen {
using namespace header;

/// {0} is the prefix.
constexpr char opening[] = R"(
#ifndef MLIRD_{0}_H
#define MLIRD_{0}_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#ifndef MLIRD_STATUS_DEFINED
#define MLIRD_STATUS_DEFINED
typedef enum mlird_status {{
  MLIRD_OK = 0,
  // A pointer is null, a size is wrong, or the instance is in another call.
  MLIRD_BAD_ARGUMENT = 1,
  // An operator cannot take what it was given, such as an index out of range.
  MLIRD_CHECK_FAILED = 2,
  MLIRD_OUT_OF_MEMORY = 3,
  // An earlier call failed after it had changed the state.
  MLIRD_NEEDS_RESET = 4,
  // A thread could not be started.
  MLIRD_NO_THREADS = 5
} mlird_status;
#endif

// An instance holds {1} bytes of state, {2} bytes of scratch memory and the
// last error. It takes one call at a time. Any number of instances run at once.
typedef struct mlird_{0}_instance mlird_{0}_instance;

// Returns NULL if there is no memory.
mlird_{0}_instance *mlird_{0}_create(void);
void mlird_{0}_destroy(mlird_{0}_instance *);

// Sets the state back to its first values.
void mlird_{0}_reset(mlird_{0}_instance *);

// Says why the last call failed, or is empty. The next call overwrites it.
const char *mlird_{0}_error(const mlird_{0}_instance *);

// A call that fails writes no output. It leaves the state as it was, unless
// this is then true.
int mlird_{0}_needs_reset(const mlird_{0}_instance *);

// Lets each call use up to `count` threads, the caller's among them. The others
// start now and end with the instance. The results do not depend on the count.
mlird_status mlird_{0}_set_threads(mlird_{0}_instance *, int count);

// Uses `count` threads of your own instead. Your function must call `task` for
// each index below `task_count`, on any threads, and return when all are done.
mlird_status mlird_{0}_set_parallel_for(
    mlird_{0}_instance *,
    void (*parallel_for)(void *pool, void (*task)(void *context, int64_t index),
                         void *context, int64_t task_count),
    void *pool, int count);

// The entry points and their tensors, as JSON.
extern const char mlird_{0}_description[];
)";

constexpr char closing[] = R"(
#ifdef __cplusplus
}
#endif

#endif
)";

namespace {

struct ElementType {
  std::string name;
  /// How C holds it, if that is not plain.
  StringRef note = "";
  int64_t partCount = 1;
};

} // namespace

static ElementType getElementType(StringRef dtype) {
  if (dtype == "bool")
    return {"bool"};
  if (dtype == "float32" || dtype == "float64")
    return {dtype == "float32" ? "float" : "double"};
  if (dtype.starts_with("complex"))
    return {dtype == "complex64" ? "float" : "double",
            ", as pairs of a real and an imaginary part", 2};
  if (dtype.starts_with("int") || dtype.starts_with("uint"))
    return {makeIdentifier(dtype) + "_t"};
  return {dtype.ends_with("float16") ? "uint16_t" : "uint8_t", ", as its bits"};
}

/// Joins what `spell` makes of each of `values`.
template <typename Range, typename Speller>
static std::string spellAll(Range &&values, Speller spell) {
  return llvm::join(llvm::map_range(values, spell), ", ");
}

static std::string spellInteger(int64_t number) {
  return std::to_string(number);
}

static std::string spellScale(double scale) {
  return formatv("{0:e8}f", scale);
}

/// With `dynamic` in place of each size that is not known.
static std::string spellSizes(const Tensor &tensor, int64_t dynamic) {
  return spellAll(tensor.shape, [&](std::optional<int64_t> size) {
    return spellInteger(size.value_or(dynamic));
  });
}

static void writeFieldComment(raw_ostream &out, const Tensor &tensor) {
  std::string shape = spellAll(llvm::seq(tensor.shape.size()), [&](size_t n) {
    if (tensor.shape[n])
      return spellInteger(*tensor.shape[n]);
    return n < tensor.dims.size() && tensor.dims[n]
               ? quoteForComment(*tensor.dims[n])
               : "?";
  });
  out << formatv("  // {0}: {1}[{2}]{3}.\n", quoteForComment(tensor.name),
                 makeIdentifier(tensor.dtype), shape,
                 getElementType(tensor.dtype).note);
  if (!tensor.quantization)
    return;
  out << "  // An element q stands for SCALE * (q - ZERO_POINT)";
  if (std::optional<int64_t> axis = tensor.quantization->axis)
    out << ", with one of each for every index along axis " << *axis;
  out << ".\n";
}

static void writeStruct(raw_ostream &out, StringRef name,
                        ArrayRef<Tensor> tensors, bool isInput) {
  if (tensors.empty()) {
    out << formatv("// There are none, so pass NULL.\n"
                   "typedef struct {0} {0};\n\n",
                   name);
    return;
  }
  out << "typedef struct " << name << " {\n";
  for (const Tensor &tensor : tensors) {
    writeFieldComment(out, tensor);
    std::string type = getElementType(tensor.dtype).name;
    if (tensor.isStatic()) {
      out << formatv("  {0}{1} *{2};\n", isInput ? "const " : "", type,
                     tensor.field);
      continue;
    }
    if (!isInput)
      out << "  // The call sets both fields. Do not free the data: it is the\n"
             "  // instance's, until the next call has succeeded or the "
             "instance is reset\n  // or destroyed.\n";
    out << formatv("  struct {{ const {0} *data; int64_t sizes[{1}]; } {2};\n",
                   type, tensor.shape.size(), tensor.field);
  }
  out << "} " << name << ";\n\n";
}

static void writeMacros(raw_ostream &out, const Tensor &tensor) {
  auto define = [&](StringRef name, const Twine &value) {
    out << "#define " << tensor.macro << "_" << name << " " << value << "\n";
  };
  if (!tensor.shape.empty())
    define("SHAPE", "{" + spellSizes(tensor, -1) + "}");
  if (tensor.isStatic()) {
    uint64_t count = getElementType(tensor.dtype).partCount;
    for (std::optional<int64_t> size : tensor.shape)
      count *= size.value_or(0);
    define("COUNT", Twine(count));
  }
  if (const auto &quantization = tensor.quantization) {
    StringRef open = quantization->axis ? "{" : "(";
    StringRef close = quantization->axis ? "}" : ")";
    define("SCALE", open + spellAll(quantization->scales, spellScale) + close);
    define("ZERO_POINT",
           open + spellAll(quantization->zeroPoints, spellInteger) + close);
  }
}

static void writeEntry(raw_ostream &out, StringRef prefix, const Entry &entry) {
  std::string inputs = getLibrarySymbol(prefix, "inputs_" + entry.identifier);
  std::string outputs = getLibrarySymbol(prefix, "outputs_" + entry.identifier);
  out << "\n// The entry point " << quoteForComment(entry.name) << ".\n\n";
  writeStruct(out, inputs, entry.inputs, /*isInput=*/true);
  writeStruct(out, outputs, entry.outputs, /*isInput=*/false);
  for (const Tensor &tensor :
       llvm::concat<const Tensor>(entry.inputs, entry.outputs))
    writeMacros(out, tensor);
  out << "\n// If the linker lacks this symbol, the code has other inputs or "
         "outputs than this\n// header. Make both again, from one file and "
         "with the same options.\n";
  out << "#define " << entry.symbol << " " << entry.headerSymbol << "\n";
  out << (entry.allocates
              ? "\n// It may call malloc, since the sizes or the number of its "
                "buffers can vary.\n"
              : "\n// It allocates no memory.\n");
  out << formatv("mlird_status {0}(\n    mlird_{1}_instance *, const {2} *,\n"
                 "    {3} *);\n",
                 entry.symbol, prefix, inputs, outputs);
}

/// The variables of the example end in _input and _output, so that they collide
/// with nothing.
static void writeExample(raw_ostream &out, StringRef prefix,
                         const Entry &entry) {
  auto line = [&](const auto &text) { out << "//   " << text << "\n"; };
  auto fill = [&](StringRef role, StringRef suffix, ArrayRef<Tensor> tensors) {
    if (tensors.empty())
      return std::string("NULL");
    line(formatv("mlird_{0}_{1}_{2} {1};", prefix, role, entry.identifier));
    for (const Tensor &tensor : tensors) {
      ElementType type = getElementType(tensor.dtype);
      std::string array = tensor.field + suffix.str();
      if (tensor.isStatic()) {
        line(formatv("static {0} {1}[{2}_COUNT{3}];", type.name, array,
                     tensor.macro,
                     llvm::is_contained(tensor.shape, 0) ? " + 1" : ""));
        line(formatv("{0}.{1} = {2};", role, tensor.field, array));
      } else if (role == "inputs") {
        uint64_t count = type.partCount;
        for (std::optional<int64_t> size : tensor.shape)
          count *= std::max<int64_t>(size.value_or(1), 1);
        line(formatv("static {0} {1}[{2}];", type.name, array, count));
        line(formatv("inputs.{0}.data = {1};", tensor.field, array));
        for (auto [axis, size] : llvm::enumerate(tensor.shape))
          line(formatv("inputs.{0}.sizes[{1}] = {2};", tensor.field, axis,
                       size.value_or(1)));
      }
    }
    return "&" + role.str();
  };
  std::string inputs = fill("inputs", "_input", entry.inputs);
  std::string outputs = fill("outputs", "_output", entry.outputs);
  line(formatv("mlird_{0}_instance *instance = mlird_{0}_create();", prefix));
  line(formatv("if ({0}(instance, {1}, {2}) != MLIRD_OK)", entry.symbol, inputs,
               outputs));
  line(formatv(R"(  fprintf(stderr, "%s\n", mlird_{0}_error(instance));)",
               prefix));
  line(formatv("mlird_{0}_destroy(instance);", prefix));
}

LogicalResult emitHeader(ModuleOp module, raw_ostream &output) {
  FailureOr<Model> model = readModel(module);
  if (failed(model))
    return failure();
  output << formatv(
      "// The model {0}, as mlird compiled it. Link the object or the shared "
      "library that\n// was made from the same file with the same options. A "
      "call looks like this:\n//\n",
      model->prefix);
  writeExample(output, model->prefix, model->entries.front());
  output << "//\n// Tensors are dense and row-major. A call never writes to an "
            "input or keeps it.\n// You provide the memory of each output that "
            "is a plain pointer. COUNT is the\n// length of such an array, and "
            "SHAPE has -1 for each size that can vary.\n";
  output << formatv(opening, model->prefix, model->stateBytes,
                    model->scratchBytes);
  for (const Entry &entry : model->entries)
    writeEntry(output, model->prefix, entry);
  for (const Skipped &skipped : model->skipped)
    output << formatv("\n// The entry point {0} has only its PREFIX_NAME "
                      "function: {1}.\n",
                      quoteForComment(skipped.name),
                      quoteForComment(skipped.reason));
  output << closing;
  return success();
}

} // namespace mlird::codegen
