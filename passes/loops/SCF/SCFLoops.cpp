//===- SCFLoops.cpp - scf loops over arith integers -----------------------===//

#include "passes/loops/SCF/SCFLoops.h"

#include "passes/loops/SCF/Passes.h"
#include "passes/loops/Transforms/Unroll.h"
#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::loops {

#define GEN_PASS_DEF_SCFUNROLLLOOPSPASS
#include "passes/loops/SCF/Passes.h.inc"

static llvm::CmpInst::Predicate translate(arith::CmpIPredicate predicate) {
  using llvm::CmpInst;
  // In the order of arith's enum.
  static constexpr CmpInst::Predicate predicates[] = {
      CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SLT,
      CmpInst::ICMP_SLE, CmpInst::ICMP_SGT, CmpInst::ICMP_SGE,
      CmpInst::ICMP_ULT, CmpInst::ICMP_ULE, CmpInst::ICMP_UGT,
      CmpInst::ICMP_UGE};
  return predicates[static_cast<size_t>(predicate)];
}

static TypedAttr getScalarAttr(Type type, const APInt &value) {
  if (auto tensor = dyn_cast<ShapedType>(type))
    return cast<TypedAttr>(DenseElementsAttr::get(tensor, value));
  return IntegerAttr::get(type, value);
}

/// Runs an arith op's folder, on a copy since folders may change their op.
static Term foldConstants(Operation *op, ArrayRef<Term> operands) {
  if (!isa_and_present<arith::ArithDialect>(op->getDialect()))
    return {};
  SmallVector<Attribute> constants;
  for (auto [term, type] : llvm::zip(operands, op->getOperandTypes())) {
    if (!term.getConstant())
      return {};
    constants.push_back(getScalarAttr(type, *term.getConstant()));
  }
  OwningOpRef<Operation *> copy(op->clone());
  SmallVector<OpFoldResult> results;
  if (failed(copy.get()->fold(constants, results)) || results.size() != 1)
    return {};
  for (auto [term, operand] : llvm::zip(operands, op->getOperands()))
    if (results[0] == OpFoldResult(operand))
      return term;
  auto integer =
      dyn_cast_if_present<IntegerAttr>(dyn_cast<Attribute>(results[0]));
  return integer ? Term(integer.getValue()) : Term();
}

static bool endsInYield(Block &block) {
  return !block.empty() && isa<scf::YieldOp>(block.back());
}

namespace {

class SCFSemantics : public Semantics {
  std::optional<Loop> matchLoop(Operation *op) const override {
    if (auto loop = dyn_cast<scf::ForOp>(op);
        loop && endsInYield(*loop.getBody()))
      return Loop{.op = op,
                  .inits = loop.getInitArgs(),
                  .state = loop.getRegionIterArgs(),
                  .forwarded = loop.getRegionIterArgs(),
                  .arguments = loop.getRegionIterArgs(),
                  .yields = loop.getBody()->back().getOperands(),
                  .condition = {},
                  .range = Range{loop.getInductionVar(), loop.getLowerBound(),
                                 loop.getUpperBound(), loop.getStep(),
                                 !loop.getUnsignedCmp()},
                  .body = loop.getBody()};
    if (auto loop = dyn_cast<scf::WhileOp>(op))
      return Loop{.op = op,
                  .inits = loop.getInits(),
                  .state = loop.getBeforeArguments(),
                  .forwarded = loop.getConditionOp().getArgs(),
                  .arguments = loop.getAfterArguments(),
                  .yields = loop.getYieldOp().getOperands(),
                  .test = loop.getBeforeBody(),
                  .condition = loop.getConditionOp().getCondition(),
                  .range = {},
                  .body = loop.getAfterBody()};
    return std::nullopt;
  }

