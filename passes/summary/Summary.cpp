//===- Summary.cpp - What mlird inspect shows -----------------------------===//

#include "passes/summary/Summary.h"

#include "passes/EntryPoints.h"
#include "passes/Formats.h"
#include "passes/codegen/Nodes/NodeName.h"
#include "passes/summary/Problems.h"
#include "passes/tf/IR/SavedModel.h"
#include "passes/tf/IR/Types.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringSet.h"

#include <map>

using namespace mlir;
using namespace mlird::lowering;
namespace json = llvm::json;

namespace mlird {

static bool isOneOf(Operation *op, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, op->getName().getStringRef());
}

static json::Array describeEntries(ModuleOp module) {
  json::Array entries;
  for (const EntryPoint &entry : getEntryPoints(module)) {
    const auto &[inputs, outputs] = entry.signature;
    entries.push_back(json::Object{{"name", toUtf8(entry.name)},
                                   {"inputs", describePorts(inputs)},
                                   {"outputs", describePorts(outputs)}});
  }
  return entries;
}

/// What the variable holds, as its handle or else a read of it says.
static Type getHeldType(Value handle) {
  auto resource = dyn_cast<tf::ResourceType>(getElementTypeOrSelf(handle));
  if (resource && !resource.getSubtypes().empty())
    return resource.getSubtypes().front();
  for (Operation *user : handle.getUsers())
    if (isOneOf(user, {"tf.ReadVariableOp", "tfl.read_variable"}) &&
        user->getNumResults() == 1)
      return user->getResultTypes().front();
  return handle.getType();
}

/// The name and the type of the variable that `op` declares, if any.
static std::optional<std::pair<std::string, Type>> getVariable(Operation *op) {
  if (auto global = dyn_cast<ml_program::GlobalOp>(op);
      global && global.getIsMutable())
    return {{global.getSymName().str(), global.getType()}};
  if (auto global = dyn_cast<memref::GlobalOp>(op);
      global && !global.getConstant())
    return {{global.getSymName().str(), global.getType()}};
  if (auto global = dyn_cast<tf::GlobalTensorOp>(op);
      global && global.getIsMutable()) {
    SmallVector<StringAttr> names = tf::getExportedNames(op);
    return {{names.empty() ? global.getSymName().str() : names.front().str(),
             global.getType()}};
  }
  if (op->getNumResults() != 1 ||
      !(op->hasAttr("tfl.is_variable") ||
        isOneOf(op, {"tf.VarHandleOp", "tf.VariableV2", "tfl.var_handle"})))
    return std::nullopt;
  auto name = op->getAttrOfType<StringAttr>("shared_name");
  return {
      {name && !name.empty() ? name.str() : codegen::getNodeName(op->getLoc()),
       getHeldType(op->getResult(0))}};
}

/// A constant tensor, or the saved value of a variable, which is how TensorFlow
/// keeps its weights. Otherwise null.
static ElementsAttr getWeight(Operation *op) {
  if (op->getNumOperands() != 0)
    return {};
  return op->getAttrOfType<ElementsAttr>(
      isa<memref::GlobalOp>(op) ? "initial_value" : "value");
}

static uint64_t countBytes(ElementsAttr weight) {
  if (auto text = dyn_cast<DenseStringElementsAttr>(weight))
    return llvm::sum_of(llvm::map_range(text.getRawStringData(),
                                        std::mem_fn(&StringRef::size)));
  auto pair = dyn_cast<ComplexType>(weight.getElementType());
  Type part = pair ? pair.getElementType() : weight.getElementType();
  uint64_t bits = part.isIntOrFloat() ? part.getIntOrFloatBitWidth() : 64;
  return llvm::divideCeil(
      llvm::SaturatingMultiply<uint64_t>(weight.size(),
                                         bits == 1 ? 8 : bits * (pair ? 2 : 1)),
      8);
}

