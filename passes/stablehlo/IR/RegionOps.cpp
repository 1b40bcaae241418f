//===- RegionOps.cpp - Ops that apply a scalar function -------------------===//

#include "passes/stablehlo/IR/RegionOps.h"

#include "passes/stablehlo/IR/Checks.h"
#include "passes/stablehlo/IR/ControlOps.h"
#include "passes/stablehlo/IR/Syntax.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::stablehlo;

//===----------------------------------------------------------------------===//
// Verifiers
//===----------------------------------------------------------------------===//

static bool isScalar(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() == 0;
}

/// Checks that `region` takes and gives so many tensors of rank 0.
static LogicalResult checkScalarFunction(Region &region, size_t argumentCount,
                                         size_t resultCount) {
  Operation *op = region.getParentOp();
  FailureOr<TypeRange> returned = getReturnedTypes(region, argumentCount);
  if (failed(returned) || failed(checkCount(op, "value(s) from its region",
                                            returned->size(), resultCount)))
    return failure();
  if (!llvm::all_of(*returned, isScalar) ||
      !llvm::all_of(region.getArgumentTypes(), isScalar))
    return op->emitOpError("expects its region to work on tensors of rank 0");
  return success();
}

/// Checks the counts of an op that has a result for each of its `inputs`, and
/// `operandCount` operands.
static LogicalResult checkInputs(Operation *op, ValueRange inputs,
                                 size_t operandCount) {
  if (inputs.empty())
    return op->emitOpError("has no inputs");
  if (failed(verifyCompatibleShapes(inputs.getTypes())))
    return op->emitOpError("expects its inputs to have one shape");
  return failure(
      failed(checkCount(op, "operands", op->getNumOperands(), operandCount)) ||
      failed(checkCount(op, "result(s)", op->getNumResults(), inputs.size())));
}

/// Checks an op whose region combines two sets of its inputs' elements.
static LogicalResult checkCombiner(Operation *op, ValueRange inputs,
                                   size_t otherOperands = 0) {
  size_t count = inputs.size();
  return failure(
      failed(checkInputs(op, inputs, 2 * count + otherOperands)) ||
      failed(checkScalarFunction(op->getRegion(0), 2 * count, count)));
}

LogicalResult MapOp::verifyRegions() {
  return failure(
      failed(checkCount(*this, "result", getNumResults(), 1)) ||
      failed(checkScalarFunction(getComputation(), getNumOperands(), 1)));
}

LogicalResult ReduceOp::verifyRegions() {
  if (failed(checkCombiner(*this, getInputs())))
    return failure();
  if (!llvm::all_of(getInitValues().getTypes(), isScalar))
    return emitOpError("expects initial values of rank 0");
  RankedTensorType input = typeOf(getInputs().front());
  if (failed(checkAxes(*this, "dimensions", getDimensions(), input.getRank())))
    return failure();
  SmallVector<int64_t> shape;
  for (auto [axis, size] : llvm::enumerate(input.getShape()))
    if (!llvm::is_contained(getDimensions(), int64_t(axis)))
      shape.push_back(size);
  SmallVector<Type> expected;
  for (Value element : getBody().front().back().getOperands())
    expected.push_back(typeOf(element).clone(shape));
  return checkTypes(*this, "its results", getResultTypes(), expected);
}

LogicalResult ReduceWindowOp::verifyRegions() {
  return checkCombiner(*this, getInputs());
}

LogicalResult ScatterOp::verifyRegions() {
  return checkCombiner(*this, getInputs(), /*otherOperands=*/1);
}

LogicalResult SelectAndScatterOp::verifyRegions() {
  return failure(failed(checkCount(*this, "result", getNumResults(), 1)) ||
                 failed(checkScalarFunction(getSelect(), 2, 1)) ||
                 failed(checkScalarFunction(getScatter(), 2, 1)));
}

LogicalResult SortOp::verifyRegions() {
  size_t count = getNumOperands();
  return failure(failed(checkInputs(*this, getInputs(), count)) ||
                 failed(checkScalarFunction(getComparator(), 2 * count, 1)) ||
                 failed(checkTypes(*this, "its results", getResultTypes(),
                                   getOperandTypes())));
}

//===----------------------------------------------------------------------===//
// The syntax of reduce
//
//   stablehlo.reduce(%x init: %zero) applies stablehlo.add
//       across dimensions = [1] : (...) -> ...
//   stablehlo.reduce(%x init: %a), (%y init: %b)
//       across dimensions = [1] : (...) -> ...
//    reducer(%x0: ..., %x1: ...) (%y0: ..., %y1: ...) { ... }
//===----------------------------------------------------------------------===//

