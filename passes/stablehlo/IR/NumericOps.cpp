//===- NumericOps.cpp - Products, transforms and random bits --------------===//

#include "passes/stablehlo/IR/NumericOps.h"

#include "passes/stablehlo/IR/Checks.h"
#include "passes/stablehlo/IR/Syntax.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::stablehlo;

//===----------------------------------------------------------------------===//
// Contractions
//===----------------------------------------------------------------------===//

static constexpr Verbatim dotAlgorithm = {"stablehlo", "dot_algorithm"};

/// Appends the sizes of the dimensions that are in neither list.
static LogicalResult appendFreeSizes(Operation *op, RankedTensorType type,
                                     ArrayRef<int64_t> batch,
                                     ArrayRef<int64_t> contracted,
                                     SmallVectorImpl<int64_t> &shape) {
  auto named = llvm::to_vector_of<int64_t>(
      llvm::concat<const int64_t>(batch, contracted));
  if (failed(checkAxes(op, "batching and contracting dims", named,
                       type.getRank())))
    return failure();
  for (auto [axis, size] : llvm::enumerate(type.getShape()))
    if (!llvm::is_contained(named, int64_t(axis)))
      shape.push_back(size);
  return success();
}

LogicalResult DotGeneralOp::verify() {
  DotDimensionNumbersAttr dims = getDotDimensionNumbers();
  RankedTensorType lhs = getLhs().getType(), rhs = getRhs().getType();
  SmallVector<int64_t> free;
  if (failed(dotAlgorithm.verify(*this, getAlgorithmAttr())) ||
      failed(appendFreeSizes(*this, lhs, dims.getLhsBatchingDimensions(),
                             dims.getLhsContractingDimensions(), free)) ||
      failed(appendFreeSizes(*this, rhs, dims.getRhsBatchingDimensions(),
                             dims.getRhsContractingDimensions(), free)))
    return failure();

  auto sizes = [](RankedTensorType type, ArrayRef<int64_t> axes) {
    return llvm::map_to_vector(
        axes, [&](int64_t axis) { return type.getDimSize(axis); });
  };
  SmallVector<int64_t> shape = sizes(lhs, dims.getLhsBatchingDimensions());
  if (failed(verifyCompatibleShape(
          shape, sizes(rhs, dims.getRhsBatchingDimensions()))))
    return emitOpError("has batching dims that do not match");
  if (failed(verifyCompatibleShape(
          sizes(lhs, dims.getLhsContractingDimensions()),
          sizes(rhs, dims.getRhsContractingDimensions()))))
    return emitOpError("has contracting dims that do not match");
  shape.append(free);
  return checkTypes(*this, "its result", getType(), getType().clone(shape));
}

/// `[DEFAULT, HIGH]`
static ParseResult parsePrecisions(OpAsmParser &parser, ArrayAttr &precisions) {
  SmallVector<Attribute> list;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        list.push_back(PrecisionAttr::parse(parser, Type()));
        return success(bool(list.back()));
      }))
    return failure();
  precisions = parser.getBuilder().getArrayAttr(list);
  return success();
}

static void printPrecisions(OpAsmPrinter &printer, Operation *,
                            ArrayAttr precisions) {
  printer << '[';
  llvm::interleaveComma(
      precisions.getAsRange<PrecisionAttr>(), printer,
      [&](PrecisionAttr p) { printer << stringifyEnum(p.getValue()); });
  printer << ']';
}

/// Parses `name = value, ...`, where each name may come once. `parseValue`
/// gives nothing for a name that it does not know.
static ParseResult
parseFields(OpAsmParser &parser, AsmParser::Delimiter delimiter,
            function_ref<OptionalParseResult(StringRef)> parseValue) {
  SmallVector<StringRef> seen;
  return parser.parseCommaSeparatedList(delimiter, [&]() -> ParseResult {
    SMLoc start = parser.getCurrentLocation();
    StringRef name;
    if (parser.parseKeyword(&name) || parser.parseEqual())
      return failure();
    if (llvm::is_contained(seen, name))
      return parser.emitError(start) << "has '" << name << "' twice";
    seen.push_back(name);
    OptionalParseResult parsed = parseValue(name);
    if (!parsed.has_value())
      return parser.emitError(start) << "has no field '" << name << "'";
    return *parsed;
  });
}

/// `batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = ...`
static ParseResult parseContraction(OpAsmParser &parser,
                                    DotDimensionNumbersAttr &dims,
                                    ArrayAttr &precisions,
                                    Attribute &algorithm) {
  using Pair = std::array<FailureOr<SmallVector<int64_t>>, 2>;
  Pair batch = {SmallVector<int64_t>(), SmallVector<int64_t>()};
  Pair contracted = batch;
  auto parseValue = [&](StringRef name) -> OptionalParseResult {
    if (name == "precision")
      return parsePrecisions(parser, precisions);
    if (name == "algorithm")
      return dotAlgorithm.parse(parser, algorithm);
    if (name != "batching_dims" && name != "contracting_dims")
      return std::nullopt;
    Pair &pair = name == "batching_dims" ? batch : contracted;
    return failure(failed(pair[0] = parseIntegers(parser)) ||
                   parser.parseKeyword("x") ||
                   failed(pair[1] = parseIntegers(parser)));
  };
  if (parseFields(parser, AsmParser::Delimiter::None, parseValue))
    return failure();
  dims = DotDimensionNumbersAttr::get(parser.getContext(), *batch[0], *batch[1],
                                      *contracted[0], *contracted[1]);
  return success();
}

