//===- FrontEnd.cpp - What a front end tells the driver -------------------===//

#include "passes/lowering/Driver/FrontEnd.h"

#include "passes/lowering/Driver/PureOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace mlird::lowering {

const Lowering *FrontEnd::findOperator(Operation *op) const {
  auto row = operators.find(op->getName().getStringRef());
  // An op that stands for another domain's operator goes by that one's name.
  // So does a custom op, whose name ends in parentheses.
  if (row == operators.end()) {
    std::string name = getOperatorName(op);
    if (!ownsDialect(StringRef(name).split('.').first) || name.ends_with(')'))
      row = operators.find(name);
  }
  return row == operators.end() ? nullptr : &row->second.lower;
}

void FrontEnd::declarePureOperators(Dialect &dialect) const {
  auto *pureOps = dialect.getRegisteredInterface<PureOps>();
  for (const auto &[name, row] : operators)
    if (row.purity == Purity::Pure &&
        name.split('.').first == dialect.getNamespace() &&
        !RegisteredOperationName::lookup(name, dialect.getContext()))
      pureOps->add(name);
}

SmallVector<StringRef> FrontEnd::getEntryNames(Operation *function) const {
  if (SymbolTable::getSymbolVisibility(function) !=
      SymbolTable::Visibility::Public)
    return {};
  return {SymbolTable::getSymbolName(function)};
}

Value FrontEnd::createConstant(OpBuilder &builder, Location location,
                               DenseElementsAttr elements, Type) const {
  return arith::ConstantOp::create(builder, location, elements);
}

std::string FrontEnd::getOperatorName(Operation *op) const {
  return op->getName().getStringRef().str();
}

std::string FrontEnd::getArgumentName(Operation *, unsigned index) const {
  return "argument " + std::to_string(index);
}

InFlightDiagnostic FrontEnd::emitError(Operation *op) const {
  return mlir::emitError(op->getLoc()) << "'" << op->getName() << "': ";
}

} // namespace mlird::lowering
