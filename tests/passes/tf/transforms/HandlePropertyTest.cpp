//===- HandlePropertyTest.cpp - Handles in random programs ----------------===//

#include "passes/tf/Analysis/Instances.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/Passes.h"
#include "passes/tf/Registration.h"
#include "tests/passes/tf/transforms/RandomProgram.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

using namespace mlir;

namespace mlird::tf {
namespace {

constexpr unsigned numPrograms = 200;

/// Runs a random program, lowered or not, down the path that a seed picks.
class Interpreter {
public:
  /// The variables that are read, in order.
  static std::vector<int> trace(ModuleOp module, unsigned seed) {
    Interpreter interpreter(module, seed);
    interpreter.call("main", {{0}, {1}, {2}});
    return interpreter.reads;
  }

private:
  /// A handle is the number of its variable, and every value a few integers.
  using Values = std::vector<std::vector<int>>;

  Interpreter(ModuleOp module, unsigned seed) : symbols(module), random(seed) {}

  static Values tail(const Values &values, size_t start) {
    return {values.begin() + start, values.end()};
  }

  Values get(ValueRange range) {
    Values found;
    for (Value value : range)
      found.push_back(values.at(value));
    return found;
  }

  void set(ValueRange range, const Values &given) {
    for (auto [value, content] : llvm::zip(range, given))
      values[value] = content;
  }

  Values call(StringRef name, const Values &arguments) {
    return run(symbols.lookup<func::FuncOp>(name).getBody().front(), arguments);
  }

  Values run(Block &block, const Values &arguments) {
    set(block.getArguments(), arguments);
    for (Operation &op : block.without_terminator())
      set(op.getResults(), evaluate(&op, get(op.getOperands())));
    Operation *last = block.getTerminator();
    auto branch = dyn_cast<BranchOpInterface>(last);
    if (!branch)
      return get(last->getOperands());
    unsigned taken =
        last->getNumSuccessors() == 2 && !values.at(last->getOperand(0))[0];
    return run(*last->getSuccessor(taken),
               get(branch.getSuccessorOperands(taken).getForwardedOperands()));
  }

  Values evaluate(Operation *op, Values in) {
    auto region = [&](unsigned index, const Values &arguments = {}) {
      return run(op->getRegion(index).front(), arguments);
    };
    if (auto direct = dyn_cast<CallOpInterface>(op))
      return call(
          cast<SymbolRefAttr>(direct.getCallableForCallee()).getRootReference(),
          in);
    if (auto branch = dyn_cast<IfOp>(op))
      return call(in[0][0] ? branch.getThenBranch() : branch.getElseBranch(),
                  tail(in, 1));
    if (auto branch = dyn_cast<CaseOp>(op))
      return call(cast<FlatSymbolRefAttr>(branch.getBranches()[in[0][0] != 0])
                      .getValue(),
                  tail(in, 1));
    if (isa<IfRegionOp, scf::IfOp>(op))
      return region(in[0][0] ? 0 : 1);
    if (isa<CaseRegionOp>(op))
      return region(std::min<unsigned>(in[0][0], op->getNumRegions() - 1));
    if (auto loop = dyn_cast<WhileOp>(op)) {
      while (call(loop.getCond(), in)[0][0])
        in = call(loop.getBody(), in);
    } else if (isa<WhileRegionOp, scf::WhileOp>(op)) {
      while (region(0, in)[0][0])
        in = region(1, in);
    } else if (isa<scf::ForOp>(op)) {
      int trips = in[1][0];
      for (in = tail(in, 3); trips != 0; --trips) {
        in.insert(in.begin(), std::vector{0});
        in = region(0, in);
      }
    } else if (!isNamed(op, "tf.IdentityN") && !isNamed(op, "tf.Cast")) {
      return {compute(op, in)};
    }
    return in;
  }

