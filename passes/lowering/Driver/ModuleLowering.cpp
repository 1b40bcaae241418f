//===- ModuleLowering.cpp - Entry points and globals ----------------------===//

#include "passes/lowering/Driver/ModuleLowering.h"

#include "passes/lowering/Builders/Random.h"
#include "passes/lowering/Driver/Advice.h"
#include "passes/lowering/Driver/Signature.h"
#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace mlird::lowering {

void registerOutputDialects(DialectRegistry &registry) {
  registry.insert<
      arith::ArithDialect, cf::ControlFlowDialect, complex::ComplexDialect,
      func::FuncDialect, linalg::LinalgDialect, math::MathDialect,
      ml_program::MLProgramDialect, scf::SCFDialect, tensor::TensorDialect>();
}

bool isOutputOp(Operation *op) {
  static constexpr StringLiteral dialects[] = {
      "affine", "arith", "cf",         "complex", "func",   "index",
      "linalg", "math",  "ml_program", "scf",     "tensor", "ub"};
  // Functions are renamed and specialized, so only direct calls can follow.
  return op->isRegistered() &&
         !isa<func::ConstantOp, func::CallIndirectOp>(op) &&
         llvm::is_contained(dialects, op->getName().getDialectNamespace());
}

static bool isSupported(Operation *op, const FrontEnd &frontEnd) {
  // A row for another symbol, such as a device mesh, says that it may be
  // dropped.
  if (isa<ModuleOp>(op->getParentOp()))
    return isa<func::FuncOp, ml_program::GlobalOp>(op) ||
           (isa<SymbolOpInterface>(op) && frontEnd.findOperator(op));
  return frontEnd.findOperator(op) || isOutputOp(op) ||
         (op->hasTrait<OpTrait::IsTerminator>() &&
          frontEnd.ownsDialect(op->getName().getDialectNamespace()));
}

/// Lists every operator with no row in one error, with a note at the first use
/// of each.
static LogicalResult checkSupport(ModuleOp module, const FrontEnd &frontEnd) {
  struct Uses {
    Operation *first;
    int64_t count = 0;
  };
  std::map<std::string, Uses> missing;
  Operation *first = nullptr;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isSupported(op, frontEnd))
      return;
    if (Survey *survey = Survey::find(module))
      return survey->noteUnsupported(op->getLoc());
    ++missing.try_emplace(frontEnd.getOperatorName(op), Uses{op})
          .first->second.count;
    first = first ? first : op;
  });
  if (!first)
    return success();

  InFlightDiagnostic error = emitError(first->getLoc());
  error << ErrorCode::UnsupportedOperator << "unsupported operators: ";
  llvm::interleaveComma(missing, error, [&](const auto &entry) {
    error << entry.first << " (" << entry.second.count << ")";
  });
  for (const auto &[name, uses] : missing) {
    Diagnostic &note = error.attachNote(uses.first->getLoc());
    note << "first use of " << name;
    auto *advice = dyn_cast_if_present<Advice>(uses.first->getDialect());
    if (StringRef step = advice ? advice->adviseOn(uses.first) : "";
        !step.empty())
      note << ": " << step;
  }
  return error;
}

/// Whether an op with no row is sure to be reached. Any other may be in a
/// branch that becomes a check at run time.
static bool needsUnsupported(ModuleOp module, const FrontEnd &frontEnd) {
  bool isNeeded = false;
  module.getBody()->walk([&](Operation *op) {
    if (isSupported(op, frontEnd))
      return;
    Operation *parent = op->getParentOp();
    isNeeded |=
        parent == module || !op->getNextNode() ||
        (isa<func::FuncOp>(parent) && !frontEnd.getEntryNames(parent).empty());
  });
  return isNeeded;
}

ModuleLowering::ModuleLowering(ModuleOp source, const FrontEnd &frontEnd)
    : frontEnd(frontEnd), source(source),
      target(ModuleOp::create(source.getLoc())), sourceSymbols(source),
      targetSymbols(*target) {}