static void printContraction(OpAsmPrinter &printer, Operation *op,
                             DotDimensionNumbersAttr dims, ArrayAttr precisions,
                             Attribute algorithm) {
  auto printPair = [&](ArrayRef<int64_t> lhs, ArrayRef<int64_t> rhs) {
    printIntegers(printer, lhs);
    printIntegers(printer << " x ", rhs);
  };
  if (!dims.getLhsBatchingDimensions().empty()) {
    printer << "batching_dims = ";
    printPair(dims.getLhsBatchingDimensions(), dims.getRhsBatchingDimensions());
    printer << ", ";
  }
  printer << "contracting_dims = ";
  printPair(dims.getLhsContractingDimensions(),
            dims.getRhsContractingDimensions());
  if (precisions)
    printPrecisions(printer << ", precision = ", op, precisions);
  if (algorithm)
    dotAlgorithm.print(printer << ", algorithm = ", algorithm);
}

//===----------------------------------------------------------------------===//
// Convolution
//===----------------------------------------------------------------------===//

LogicalResult ConvolutionOp::verify() {
  int64_t spatial = getDimensionNumbers().getInputSpatialDimensions().size();
  for (RankedTensorType type :
       {getLhs().getType(), getRhs().getType(), getType()})
    if (failed(checkCount(*this, "dimensions in its operands and result",
                          type.getRank(), spatial + 2)))
      return failure();
  for (DenseArrayAttr list : std::initializer_list<DenseArrayAttr>{
           getWindowStridesAttr(), getLhsDilationAttr(), getRhsDilationAttr(),
           getWindowReversalAttr()})
    if (list && !list.empty() &&
        failed(checkCount(*this, "entries in each list of its window",
                          list.size(), spatial)))
      return failure();
  if (DenseIntElementsAttr padding = getPaddingAttr())
    if (!padding.empty() &&
        padding.getType().getShape() != ArrayRef<int64_t>{spatial, 2})
      return emitOpError() << "expects " << spatial << " pairs of padding";
  return success();
}

/// `[[0, 1], [2, 2]]`
static ParseResult parsePadding(OpAsmParser &parser,
                                DenseIntElementsAttr &padding) {
  SmallVector<int64_t> amounts;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        return failure(parser.parseLSquare() ||
                       parser.parseInteger(amounts.emplace_back()) ||
                       parser.parseComma() ||
                       parser.parseInteger(amounts.emplace_back()) ||
                       parser.parseRSquare());
      }))
    return failure();
  padding = DenseIntElementsAttr::get(
      RankedTensorType::get({int64_t(amounts.size() / 2), 2},
                            parser.getBuilder().getI64Type()),
      amounts);
  return success();
}

/// `{stride = [1, 1], pad = [[0, 1], [2, 2]], reverse = [false, false]}`
static ParseResult parseWindow(OpAsmParser &parser, DenseI64ArrayAttr &strides,
                               DenseIntElementsAttr &padding,
                               DenseI64ArrayAttr &lhsDilation,
                               DenseI64ArrayAttr &rhsDilation,
                               DenseBoolArrayAttr &reversal) {
  auto parseValue = [&](StringRef name) -> OptionalParseResult {
    if (name == "pad")
      return parsePadding(parser, padding);
    if (name == "reverse")
      return parser.parseCustomAttributeWithFallback(reversal);
    if (name == "stride")
      return parser.parseCustomAttributeWithFallback(strides);
    if (name == "lhs_dilate")
      return parser.parseCustomAttributeWithFallback(lhsDilation);
    if (name == "rhs_dilate")
      return parser.parseCustomAttributeWithFallback(rhsDilation);
    return std::nullopt;
  };
  return parseFields(parser, AsmParser::Delimiter::Braces, parseValue);
}

static void printWindow(OpAsmPrinter &printer, Operation *,
                        DenseI64ArrayAttr strides, DenseIntElementsAttr padding,
                        DenseI64ArrayAttr lhsDilation,
                        DenseI64ArrayAttr rhsDilation,
                        DenseBoolArrayAttr reversal) {
  llvm::ListSeparator comma;
  auto printList = [&](StringRef name, auto list) {
    if (list)
      list.print(printer << StringRef(comma) << name << " = ");
  };
  printer << '{';
  printList("stride", strides);
  if (padding) {
    auto amounts = llvm::to_vector(padding.getValues<int64_t>());
    printer << StringRef(comma) << "pad = [";
    llvm::interleaveComma(
        llvm::seq(amounts.size() / 2), printer, [&](size_t pair) {
          printIntegers(printer, ArrayRef(amounts).slice(2 * pair, 2));
        });
    printer << ']';
  }
  printList("lhs_dilate", lhsDilation);
  printList("rhs_dilate", rhsDilation);
  printList("reverse", reversal);
  printer << '}';
}

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/NumericOps.cpp.inc"

void StablehloDialect::addNumericOps() {
  addOperations<
#define GET_OP_LIST
#include "passes/stablehlo/IR/NumericOps.cpp.inc"
      >();
}
