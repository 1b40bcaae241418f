//===- Messages.cpp - What a failed assertion says ------------------------===//

#include "passes/codegen/ToLLVM/Messages.h"

#include "passes/codegen/Nodes/NodeName.h"
#include "passes/codegen/Nodes/Strings.h"
#include "passes/lowering/Core/ShownValues.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using mlird::lowering::ShowingCondition;
using mlird::lowering::ShownValue;

namespace mlird::codegen {

static void appendText(Message &message, StringRef text) {
  for (char byte : text)
    message.format.append(byte == '%' ? 2 : 1, byte);
}

static void appendNumber(ImplicitLocOpBuilder &b, Message &message, Value value,
                         bool isUnsigned = false) {
  Type i64 = b.getI64Type();
  if (value.getType().isIndex())
    value = arith::IndexCastOp::create(b, i64, value);
  else if (value.getType() != i64 && isUnsigned)
    value = arith::ExtUIOp::create(b, i64, value);
  else if (value.getType() != i64)
    value = arith::ExtSIOp::create(b, i64, value);
  message.format += "%lld";
  message.values.push_back(value);
}

/// Removes the "onnx.Add: " that a lowering starts with, and gives "onnx.Add".
static StringRef takeOpName(StringRef &text) {
  StringRef name = text.take_while(
      [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
  if (!name.contains('.') || !text.drop_front(name.size()).starts_with(": "))
    return "";
  text = text.drop_front(name.size() + 2);
  return name;
}

/// Appends " (got 3 and 4)" if `condition` compares two integers. A constant is
/// no news, and neither are the operands of a failed "not equal".
static void appendOperands(ImplicitLocOpBuilder &b, Message &message,
                           Value condition) {
  using Predicate = arith::CmpIPredicate;
  auto test = condition.getDefiningOp<arith::CmpIOp>();
  if (!test || test.getPredicate() == Predicate::ne)
    return;
  if (auto type = dyn_cast<IntegerType>(test.getLhs().getType());
      type && (type.getWidth() < 2 || type.getWidth() > 64))
    return;
  bool isUnsigned = llvm::is_contained(
      {Predicate::ult, Predicate::ule, Predicate::ugt, Predicate::uge},
      test.getPredicate());
  for (Value operand : test.getOperands()) {
    if (matchPattern(operand, m_Constant()))
      continue;
    message.format += message.values.empty() ? " (got " : " and ";
    appendNumber(b, message, operand, isUnsigned);
  }
  message.format += message.values.empty() ? "" : ")";
}

Message composeMessage(ImplicitLocOpBuilder &b, cf::AssertOp assertion) {
  Message message;
  std::string printable = makePrintable(assertion.getMsg());
  StringRef text = printable, opName;
  if (!assertion->hasAttr(badArgumentAttribute)) {
    opName = takeOpName(text);
    std::string subject = opName.str();
    if (std::string node = getNodeName(assertion.getLoc()); !node.empty())
      subject =
          "node '" + node + "'" + (opName.empty() ? "" : " (" + subject + ")");
    appendText(message, subject.empty() ? "" : subject + ": ");
  }

  ShowingCondition showing = ShowingCondition::match(assertion.getArg());
  int64_t marks = 0;
  for (char byte : text) {
    const ShownValue *shown = showing.shown.end();
    if (byte == '?')
      shown =
          llvm::find_if(showing.shown, [mark = marks++](const ShownValue &x) {
            return x.mark == mark;
          });
    if (shown == showing.shown.end())
      appendText(message, StringRef(&byte, 1));
    else
      appendNumber(b, message, shown->value);
  }
  // What a lowering compares may mean nothing to its user.
  if (opName.empty() && showing.shown.empty())
    appendOperands(b, message, showing.condition);
  return message;
}

static void eraseUnusedLogic(Value condition) {
  SetVector<Operation *> pending;
  pending.insert(condition.getDefiningOp());
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val();
    if (!isa_and_present<arith::OrIOp, arith::CmpIOp>(op) || !op->use_empty())
      continue;
    for (Value operand : op->getOperands())
      pending.insert(operand.getDefiningOp());
    op->erase();
  }
}

///   %c = arith.cmpi ...        scf.execute_region {
///   ...                   =>     %c = arith.cmpi ...
///   cf.assert %c                 cf.assert %c
///                              }
void encloseWithNumbers(cf::AssertOp assertion) {
  Value old = assertion.getArg();
  ShowingCondition showing = ShowingCondition::match(old);
  auto test = showing.condition.getDefiningOp<arith::CmpIOp>();
  if (!test && showing.shown.empty())
    return;
  ImplicitLocOpBuilder b(assertion.getLoc(), assertion);
  b.createBlock(&scf::ExecuteRegionOp::create(b, TypeRange()).getRegion());
  if (test)
    showing.condition = b.clone(*test)->getResult(0);
  assertion.getArgMutable().assign(
      showing.build(b, arith::ConstantIndexOp::create(b, 0)));
  assertion->moveBefore(scf::YieldOp::create(b));
  eraseUnusedLogic(old);
}

} // namespace mlird::codegen