/// Whether `op` computes something, and is not only a part of the structure.
static bool isOperator(Operation *op) {
  return !isa<ModuleOp>(op->getParentOp()) &&
         !op->hasTrait<OpTrait::IsTerminator>() &&
         !op->hasTrait<OpTrait::ConstantLike>() &&
         !isOneOf(op, {"onnx.NoValue", "tfl.no_value", "tf_executor.graph",
                       "tf_executor.island"});
}

/// One entry for each operator and reason, with all the nodes that have those.
static json::Array describeProblems(ArrayRef<Problem> problems,
                                    const FrontEnd &frontEnd) {
  std::map<std::array<std::string, 3>, json::Array> groups;
  for (const auto &[op, reason, code] : problems) {
    bool isNode = op && !isa<ModuleOp>(op->getParentOp());
    json::Array &nodes =
        groups[{isNode ? frontEnd.getOperatorName(op) : "", reason, code}];
    if (isNode)
      nodes.push_back(toUtf8(codegen::getNodeName(op->getLoc())));
  }
  json::Array described;
  for (auto &[key, nodes] : groups) {
    const auto &[name, reason, code] = key;
    described.push_back(json::Object{
        {"operator", name.empty() ? json::Value(nullptr) : toUtf8(name)},
        {"reason", toUtf8(reason)},
        {"code", toUtf8(code)},
        {"nodes", std::move(nodes)}});
  }
  return described;
}

namespace {

/// The variables, the weights and the operators of a module.
class Contents {
public:
  Contents(const FrontEnd &frontEnd, ArrayRef<Problem> problems)
      : frontEnd(frontEnd) {
    for (const Problem &problem : problems)
      failing.insert(problem.op);
  }

  void add(Operation *op) {
    auto variable = getVariable(op);
    ElementsAttr weight = getWeight(op);
    // Each function has a handle of its own to the same variable.
    if (variable && (!op->hasAttr("shared_name") ||
                     sharedNames.insert(variable->first).second))
      state.push_back(
          describePort(makePort(variable->first, variable->second)));
    if (weight) {
      ++weightCount;
      weightBytes = llvm::SaturatingAdd(weightBytes, countBytes(weight));
    }
    bool fails = failing.contains(op) && !isa<ModuleOp>(op->getParentOp());
    if (fails || (!weight && isOperator(op))) {
      Uses &uses = operators[frontEnd.getOperatorName(op)];
      ++uses.count;
      uses.unsupported += fails;
    }
  }

  json::Object describe() && {
    json::Array list;
    for (const auto &[name, uses] : operators)
      list.push_back(json::Object{{"name", toUtf8(name)},
                                  {"count", uses.count},
                                  {"unsupported", uses.unsupported}});
    return json::Object{{"state", std::move(state)},
                        {"weights", json::Object{{"count", weightCount},
                                                 {"bytes", weightBytes}}},
                        {"operators", std::move(list)}};
  }

private:
  struct Uses {
    int64_t count = 0, unsupported = 0;
  };

  static Port makePort(const std::string &name, Type type) {
    Port port = readType(type);
    port.name = name;
    return port;
  }

  const FrontEnd &frontEnd;
  DenseSet<Operation *> failing;
  llvm::StringSet<> sharedNames;
  json::Array state;
  uint64_t weightCount = 0, weightBytes = 0;
  std::map<std::string, Uses> operators;
};

} // namespace

LogicalResult writeSummary(ModuleOp module, raw_ostream &output) {
  const Format *format = findFormat(module);
  std::unique_ptr<FrontEnd> frontEnd = createFrontEnd(format);
  OwningOpRef<ModuleOp> lowered = format ? tryToLower(module) : nullptr;
  std::vector<Problem> problems;
  if (!lowered)
    problems = findProblems(module);

  Contents contents(*frontEnd, problems);
  module.getBody()->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { contents.add(op); });
  json::Object summary = std::move(contents).describe();
  // Lowering infers the shapes of the results.
  summary["entries"] = describeEntries(lowered ? *lowered : module);
  summary["problems"] = describeProblems(problems, *frontEnd);
  output << json::Value(std::move(summary)) << '\n';
  return success();
}

} // namespace mlird