LogicalResult ModuleLowering::run() {
  if ((needsUnsupported(source, frontEnd) &&
       failed(checkSupport(source, frontEnd))) ||
      failed(copyGlobals()) || failed(lowerEntryPoints()))
    return failure();
  if (getSurvey() && !getSurvey()->getProblems().empty()) {
    (void)checkSupport(source, frontEnd);
    return failure();
  }
  replaceSource();
  return success();
}

/// Marks a check with its position in `failedCases`.
static constexpr StringLiteral failedCaseAttrName = "mlird.failed_case";

void ModuleLowering::warnIfKept(Operation *check, const Emitter::Error &error,
                                Operation *fork) {
  check->setAttr(failedCaseAttrName,
                 Builder(check).getIndexAttr(std::ssize(failedCases)));
  failedCases.emplace_back(error, fork);
}

void ModuleLowering::emitWarnings() {
  DenseSet<Operation *> warned;
  target->walk([&](cf::AssertOp check) {
    auto mark =
        dyn_cast_if_present<IntegerAttr>(check->removeAttr(failedCaseAttrName));
    if (!mark || mark.getValue().uge(failedCases.size()))
      return;
    const auto &[error, fork] = failedCases[mark.getInt()];
    if (!warned.insert(error.source).second)
      return;
    InFlightDiagnostic start = frontEnd.emitError(error.source);
    std::string subject = start.getUnderlyingDiagnostic()->str();
    start.abandon();
    InFlightDiagnostic warning = emitWarning(error.source->getLoc());
    warning << subject << "one case will fail at run time: " << error.message;
    warning.attachNote(fork->getLoc())
        << "this " << frontEnd.getOperatorName(fork) << " decides the case";
  });
}

void ModuleLowering::dropFrontEndAttributes(Operation *op) const {
  for (NamedAttribute attribute : llvm::to_vector(op->getDiscardableAttrs()))
    if (frontEnd.ownsDialect(attribute.getName().strref().split('.').first))
      op->removeDiscardableAttr(attribute.getName());
}

LogicalResult ModuleLowering::copyGlobals() {
  for (auto global : source.getOps<ml_program::GlobalOp>()) {
    std::string problem;
    Type type = lowerDeclaredType(global.getType(), problem);
    if (!type)
      return emitError(global.getLoc())
             << "global '" << global.getSymName() << "' " << problem;
    ml_program::GlobalOp copy = global.clone();
    targetSymbols.insert(copy);
    dropFrontEndAttributes(copy);
    copy.setType(type);
    if (auto value = dyn_cast_if_present<ElementsAttr>(copy.getValueAttr())) {
      FailureOr<ElementsAttr> lowered = lowerElements(value);
      if (failed(lowered))
        return emitError(global.getLoc())
               << ErrorCode::ElidedConstant
               << "cannot read the value of global '" << global.getSymName()
               << "': " << unreadableElementsReason;
      copy.setValueAttr(*lowered);
    }
  }
  return success();
}

func::FuncOp ModuleLowering::addFunction(func::FuncOp from, StringRef name,
                                         TypeRange argumentTypes) {
  auto function = func::FuncOp::create(
      from.getLoc(), name,
      FunctionType::get(from.getContext(), argumentTypes, {}));
  function->setDiscardableAttrs(from->getDiscardableAttrDictionary());
  function.setPrivate();
  dropFrontEndAttributes(function);
  targetSymbols.insert(function);
  return function;
}

LogicalResult ModuleLowering::lowerEntryPoints() {
  // All entry points take their names before any callee does.
  SmallVector<std::pair<func::FuncOp, func::FuncOp>> entries;
  for (auto function : source.getOps<func::FuncOp>()) {
    for (StringRef name : frontEnd.getEntryNames(function)) {
      if (targetSymbols.lookup(name))
        return emitError(function.getLoc())
               << "the name of entry point '" << name << "' is already taken";
      entries.emplace_back(function, addFunction(function, name, {}));
      entries.back().second.setPublic();
    }
  }
  bool lowered = true;
  for (auto [from, to] : entries)
    lowered &= succeeded(lowerEntryPoint(from, to));
  return success(lowered);
}

