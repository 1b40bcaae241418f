//===- Variables.cpp - Globals for resource variables ---------------------===//

#include "passes/tflite/ToLinalg/Variables.h"

#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/IR/Ops.h"
#include "passes/tflite/IR/Resources.h"
#include "passes/tflite/IR/States.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace mlird::tflite {
namespace {

/// A variable's container and name.
using Key = std::pair<StringRef, StringRef>;

struct Variable {
  /// Its reads and assignments.
  SmallVector<Operation *> accesses;
  /// Null unless it has a value before any op runs.
  DenseElementsAttr initial;
};

using Variables = llvm::MapVector<Key, Variable>;

} // namespace

static bool isRead(Operation *op) {
  return isNamed(op, "tfl.read_variable") && op->getNumOperands() == 1 &&
         op->getNumResults() == 1;
}

static bool isAssignment(Operation *op) {
  return isNamed(op, "tfl.assign_variable") && op->getNumOperands() == 2;
}

static bool isHandle(Operation *op) {
  return isNamed(op, "tfl.var_handle") && op->getNumResults() == 1;
}

static Key getKey(Operation *handle) {
  auto get = [&](StringRef name) {
    auto text = getOption<StringAttr>(handle, name);
    return text ? text.getValue() : "";
  };
  return {get("container"), get("shared_name")};
}

static InFlightDiagnostic refuse(Operation *op) {
  return emitError(op->getLoc())
         << ErrorCode::CannotLower << "'" << op->getName() << "': ";
}

/// A cast of a handle only changes what is known of its shape.
static void dropHandleCasts(ModuleOp module) {
  module.walk([](Operation *op) {
    if (isNamed(op, "tfl.cast") && op->getNumOperands() == 1 &&
        op->getNumResults() == 1 && isResource(op->getOperand(0).getType()) &&
        isResource(op->getResult(0).getType()) &&
        op->getOperand(0) != op->getResult(0)) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  });
}

/// Groups the handles that calls, branches and loops pass to each other.
static llvm::EquivalenceClasses<Value>
groupHandles(ModuleOp module, const SymbolTable &symbols) {
  llvm::EquivalenceClasses<Value> groups;
  auto join = [&](ValueRange from, ValueRange to) {
    for (auto [a, b] : llvm::zip(from, to))
      if (isResource(a.getType()))
        groups.unionSets(a, b);
  };
  auto joinRegion = [&](Region &region, ValueRange operands,
                        ValueRange results) {
    if (region.empty())
      return;
    join(operands, region.getArguments());
    for (Block &block : region)
      if (!block.empty())
        join(results, block.back().getOperands());
  };
  module.walk([&](Operation *op) {
    if (isa<WhileOp>(op))
      join(op->getOperands(), op->getResults());
    if (isa<IfOp, WhileOp>(op))
      for (Region &region : op->getRegions())
        joinRegion(region, op->getOperands(), op->getResults());
    bool isIf = isNamed(op, "tf.If") && op->getNumOperands();
    if (!isIf && !isa<func::CallOp>(op))
      return;
    for (StringRef option : {"callee", "then_branch", "else_branch"})
      if (auto name = getOption<FlatSymbolRefAttr>(op, option))
        if (auto callee = symbols.lookup<func::FuncOp>(name.getAttr()))
          joinRegion(callee.getBody(), op->getOperands().drop_front(isIf),
                     op->getResults());
  });
  return groups;
}

static FailureOr<Variables> findVariables(ModuleOp module,
                                          const SymbolTable &symbols) {
  llvm::EquivalenceClasses<Value> groups = groupHandles(module, symbols);
  DenseMap<Value, llvm::SmallSetVector<Key, 1>> keys;
  SmallVector<Operation *> accesses;
  module.walk([&](Operation *op) {
    if (isHandle(op))
      keys[groups.getOrInsertLeaderValue(op->getResult(0))].insert(getKey(op));
    else if (isRead(op) || isAssignment(op))
      accesses.push_back(op);
  });
  Variables variables;
  for (Operation *op : accesses) {
    auto &candidates = keys[groups.getOrInsertLeaderValue(op->getOperand(0))];
    if (candidates.size() != 1)
      return refuse(op) << "the handle must always be that of the same "
                           "tfl.var_handle, but it can be that of "
                        << candidates.size();
    variables[candidates.front()].accesses.push_back(op);
  }
  return variables;
}

/// The function that all of the `calls` run, if each entry point starts with
/// one of them.
static func::FuncOp findCommonInitializer(ArrayRef<Operation *> calls,
                                          ModuleOp module,
                                          const SymbolTable &symbols) {
  auto getFunction = [&](Operation *op) {
    return findInitializer(op, symbols);
  };
  if (calls.empty() || !llvm::all_equal(llvm::map_range(calls, getFunction)))
    return nullptr;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal() ||
        (!function.isPublic() &&
         !function->hasAttr("tf_saved_model.exported_names")))
      continue;
    auto first = llvm::find_if_not(function.front(), [](Operation &op) {
      return isMemoryEffectFree(&op);
    });
    if (first == function.front().end() || !getFunction(&*first))
      return nullptr;
  }
  return getFunction(calls.front());
}

/// If `initializer` does nothing but assign constants, they become the first
/// values of their variables.
static bool takeInitialValues(func::FuncOp initializer, Variables &variables) {
  if (!initializer || !initializer.getBody().hasOneBlock())
    return false;
  Block &body = initializer.front();
  if (!llvm::all_of(body.without_terminator(), [](Operation &op) {
        return isConstant(&op) || isHandle(&op) ||
               (isAssignment(&op) && getElements(op.getOperand(1)));
      }))
    return false;
  for (auto &[key, variable] : variables)
    for (Operation *op : variable.accesses)
      if (op->getBlock() == &body)
        variable.initial = getElements(op->getOperand(1));
  return true;
}

