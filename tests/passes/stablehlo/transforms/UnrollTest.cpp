//===- UnrollTest.cpp - Unrolling as a library ----------------------------===//

#include "passes/loops/Transforms/Unroll.h"
#include "passes/stablehlo/Analysis/Loops.h"
#include "passes/stablehlo/IR/Ops.h"
#include "passes/stablehlo/Transforms/WhileBuilder.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlird;
using namespace mlird::loops;

namespace {

/// Adds 3 to a sum seven times.
constexpr StringLiteral source = R"(
  !i = tensor<i32>
  func.func @main() -> !i {
    %zero = stablehlo.constant dense<0> : !i
    %one = stablehlo.constant dense<1> : !i
    %three = stablehlo.constant dense<3> : !i
    %seven = stablehlo.constant dense<7> : !i
    %0:2 = stablehlo.while(%sum = %zero, %i = %zero) : !i, !i cond {
      %more = stablehlo.compare LT, %i, %seven : (!i, !i) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %more = stablehlo.add %sum, %three : !i
      %next = stablehlo.add %i, %one : !i
      stablehlo.return %more, %next : !i, !i
    }
    return %0#0 : !i
  })";

struct UnrollLibrary : testing::Test {
  UnrollLibrary() {
    context.loadDialect<func::FuncDialect, stablehlo::StablehloDialect>();
    module = parseSourceString<ModuleOp>(source, &context);
    module->walk([&](stablehlo::WhileOp op) { loop = op; });
    program.emplace(*module, stablehlo::getLoopSemantics());
    dialect = stablehlo::createWhileBuilder(*module);
  }

  Loop match(Operation *op) { return *program->getSemantics().matchLoop(op); }

  UnrollResult unroll(const UnrollOptions &options) {
    CopyLog log;
    return unrollLoop(match(loop), options, *program, *dialect, log);
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  Operation *loop = nullptr;
  std::optional<Program> program;
  std::unique_ptr<LoopBuilder> dialect;
};

TEST_F(UnrollLibrary, FindsEveryCounter) {
  LoopFacts facts = analyzeLoop(match(loop), *program);
  EXPECT_EQ(facts.trips, 7u);
  EXPECT_EQ(facts.counterIndex, 1u);
  EXPECT_EQ(facts.counters[0]->at(5), 15u);
}

TEST_F(UnrollLibrary, ReturnsWhatReplacedTheLoop) {
  auto [results, holder] = std::get<Unrolled>(unroll({.factor = 2}));
  ASSERT_TRUE(succeeded(verify(*module)));
  EXPECT_EQ(analyzeLoop(match(holder), *program).trips, 3u);
  EXPECT_EQ(*matchScalar(results[0]), 21u);
  EXPECT_TRUE(isa<func::ReturnOp>(*results[0].user_begin()));
}

TEST_F(UnrollLibrary, SaysWhyALoopStays) {
  EXPECT_EQ(std::get<std::string>(unroll({.maxTrips = 6})),
            "its trip count is 7, and max-trips is 6");
}

TEST_F(UnrollLibrary, BuildsALoopFromACallback) {
  OpBuilder builder(loop);
  unsigned copies = 0;
  Value step = loop->getOperand(0);
  step = dialect->createConstant(builder, loop->getLoc(), step.getType(),
                                 APInt(32, 2));
  Value last;
  auto [results, holder] = dialect->createUnrolledLoop(
      builder, loop->getLoc(), 11, 4, loop->getOperand(0),
      [&](OpBuilder &inside, Value iteration, ValueRange state) -> Values {
        ++copies;
        last = iteration;
        return {stablehlo::AddOp::create(inside, loop->getLoc(), step.getType(),
                                         state[0], step)};
      });
  ASSERT_TRUE(succeeded(verify(*module)));
  EXPECT_EQ(copies, 4u + 3u);
  EXPECT_EQ(*matchScalar(last), 10u);
  EXPECT_EQ(analyzeLoop(match(holder), *program).trips, 2u);
  EXPECT_EQ(*evaluateConstant(results[0], *program), 22u);
}

} // namespace