/// Notes on `to` what its types no longer say, and the model's names.
/// `resultTypes` have the source's elements.
static void keepSignature(const FrontEnd &frontEnd, func::FuncOp from,
                          func::FuncOp to, TypeRange resultTypes) {
  Signature signature = readSignature(from, resultTypes, [&](Signature &ports) {
    frontEnd.namePorts(from, ports);
  });
  auto toAttributes = [&](const Port &port) {
    return getPortAttributes(port).getDictionary(to.getContext());
  };
  to.setAllArgAttrs(llvm::map_to_vector(signature.inputs, toAttributes));
  to.setAllResultAttrs(llvm::map_to_vector(signature.outputs, toAttributes));
}

static Type getSourceType(const Tensor &x) {
  auto type = dyn_cast<RankedTensorType>(x.getValue().getType());
  return type ? Type(type.clone(x.getElementType())) : x.getElementType();
}

LogicalResult ModuleLowering::lowerEntryPoint(func::FuncOp from,
                                              func::FuncOp to) {
  SmallVector<Type> types;
  for (auto [index, type] : llvm::enumerate(from.getArgumentTypes())) {
    std::string problem;
    types.push_back(lowerDeclaredType(type, problem));
    if (!types.back())
      return emitError(from.getLoc())
             << frontEnd.getArgumentName(from, index) << " of '" << to.getName()
             << "' " << problem;
  }

  std::optional<Emitter::Error> error;
  SmallVector<Type> resultTypes(from.getResultTypes());
  if (from.getBody().hasOneBlock()) {
    to.setFunctionType(FunctionType::get(to.getContext(), types, {}));
    FunctionLowering lowering(*this, from, to);
    Emitter &b = lowering.getEmitter();
    Tensors arguments;
    for (auto [value, type] :
         llvm::zip_equal(to.getArguments(), from.getArgumentTypes()))
      arguments.emplace_back(b, value, getElementTypeOrSelf(type));
    resultTypes = llvm::map_to_vector(lowering.lowerInferringResults(arguments),
                                      getSourceType);
    error = b.getError();
  } else {
    error = lowerAsDeclared(from, to);
  }
  if (fatalError)
    error = fatalError;
  if (!error) {
    keepSignature(frontEnd, from, to, resultTypes);
    return success();
  }
  if (!hasListedUnsupported)
    hasListedUnsupported = failed(checkSupport(source, frontEnd));
  if (hasListedUnsupported || FunctionLowering::isConsequence(*error))
    return failure();
  auto function = dyn_cast<func::FuncOp>(error->source);
  InFlightDiagnostic diagnostic = function ? emitError(function.getLoc())
                                                 << "function '"
                                                 << function.getName() << "': "
                                           : frontEnd.emitError(error->source);
  if (error->code)
    diagnostic << *error->code;
  return diagnostic << error->message;
}

/// Builders emit sizes and constants freely, and a loop's discarded attempts
/// leave callees behind. Only what the entry points use is kept.
void ModuleLowering::replaceSource() {
  // Builders add functions too, which `targetSymbols` does not know.
  SymbolTable symbols(*target);
  SetVector<Operation *> used;
  for (auto function : target->getOps<func::FuncOp>())
    if (function.isPublic())
      used.insert(function);
  for (size_t next = 0; next < used.size(); ++next) {
    Operation *function = used[next];
    function->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      if (op != function && isOpTriviallyDead(op))
        op->erase();
      else if (auto call = dyn_cast<func::CallOp>(op))
        used.insert(symbols.lookup(call.getCallee()));
    });
    workarounds::copyEscapingViews(function);
  }
  for (auto function :
       llvm::make_early_inc_range(target->getOps<func::FuncOp>()))
    if (!used.contains(function))
      function.erase();
  declareDrawCounters(*target);
  emitWarnings();
  source.getBodyRegion().takeBody(target->getBodyRegion());
  dropFrontEndAttributes(source);
}

LogicalResult lowerModule(ModuleOp module, const FrontEnd &frontEnd) {
  ScopedErrorCode code(module.getContext(), ErrorCode::CannotLower);
  return ModuleLowering(module, frontEnd).run();
}

} // namespace mlird::lowering
