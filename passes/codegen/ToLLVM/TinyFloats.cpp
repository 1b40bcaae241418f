//===- TinyFloats.cpp - Lowers floats under 16 bits -----------------------===//

#include "passes/lowering/Core/TinyFloats.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/lowering/Core/Emitter.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::codegen {

/// Defines a function that does what the op `cast` does.
static FailureOr<func::FuncOp> defineCast(Operation *cast,
                                          SymbolTable &symbols) {
  Type from = cast->getOperand(0).getType(), to = cast->getResult(0).getType();
  auto function =
      func::FuncOp::create(cast->getLoc(), "mlird.cast",
                           FunctionType::get(cast->getContext(), from, to));
  symbols.insert(function);
  Emitter b(cast, function.addEntryBlock());
  Scalar x(b, function.getArgument(0), from);
  if (isTinyFloat(from))
    x = decodeTinyFloat(b, x);
  x = isTinyFloat(to) ? encodeTinyFloat(b, x, to, Overflow::Special)
                      : convert(b, x, to);
  if (const std::optional<Emitter::Error> &error = b.getError())
    return cast->emitError(error->message);
  func::ReturnOp::create(b, x.getValue());
  return function;
}

/// Leaves casts as the only arithmetic on tiny floats.
static LogicalResult widenArithmetic(ModuleOp module) {
  SetVector<Type> types;
  module.walk([&](Operation *op) {
    for (TypeRange side :
         {TypeRange(op->getOperands()), TypeRange(op->getResults())})
      for (Type type : side)
        if (isTinyFloat(getElementTypeOrSelf(type)))
          types.insert(getElementTypeOrSelf(type));
  });
  if (types.empty())
    return success();
  MLIRContext *context = module.getContext();
  TypeConverter converter;
  RewritePatternSet patterns(context);
  ConversionTarget target(*context);
  arith::populateEmulateUnsupportedFloatsConversions(
      converter, types.getArrayRef(), Float32Type::get(context));
  arith::populateEmulateUnsupportedFloatsPatterns(patterns, converter);
  arith::populateEmulateUnsupportedFloatsLegality(target, converter);
  return applyPartialConversion(module, target, std::move(patterns));
}

LogicalResult lowerTinyFloats(ModuleOp module) {
  if (failed(widenArithmetic(module)))
    return failure();
  SmallVector<Operation *> casts;
  module.walk([&](Operation *op) {
    if (isa<arith::ExtFOp, arith::TruncFOp>(op) &&
        (isTinyFloat(getElementTypeOrSelf(op->getOperand(0))) ||
         isTinyFloat(getElementTypeOrSelf(op->getResult(0)))))
      casts.push_back(op);
  });

  SymbolTable symbols(module);
  IRRewriter rewriter(module.getContext());
  DenseMap<std::pair<Type, Type>, func::FuncOp> functions;
  for (Operation *cast : casts) {
    Value x = cast->getOperand(0);
    if (isa<VectorType>(x.getType()))
      return cast->emitOpError(
          "on floats under 16 bits takes no vectors in native code");
    if (isa<TensorType>(x.getType()))
      return cast->emitOpError("on tensors cannot be made into native code");
    func::FuncOp &function =
        functions[{x.getType(), cast->getResult(0).getType()}];
    if (!function)
      function = defineCast(cast, symbols).value_or(nullptr);
    if (!function)
      return failure();
    rewriter.setInsertionPoint(cast);
    rewriter.replaceOpWithNewOp<func::CallOp>(cast, function, x);
  }
  return success();
}

} // namespace mlird::codegen
