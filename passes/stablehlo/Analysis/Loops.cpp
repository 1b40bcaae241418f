//===- Loops.cpp - StableHLO for the loop analysis ------------------------===//

#include "passes/stablehlo/Analysis/Loops.h"

#include "passes/loops/Analysis/Program.h"
#include "passes/stablehlo/Analysis/Scalars.h"
#include "passes/stablehlo/IR/ControlOps.h"

using namespace mlir;

namespace mlird::stablehlo {

constexpr StringLiteral channelName = "channel_handle";

static DictionaryAttr getProperties(Operation *op) {
  return dyn_cast_if_present<DictionaryAttr>(
      loops::getUnregisteredProperties(op));
}

static ChannelHandleAttr getChannel(Operation *op) {
  DictionaryAttr properties = getProperties(op);
  Attribute channel = properties ? properties.get(channelName) : Attribute();
  return dyn_cast_if_present<ChannelHandleAttr>(
      channel ? channel : op->getAttr(channelName));
}

int64_t getChannelId(Operation *op) {
  ChannelHandleAttr channel = getChannel(op);
  return channel ? channel.getHandle() : 0;
}

void setChannelId(Operation *op, int64_t id) {
  ChannelHandleAttr channel = getChannel(op);
  if (!channel)
    return;
  channel = ChannelHandleAttr::get(op->getContext(), id, channel.getType());
  NamedAttrList properties(getProperties(op));
  if (!properties.get(channelName))
    return op->setAttr(channelName, channel);
  properties.set(channelName, channel);
  (void)op->setPropertiesFromAttribute(
      properties.getDictionary(op->getContext()), nullptr);
}

namespace {

class LoopSemantics : public loops::Semantics {
  std::optional<loops::Loop> matchLoop(Operation *op) const override {
    auto loop = dyn_cast<WhileOp>(op);
    if (!loop)
      return std::nullopt;
    Block &test = loop.getCond().front(), &body = loop.getBody().front();
    if (body.empty() || !isa<ReturnOp>(body.back()))
      return std::nullopt;
    return loops::Loop{.op = op,
                       .inits = op->getOperands(),
                       .state = test.getArguments(),
                       .forwarded = test.getArguments(),
                       .arguments = body.getArguments(),
                       .yields = body.back().getOperands(),
                       .test = &test,
                       .condition = test.back().getOperand(0),
                       .range = {},
                       .body = &body};
  }

  loops::Term evaluate(Operation *op,
                       ArrayRef<loops::Term> operands) const override {
    return evaluateScalarOp(op, operands);
  }

  bool handsOnOperands(Operation *op) const override {
    return isa<OptimizationBarrierOp>(op);
  }

  /// The other end of a send or recv names the same channel, and is not here.
  loops::Copying getCopying(Operation *op) const override {
    StringRef name = op->getName().getStringRef();
    if (name == "stablehlo.send" || name == "stablehlo.recv")
      return loops::Copying::Forbidden;
    return getChannelId(op) > 0 ? loops::Copying::NeedsRenaming
                                : loops::Copying::Free;
  }
};

} // namespace

const loops::Semantics &getLoopSemantics() {
  static const LoopSemantics semantics;
  return semantics;
}

} // namespace mlird::stablehlo