/// The kernels copy stored integers, whatever their scales.
static Type getStorage(Type tensor) {
  Type element = getElementTypeOrSelf(tensor);
  if (auto quantized = dyn_cast<quant::QuantizedType>(element))
    element = quantized.getStorageType();
  auto integer = dyn_cast<IntegerType>(element);
  return integer ? IntegerType::get(tensor.getContext(), integer.getWidth())
                 : element;
}

/// A size is static if all accesses agree on it. If all reads do, assignments
/// that declare it dynamic are checked when they run.
static FailureOr<RankedTensorType> chooseType(const Variable &variable) {
  auto getType = [](Operation *op) {
    return (isRead(op) ? op->getResult(0) : op->getOperand(1)).getType();
  };
  Operation *first = variable.accesses.front();
  Type element = getStorage(getType(first));
  SmallVector<std::pair<RankedTensorType, bool>> ranked;
  for (Operation *op : variable.accesses) {
    auto type = dyn_cast<RankedTensorType>(getType(op));
    if (getStorage(getType(op)) != element ||
        (type && !ranked.empty() &&
         type.getRank() != ranked[0].first.getRank()))
      return refuse(op) << "a variable must keep its rank and its element type";
    if (type)
      ranked.emplace_back(type, isRead(op));
  }
  if (ranked.empty() || !TensorType::isValidElementType(element))
    return refuse(first) << "a variable must hold tensors of known rank";
  SmallVector<int64_t> shape;
  for (int64_t axis : llvm::seq(ranked[0].first.getRank())) {
    llvm::SmallSetVector<int64_t, 2> sizes;
    for (auto [type, isReadType] : ranked)
      if (isReadType || !type.isDynamicDim(axis))
        sizes.insert(type.getDimSize(axis));
    bool isDeclared =
        llvm::any_of(ranked, [](auto use) { return use.second; }) ||
        llvm::none_of(ranked,
                      [&](auto use) { return use.first.isDynamicDim(axis); });
    shape.push_back(sizes.size() == 1 && isDeclared ? sizes.front()
                                                    : ShapedType::kDynamic);
  }
  return RankedTensorType::get(shape, element);
}

static Attribute addGlobal(SymbolTable &symbols, const Twine &name, Type type,
                           Attribute initial, Location location) {
  OpBuilder builder(location.getContext());
  auto global = ml_program::GlobalOp::create(builder, location, name.str(),
                                             type, /*is_mutable=*/true, initial,
                                             builder.getStringAttr("private"));
  return FlatSymbolRefAttr::get(symbols.insert(global));
}

static Attribute addFlag(SymbolTable &symbols, const Twine &name,
                         Location location) {
  auto type =
      RankedTensorType::get({}, IntegerType::get(location.getContext(), 1));
  return addGlobal(symbols, name, type, DenseElementsAttr::get(type, false),
                   location);
}

static LogicalResult declare(StringRef name, const Variable &variable,
                             SymbolTable &symbols) {
  FailureOr<RankedTensorType> type = chooseType(variable);
  if (failed(type))
    return failure();
  Location location = variable.accesses.front()->getLoc();
  DenseElementsAttr initial = variable.initial;
  if (initial && failed(verifyCompatibleShape(initial.getType(), *type)))
    return refuse(variable.accesses.front())
           << "the variable's first value has another shape";
  Attribute flag =
      initial ? nullptr : addFlag(symbols, "is_set." + name, location);
  Attribute global =
      addGlobal(symbols, "variable." + name, *type, initial, location);
  for (Operation *op : variable.accesses) {
    op->setAttr(globalName, global);
    if (flag)
      op->setAttr(flagName, flag);
  }
  return success();
}

std::string getStateName(unsigned operand) {
  return "mlird.state" + std::to_string(operand);
}

/// Each use has its own global, even if a pass has merged equal constants.
static void declareStates(ModuleOp module, SymbolTable &symbols) {
  SmallVector<OpOperand *> uses;
  module.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (isState(use))
        uses.push_back(&use);
  });
  for (OpOperand *use : uses)
    if (DenseElementsAttr initial = getElements(use->get()))
      use->getOwner()->setAttr(getStateName(use->getOperandNumber()),
                               addGlobal(symbols, "state", initial.getType(),
                                         initial, use->getOwner()->getLoc()));
}

LogicalResult declareVariables(ModuleOp module) {
  dropHandleCasts(module);
  SymbolTable symbols(module);
  declareStates(module, symbols);
  FailureOr<Variables> variables = findVariables(module, symbols);
  if (failed(variables))
    return failure();
  SmallVector<Operation *> calls;
  module.walk([&](Operation *op) {
    if (findInitializer(op, symbols) && !op->getNumResults())
      calls.push_back(op);
  });
  bool isTaken = takeInitialValues(
      findCommonInitializer(calls, module, symbols), *variables);
  DenseMap<Operation *, Attribute> flags;
  for (Operation *call : calls) {
    if (isTaken) {
      call->erase();
      continue;
    }
    func::FuncOp function = findInitializer(call, symbols);
    Attribute &flag = flags[function];
    if (!flag)
      flag = addFlag(symbols, "has_run." + function.getName(), call->getLoc());
    call->setAttr(flagName, flag);
  }
  for (auto &[key, variable] : *variables)
    if (failed(declare(key.second, variable, symbols)))
      return failure();
  return success();
}

} // namespace mlird::tflite
