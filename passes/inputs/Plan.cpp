//===- Plan.cpp - Checks which inputs get what ----------------------------===//

#include "passes/inputs/Plan.h"

#include "passes/inputs/Literals.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::createStringError;
using llvm::Error;

namespace mlird::inputs {

using Plans = std::vector<FunctionPlan>;

static Plans listInputs(ModuleOp module) {
  Plans plans;
  for (EntryPoint &entry : getEntryPoints(module)) {
    if (plans.empty() || plans.back().function != entry.function) {
      plans.push_back({entry.function, {}, {}});
      for (auto [port, index] :
           llvm::zip_equal(entry.signature.inputs, entry.arguments))
        plans.back().inputs.push_back(
            {port, entry.function.getArgument(index), false, {}});
    }
    plans.back().entryNames.push_back(entry.name);
  }
  return plans;
}

static std::string describeInputs(const Plans &plans) {
  SmallVector<std::string> lists;
  for (const FunctionPlan &plan : plans) {
    auto names = llvm::map_range(plan.inputs, [](const Input &input) {
      return "'" + input.port.name + "'";
    });
    if (!plan.inputs.empty())
      lists.push_back("'" + plan.entryNames.front() + "' takes " +
                      llvm::join(names, ", "));
  }
  return lists.empty() ? "the module has no entry point with inputs"
                       : llvm::join(lists, "; ");
}

namespace {
struct Match {
  StringRef entryName;
  Input *input;
};
} // namespace

/// A name may hold a colon itself, so ENTRY:NAME is only the second guess.
static SmallVector<Match> findInputs(Plans &plans, StringRef name) {
  SmallVector<Match> plain, qualified;
  for (FunctionPlan &plan : plans) {
    for (Input &input : plan.inputs) {
      if (input.port.name == name)
        plain.push_back({plan.entryNames.front(), &input});
      for (const std::string &entry : plan.entryNames)
        if (entry + ":" + input.port.name == name)
          qualified.push_back({entry, &input});
    }
  }
  return plain.empty() ? qualified : plain;
}

/// Keeps an encoding, a layout and a memory space.
static Type withShape(Type type, ArrayRef<int64_t> shape) {
  return cast<ShapedType>(type).clone(shape);
}

static Error setShape(Input &input, StringRef text) {
  if (std::exchange(input.hasShape, true))
    return createStringError("it is given twice");
  SmallVector<int64_t> shape;
  if (Error error = parseShape(text).moveInto(shape))
    return error;
  Type &type = input.port.type;
  if (!isa<TensorType, MemRefType>(type))
    return createStringError("it is neither a tensor nor a ranked memref");
  ArrayRef<int64_t> declared = input.port.getShape();
  if (cast<ShapedType>(type).hasRank() && declared.size() != shape.size())
    return createStringError("it is " + formatShape(declared) + ", of rank " +
                             Twine(declared.size()) + ", but " +
                             formatShape(shape) + " has rank " +
                             Twine(shape.size()));
  for (auto [axis, fixed] : llvm::enumerate(declared)) {
    if (ShapedType::isDynamic(fixed))
      continue;
    if (ShapedType::isStatic(shape[axis]) && shape[axis] != fixed)
      return createStringError("it is " + formatShape(declared) + ", so size " +
                               Twine(axis) + " must be " + Twine(fixed) +
                               " and not " + Twine(shape[axis]));
    shape[axis] = fixed;
  }
  type = withShape(type, shape);
  return Error::success();
}

static Error setValue(Input &input, StringRef text) {
  if (input.value)
    return createStringError("it is given twice");
  auto shaped = dyn_cast<ShapedType>(input.port.type);
  if (shaped && !isa<TensorType>(shaped))
    return createStringError("it is neither a tensor nor a scalar");
  if (shaped && !shaped.hasStaticShape())
    return createStringError(
        "its shape is " +
        (shaped.hasRank() ? formatShape(shaped.getShape()) : "unknown") +
        "; fix that too, with --input-shape");
  return parseValue(text, input.port).moveInto(input.value);
}

/// Exporters write "?", "-1" and "None" for sizes that are unrelated.
static bool isSymbol(StringRef name) {
  return llvm::any_of(name, llvm::isAlpha) && name != "None";
}

/// Sizes of one name are equal. If the user makes them differ, the model's
/// names are stale, and that one is not followed.
static void shareNamedSizes(FunctionPlan &plan) {
  llvm::StringMap<int64_t> sizes;
  for (const Input &input : plan.inputs)
    for (auto [name, size] :
         llvm::zip(input.port.dimNames, input.port.getShape()))
      if (isSymbol(name) && ShapedType::isStatic(size))
        if (int64_t &known = sizes.try_emplace(name, size).first->second;
            known != size)
          known = ShapedType::kDynamic;
  for (Input &input : plan.inputs) {
    if (input.hasShape || input.port.dimNames.empty() ||
        !isa<RankedTensorType, MemRefType>(input.port.type))
      continue;
    SmallVector<int64_t> shape(input.port.getShape());
    for (auto [name, size] : llvm::zip_equal(input.port.dimNames, shape))
      if (auto known = sizes.find(name); known != sizes.end())
        size = known->second;
    input.port.type = withShape(input.port.type, shape);
  }
}

/// `noun` is what `set` gives an input.
static LogicalResult apply(ModuleOp module, Plans &plans,
                           const Request &request, StringRef noun,
                           Error (*set)(Input &, StringRef)) {
  SmallVector<Match> matches = findInputs(plans, request.name);
  auto refuse = [&](StringRef name) {
    return emitError(module.getLoc())
           << "cannot fix the " << noun << " of input '" << Twine(name) << "'";
  };
  if (matches.empty())
    return refuse(request.name)
           << ": there is no such input; " << describeInputs(plans);
  for (auto [entryName, input] : matches) {
    Error problem = set(*input, request.text);
    if (!problem)
      continue;
    InFlightDiagnostic error = refuse(input->port.name);
    if (plans.size() > 1)
      error << " of '" << Twine(entryName) << "'";
    error << ": " << toString(std::move(problem));
    if (matches.size() > 1)
      error.attachNote(UnknownLoc::get(module.getContext()))
          << "several entry points have this input; write ENTRY:" +
                 request.name + " to mean that of one";
    return error;
  }
  return success();
}

FailureOr<Plans> planInputs(ModuleOp module, ArrayRef<Request> shapes,
                            ArrayRef<Request> values) {
  Plans plans = listInputs(module);
  for (const Request &request : shapes)
    if (failed(apply(module, plans, request, "shape", setShape)))
      return failure();
  llvm::for_each(plans, shareNamedSizes);
  for (const Request &request : values)
    if (failed(apply(module, plans, request, "value", setValue)))
      return failure();
  llvm::erase_if(plans, [](const FunctionPlan &plan) {
    return llvm::none_of(plan.inputs, std::mem_fn(&Input::changes));
  });
  return plans;
}

} // namespace mlird::inputs