/// The op that `applies` would name, if that says everything about the body.
static Operation *getAppliedOp(ReduceOp reduce) {
  Block &body = reduce.getBody().front();
  Operation &op = body.front();
  Type scalar = RankedTensorType::get(
      {}, getElementTypeOrSelf(reduce.getInputs().front()));
  bool isPlain = llvm::hasNItems(body, 2) && op.getAttrs().empty() &&
                 body.back().getAttrs().empty() &&
                 op.getDialect() == reduce->getDialect() &&
                 op.hasTrait<OpTrait::IsCommutative>() &&
                 llvm::equal(op.getOperands(), body.getArguments()) &&
                 llvm::equal(op.getResults(), body.back().getOperands()) &&
                 llvm::count(op.getOperandTypes(), scalar) == 2 &&
                 op.getResult(0).getType() == scalar;
  return isPlain ? &op : nullptr;
}

void ReduceOp::print(OpAsmPrinter &printer) {
  llvm::interleaveComma(llvm::zip(getInputs(), getInitValues()), printer,
                        [&](auto pair) {
                          printer << '(' << std::get<0>(pair)
                                  << " init: " << std::get<1>(pair) << ')';
                        });
  Operation *applied = getAppliedOp(*this);
  if (applied)
    printer << " applies " << applied->getName().getStringRef();
  printIntegers(printer << " across dimensions = ", getDimensions());
  printer.printOptionalAttrDict((*this)->getAttrs(), {"dimensions"});
  printer << " : ";
  printer.printFunctionalType(*this);
  if (applied)
    return;

  printer.printNewline();
  printer << " reducer";
  for (size_t i = 0, count = getNumResults(); i < count; ++i) {
    printer << '(';
    printer.printRegionArgument(getBody().getArgument(i));
    printer << ", ";
    printer.printRegionArgument(getBody().getArgument(i + count));
    printer << ") ";
  }
  printer << ' ';
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

static ParseResult parseReducer(OpAsmParser &parser, Region &body) {
  SmallVector<OpAsmParser::Argument> firsts, seconds;
  if (parser.parseKeyword("reducer"))
    return failure();
  while (succeeded(parser.parseOptionalLParen()))
    if (parser.parseArgument(firsts.emplace_back(), /*allowType=*/true) ||
        parser.parseComma() ||
        parser.parseArgument(seconds.emplace_back(), /*allowType=*/true) ||
        parser.parseRParen())
      return failure();
  firsts.append(seconds);
  return parser.parseRegion(body, firsts);
}

static ParseResult buildAppliedBody(OpAsmParser &parser, StringRef name,
                                    Type input, Location location,
                                    Region &body) {
  std::optional<RegisteredOperationName> applied =
      RegisteredOperationName::lookup(name, parser.getContext());
  if (!applied || !isa<StablehloDialect>(applied->getDialect()) ||
      !applied->hasTrait<OpTrait::IsCommutative>())
    return parser.emitError(parser.getNameLoc())
           << "applies '" << name << "', which is no commutative stablehlo op";
  if (!isa<TensorType>(input))
    return parser.emitError(parser.getNameLoc(), "expects a tensor");

  Type scalar = RankedTensorType::get({}, getElementTypeOrSelf(input));
  OpBuilder builder(parser.getContext());
  Block *block =
      builder.createBlock(&body, {}, {scalar, scalar}, {location, location});
  Operation *op = builder.create(location, applied->getIdentifier(),
                                 block->getArguments(), scalar);
  ReturnOp::create(builder, location, op->getResults());
  return success();
}

ParseResult ReduceOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands, initial;
  if (parser.parseCommaSeparatedList([&] {
        return failure(parser.parseLParen() ||
                       parser.parseOperand(operands.emplace_back()) ||
                       parser.parseKeyword("init") || parser.parseColon() ||
                       parser.parseOperand(initial.emplace_back()) ||
                       parser.parseRParen());
      }))
    return failure();
  operands.append(initial);

  StringRef applied;
  DenseI64ArrayAttr dimensions;
  FunctionType type;
  if ((succeeded(parser.parseOptionalKeyword("applies")) &&
       parser.parseKeyword(&applied)) ||
      parser.parseKeyword("across") || parser.parseKeyword("dimensions") ||
      parser.parseEqual() ||
      parser.parseCustomAttributeWithFallback(dimensions, Type(), "dimensions",
                                              state.attributes) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(type) ||
      parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(),
                             state.operands))
    return failure();
  state.addTypes(type.getResults());

  Region &body = *state.addRegion();
  if (applied.empty())
    return parseReducer(parser, body);
  return buildAppliedBody(parser, applied, type.getInput(0), state.location,
                          body);
}

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/RegionOps.cpp.inc"

void StablehloDialect::addRegionOps() {
  addOperations<
#define GET_OP_LIST
#include "passes/stablehlo/IR/RegionOps.cpp.inc"
      >();
}