  std::vector<int> compute(Operation *op, const Values &in) {
    if (isNamed(op, "tf.Decide"))
      return {static_cast<int>(random() % 3)};
    if (isNamed(op, "tf.Const")) {
      auto all = op->getAttrOfType<DenseElementsAttr>("value").getValues<int>();
      return {all.begin(), all.end()};
    }
    if (isNamed(op, "tf.Sum"))
      return {std::reduce(in[0].begin(), in[0].end())};

    std::vector<int> result;
    if (isNamed(op, "tf.Less")) {
      for (int element : in[0])
        result.push_back(element < in[1][0]);
    } else if (isNamed(op, "tf.ReadVariableOp")) {
      reads.push_back(in[0][0]);
    } else if (auto load = dyn_cast<ml_program::GlobalLoadOp>(op)) {
      reads.push_back(std::stoi(load.getGlobal().getRootReference().str()));
    } else {
      EXPECT_TRUE(isa<arith::ConstantOp>(op));
    }
    return result;
  }

  SymbolTable symbols;
  std::mt19937 random;
  DenseMap<Value, std::vector<int>> values;
  std::vector<int> reads;
};

class HandlePropertyTest : public testing::Test {
protected:
  HandlePropertyTest() {
    DialectRegistry registry;
    registry.insert<arith::ArithDialect, cf::ControlFlowDialect,
                    func::FuncDialect, scf::SCFDialect>();
    registerDialects(registry);
    context.appendDialectRegistry(registry);
  }

  OwningOpRef<ModuleOp> parse(const RandomProgram &program) {
    return parseSourceString<ModuleOp>(program.text, &context);
  }

  bool lower(ModuleOp module, Ambiguous ambiguous) {
    PassManager passes(&context);
    passes.addPass(createLowerGlobalsPass({.ambiguous = ambiguous}));
    return succeeded(passes.run(module));
  }

  static std::string print(ModuleOp module) {
    std::string text;
    llvm::raw_string_ostream(text) << module;
    return text;
  }

  static void expectSameReads(ModuleOp original, ModuleOp lowered) {
    EXPECT_EQ(print(lowered).find("!tf_type.resource"), std::string::npos);
    for (unsigned path = 0; path < 8; ++path)
      EXPECT_EQ(Interpreter::trace(original, path),
                Interpreter::trace(lowered, path));
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
};

TEST_F(HandlePropertyTest, AnalysisFindsExactlyWhatThePathsSee) {
  for (unsigned seed = 0; seed < numPrograms; ++seed) {
    RandomProgram program(seed);
    SCOPED_TRACE(program.text);
    OwningOpRef<ModuleOp> module = parse(program);
    ASSERT_TRUE(module);
    HandleAnalysis analysis(*module);
    std::deque<Instance> instances;
    ASSERT_TRUE(succeeded(findInstances(*module, analysis, instances)));

    std::map<int64_t, std::set<unsigned>> found;
    for (const Instance &instance : instances)
      instance.function->walk([&](Operation *op) {
        if (auto id = op->getAttrOfType<IntegerAttr>("id"))
          for (unsigned variable : instance.resolve(op->getOperand(0)))
            found[id.getInt()].insert(variable);
      });
    ASSERT_EQ(found, program.seenByRead);
  }
}

TEST_F(HandlePropertyTest, LoweringKeepsTheReadsOrLeavesTheModuleAlone) {
  ScopedDiagnosticHandler handler(&context, [](Diagnostic &error) {
    EXPECT_TRUE(error.str().starts_with("cannot prove")) << error.str();
  });
  unsigned refused = 0;
  for (unsigned seed = 0; seed < numPrograms; ++seed) {
    RandomProgram program(seed);
    SCOPED_TRACE(program.text);
    OwningOpRef<ModuleOp> original = parse(program);
    ASSERT_TRUE(original);
    OwningOpRef<ModuleOp> lowered = original->clone();
    if (!lower(*lowered, Ambiguous::Error)) {
      ++refused;
      ASSERT_EQ(print(*lowered), print(*original));
      ASSERT_TRUE(lower(*lowered, Ambiguous::Dispatch));
    }
    expectSameReads(*original, *lowered);
    ASSERT_FALSE(HasFailure());
  }
  // Both ways must be well trodden for the test to mean anything.
  EXPECT_GT(refused, numPrograms / 10);
  EXPECT_LT(refused, numPrograms * 9 / 10);
}

} // namespace
} // namespace mlird::tf
