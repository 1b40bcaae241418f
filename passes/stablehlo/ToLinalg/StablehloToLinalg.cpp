//===- StablehloToLinalg.cpp - The stablehlo-to-linalg pass ---------------===//

#include "passes/stablehlo/Analysis/Coverage.h"
#include "passes/stablehlo/Analysis/Loops.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/IR/ElementwiseOps.h"
#include "passes/stablehlo/Passes.h"
#include "passes/stablehlo/ToLinalg/CustomCalls.h"
#include "passes/stablehlo/ToLinalg/Operators.h"
#include "passes/stablehlo/ToLinalg/PortNames.h"
#include "passes/stablehlo/ToLinalg/Tuples.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

#define GEN_PASS_DEF_STABLEHLOTOLINALGPASS
#include "passes/stablehlo/Passes.h.inc"

namespace {

class StablehloFrontEnd : public FrontEnd {
public:
  StablehloFrontEnd() {
    addAlgebraOperators(*this);
    addControlFlowOperators(*this);
    addConversionOperators(*this);
    addElementwiseOperators(*this);
    addIndexingOperators(*this);
    addLapackOperators(*this);
    addNormalizationOperators(*this);
    addOrderingOperators(*this);
    addProductOperators(*this);
    addRandomOperators(*this);
    addReductionOperators(*this);
    addShapeOperators(*this);
    addSliceOperators(*this);
    addWindowOperators(*this);
    ignoreCallingConventions(*this);
  }

  bool ownsDialect(StringRef dialect) const override {
    return llvm::is_contained({"stablehlo", "chlo", "sdy", "mhlo", "jax"},
                              dialect);
  }

  /// JAX leaves the reducers and comparators of custom calls public.
  SmallVector<StringRef> getEntryNames(Operation *function) const override {
    if (function->getParentOp() != searchedModule) {
      searchedModule = function->getParentOp();
      computations = findCalledComputations(searchedModule);
    }
    if (computations.contains(SymbolTable::getSymbolName(function)))
      return {};
    return FrontEnd::getEntryNames(function);
  }

  void namePorts(Operation *function, Signature &signature) const override {
    stablehlo::namePorts(cast<FunctionOpInterface>(function), signature);
  }

  std::string getOperatorName(Operation *op) const override {
    return getRowName(op);
  }

  Value createConstant(OpBuilder &builder, Location location,
                       DenseElementsAttr elements, Type type) const override {
    return ConstantOp::create(builder, location, type, elements);
  }

private:
  mutable Operation *searchedModule = nullptr;
  mutable DenseSet<StringAttr> computations;
};

struct StablehloToLinalg : impl::StablehloToLinalgPassBase<StablehloToLinalg> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registerOutputDialects(registry);
  }

  void runOnOperation() override {
    if (failed(flattenTuples(getOperation())))
      return signalPassFailure();
    loops::Program program(getOperation(), getLoopSemantics());
    markOverwrittenBuffers(program);
    if (failed(lowerModule(getOperation(), StablehloFrontEnd())))
      signalPassFailure();
  }
};

} // namespace

std::unique_ptr<FrontEnd> createFrontEnd() {
  return std::make_unique<StablehloFrontEnd>();
}

std::vector<std::string> listOperators() {
  StablehloFrontEnd frontEnd;
  std::vector<std::string> names;
  for (StringRef name : frontEnd.getOperatorNames())
    names.push_back(name.str());
  for (StringRef name : flattenedOps)
    names.push_back(name.str());
  return names;
}

void declarePureOperators(MLIRContext *, StablehloDialect *dialect) {
  StablehloFrontEnd().declarePureOperators(*dialect);
}

} // namespace mlird::stablehlo