  Term evaluate(Operation *op, ArrayRef<Term> x) const override {
    using namespace arith;
    // arith could not make a constant of any other type.
    if (!getElementTypeOrSelf(op->getResult(0)).isSignlessIntOrIndex())
      return {};
    if (std::optional<APInt> constant = matchScalar(op->getResult(0)))
      return *constant;
    unsigned width = *getScalarWidth(op->getResult(0).getType());
    if (isa<AddIOp>(op))
      return x[0].add(x[1]);
    if (isa<SubIOp>(op))
      return x[0].subtract(x[1]);
    if (isa<MulIOp>(op))
      return x[0].multiply(x[1]);
    if (isa<ExtSIOp, IndexCastOp>(op))
      return x[0].resize(width, /*isSigned=*/true);
    if (isa<ExtUIOp, IndexCastUIOp, TruncIOp>(op))
      return x[0].resize(width, /*isSigned=*/false);
    if (isa<SelectOp>(op))
      return x[0].select(x[1], x[2]);
    if (auto compare = dyn_cast<CmpIOp>(op))
      return x[0].compare(translate(compare.getPredicate()), x[1]);
    if (width == 1 && isa<AndIOp>(op))
      return x[0].logicalAnd(x[1]);
    if (width == 1 && isa<XOrIOp>(op) && x[1].getConstant())
      return x[1].select(x[0].logicalNot(), x[0]);
    return foldConstants(op, x);
  }
};

class SCFBuilder : public LoopBuilder {
  Type getIterationType(Builder &builder, uint64_t) const override {
    return builder.getIndexType();
  }

  Value createConstant(OpBuilder &builder, Location location, Type type,
                       const APInt &value) const override {
    return arith::ConstantOp::create(builder, location,
                                     getScalarAttr(type, value));
  }

  Value createCounter(OpBuilder &builder, Location location, Type type,
                      const Counter &counter, Value iteration) const override {
    Value value = iteration;
    if (!type.isIndex())
      value = arith::IndexCastUIOp::create(builder, location, type, value);
    value = builder.createOrFold<arith::MulIOp>(
        location, value, createConstant(builder, location, type, counter.step));
    return builder.createOrFold<arith::AddIOp>(
        location, value,
        createConstant(builder, location, type, counter.start));
  }

  Unrolled createLoop(OpBuilder &builder, Location location, Type, uint64_t end,
                      uint64_t step, ValueRange inits,
                      BodyBuilder body) const override {
    Values range;
    for (uint64_t value : {uint64_t(0), end, step})
      range.push_back(arith::ConstantIndexOp::create(builder, location, value));
    auto loop = scf::ForOp::create(
        builder, location, range[0], range[1], range[2], inits,
        [](OpBuilder &, Location, Value, ValueRange) {});
    // Callees can only be looked up from a loop that stands in its block.
    auto inside = OpBuilder::atBlockEnd(loop.getBody());
    scf::YieldOp::create(
        inside, location,
        body(inside, loop.getInductionVar(), loop.getRegionIterArgs()));
    return {loop.getResults(), loop};
  }

  Values fold(OpBuilder &builder, Operation *op) const override {
    Values results;
    if (!isMemoryEffectFree(op) || !workarounds::foldsExactly(op) ||
        failed(builder.tryFold(op, results)))
      return {};
    return results;
  }

  Block *getTakenBranch(Operation *op, const APInt &choice) const override {
    auto branch = dyn_cast<scf::IfOp>(op);
    if (!branch)
      return nullptr;
    return choice.isZero() ? branch.elseBlock() : branch.thenBlock();
  }
};

struct SCFUnrollLoops : impl::SCFUnrollLoopsPassBase<SCFUnrollLoops> {
  using Base::Base;
  friend UnrollOptions;

  void runOnOperation() override {
    Program program(getOperation(), getSCFSemantics());
    SCFBuilder builder;
    if (failed(
            unrollLoops(program, builder, UnrollOptions::from(*this), remarks)))
      signalPassFailure();
  }
};

} // namespace

const Semantics &getSCFSemantics() {
  static const SCFSemantics semantics;
  return semantics;
}

} // namespace mlird::loops
