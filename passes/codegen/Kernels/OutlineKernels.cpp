//===- OutlineKernels.cpp - Keeps functions small -------------------------===//

#include "passes/codegen/Kernels/Steps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// A function with fewer kernels compiles quickly as it is.
constexpr size_t minKernels = 12;
/// LLVM unrolls a smaller op away, where a call would cost more than the work.
constexpr int64_t minElements = 64;

struct OutlineKernels : PassWrapper<OutlineKernels, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OutlineKernels)

  StringRef getName() const override { return "OutlineKernels"; }
  void runOnOperation() override;
};

} // namespace

/// An assertion is left in place, since two that look alike differ in location.
static bool isKernel(linalg::LinalgOp op) {
  auto isLarge = [](Type type) {
    auto buffer = dyn_cast<MemRefType>(type);
    return buffer &&
           (!buffer.hasStaticShape() || buffer.getNumElements() >= minElements);
  };
  return op.hasPureBufferSemantics() &&
         llvm::any_of(op->getOperandTypes(), isLarge) &&
         llvm::all_of(*op.getBlock(), [](Operation &step) {
           return isa<memref::LoadOp>(step) || isMemoryEffectFree(&step);
         });
}

/// Makes a function that holds a copy of `op`, and lists what to pass to it.
static OwningOpRef<func::FuncOp> wrap(Operation *op,
                                      SmallVectorImpl<Value> &arguments) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  auto isConstant = [](Value value) {
    return matchPattern(value, m_Constant());
  };
  llvm::copy_if(used, std::back_inserter(arguments), std::not_fn(isConstant));

  OpBuilder b(op->getContext());
  auto function = func::FuncOp::create(
      op->getLoc(), "kernel",
      b.getFunctionType(ValueRange(arguments).getTypes(), {}));
  function.setPrivate();
  function->setAttr("passthrough", b.getStrArrayAttr({"noinline"}));
  b.setInsertionPointToStart(function.addEntryBlock());
  IRMapping mapping;
  mapping.map(arguments, function.getArguments());
  for (Value constant : llvm::make_filter_range(used, isConstant))
    b.clone(*constant.getDefiningOp(), mapping);
  b.clone(*op, mapping);
  func::ReturnOp::create(b, op->getLoc());
  return function;
}

/// All of `function` but its locations, whatever the command line's flags say.
static std::string spell(func::FuncOp function) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  function->print(stream, OpPrintingFlags()
                              .useLocalScope()
                              .printGenericOpForm()
                              .enableDebugInfo(false)
                              .skipRegions(false)
                              .elideLargeElementsAttrs(INT64_MAX));
  return text;
}

void OutlineKernels::runOnOperation() {
  SymbolTable symbols(getOperation());
  llvm::StringMap<func::FuncOp> functionsByText;
  for (auto caller : llvm::to_vector(getOperation().getOps<func::FuncOp>())) {
    SmallVector<Operation *> kernels;
    caller.walk([&](linalg::LinalgOp op) {
      if (isKernel(op))
        kernels.push_back(op);
    });
    if (kernels.size() < minKernels)
      continue;
    for (Operation *op : kernels) {
      SmallVector<Value> arguments;
      OwningOpRef<func::FuncOp> function = wrap(op, arguments);
      func::FuncOp &callee = functionsByText[spell(*function)];
      if (!callee) {
        callee = function.release();
        // The dot keeps the name apart from those of C.
        callee.setName("kernel." + std::to_string(functionsByText.size()));
        symbols.insert(callee);
      }
      OpBuilder b(op);
      func::CallOp::create(b, op->getLoc(), callee, arguments);
      op->erase();
    }
  }
}

std::unique_ptr<Pass> createOutlineKernelsPass() {
  return std::make_unique<OutlineKernels>();
}

} // namespace mlird::codegen
