//===- Shrink.cpp - The edits that mlird reduce tries ---------------------===//

// Places are listed from the top of the module, and edited from the bottom. So
// an op goes after its users and after what it holds, and an argument after
// those to its right. No edit undoes another, so a search comes to an end.

#include "worker/reduce/Shrink.h"

#include "worker/reduce/ModuleEditor.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlird;
using StandIn = ModuleEditor::StandIn;

/// A constant with more elements than this becomes a splat.
static constexpr int64_t maxSmallConstant = 8;

namespace {
/// The places for one kind of edit. Each `find` method adds those in one op.
class Places {
public:
  using Kind = void (Places::*)(Operation *);

  Places(ModuleOp module, ModuleEditor &editor, Kind kind) : editor(editor) {
    module->walk<WalkOrder::PreOrder>(
        [&](Operation *op) { (this->*kind)(op); });
  }

  size_t size() const { return edits.size(); }

  void edit(size_t first, size_t count) {
    for (auto &step : llvm::reverse(ArrayRef(edits)
                                        .drop_front(std::min(first, size()))
                                        .take_front(count)))
      step();
    std::ranges::reverse(symbols);
    editor.dropSymbols(symbols);
  }

  void findSymbols(Operation *op) {
    if (ModuleEditor::getSymbolName(op))
      edits.emplace_back([this, op] { symbols.push_back(op); });
  }

  /// dense<[1, 2, ...]> -> dense<1>      dense_resource<w> -> dense<0>
  void findLargeConstants(Operation *op) {
    for (NamedAttribute attribute : ModuleEditor::getAttributes(op))
      if (Attribute splat = makeSplat(attribute.getValue()))
        edits.emplace_back([op, name = attribute.getName(), splat] {
          ModuleEditor::setAttribute(op, name, splat);
        });
  }

  /// func.func @f() {...} -> func.func private @f()
  void findBodies(Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (function && !function.isExternal())
      edits.emplace_back([function]() mutable {
        function.eraseBody();
        function.setPrivate();
      });
  }

  void findOps(Operation *op) {
    if (isDroppable(op))
      addDrop(op, StandIn::ExistingValue);
  }

  void findOpsToMakeArguments(Operation *op) {
    if (isDroppable(op) && !op->use_empty() && editor.findOpenFunction(op))
      addDrop(op, StandIn::NewArgument);
  }

  void findOpsToMakePlaceholders(Operation *op) {
    if (isDroppable(op) && !op->use_empty() &&
        (op->getNumOperands() || op->getNumRegions()))
      addDrop(op, StandIn::Placeholder);
  }

  /// %r = scf.if %c { %x = a; yield %x } else {...} -> %r = a
  void findRegionsToHoist(Operation *op) {
    if (!isDroppable(op) && !(isa<ModuleOp>(op) && op->getParentOp()))
      return;
    for (Region &region : op->getRegions())
      if (region.hasOneBlock())
        edits.emplace_back([this, op, &region] {
          if (!ModuleEditor::isDropped(op))
            editor.replaceByBlock(op, region.front(), op->getOperands());
        });
  }

  /// Moves a function's body to its only call.
  void findFunctionsToInline(Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function || !function.getFunctionBody().hasOneBlock() ||
        editor.getReferrers(op).size() != 1 || !editor.isOnlyCalled(function))
      return;
    edits.emplace_back([this, function]() mutable {
      Operation *call = editor.getReferrers(function).front();
      if (ModuleEditor::isDropped(call) || function->isAncestor(call))
        return;
      editor.replaceByBlock(call, function.front(), call->getOperands());
      editor.dropOp(function, StandIn::Placeholder);
    });
  }

  void findBranches(Operation *op) {
    for (unsigned i = 0; i < op->getNumSuccessors(); ++i)
      edits.emplace_back([this, op, i] {
        if (!ModuleEditor::isDropped(op))
          editor.followBranch(op, i);
      });
  }

  void findResults(Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function || !editor.isOnlyCalled(function))
      return;
    for (unsigned i = 0; i < function.getNumResults(); ++i)
      edits.emplace_back(
          [this, function, i] { editor.dropResult(function, i); });
  }

  void findUnusedArguments(Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function || !editor.isOnlyCalled(function))
      return;
    for (unsigned i = 0; i < function.getNumArguments(); ++i)
      if (function.isExternal() || function.getArgument(i).use_empty())
        edits.emplace_back(
            [this, function, i] { editor.dropArgument(function, i); });
  }

  void findRegionsToEmpty(Operation *op) {
    if (!isDroppable(op))
      return;
    for (Region &region : op->getRegions())
      if (!region.empty())
        edits.emplace_back([&region] {
          region.dropAllReferences();
          region.getBlocks().clear();
        });
  }

  void findAttributes(Operation *op) {
    for (NamedAttribute attribute : ModuleEditor::getAttributes(op))
      if (!llvm::is_contained({"sym_name", "function_type",
                               "operandSegmentSizes", "resultSegmentSizes"},
                              attribute.getName().getValue()))
        edits.emplace_back([op, name = attribute.getName()] {
          ModuleEditor::setAttribute(op, name, nullptr);
        });
  }

  void findArgumentAttributes(Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    for (unsigned i = 0; function && i < function.getNumArguments(); ++i)
      for (NamedAttribute attribute : function.getArgAttrs(i))
        edits.emplace_back([function, i, attribute]() mutable {
          function.removeArgAttr(i, attribute.getName());
        });
  }

private:
  static bool isDroppable(Operation *op) {
    return op->getParentOp() && !ModuleEditor::isTerminator(op) &&
           !ModuleEditor::getSymbolName(op);
  }

  /// Gives null for what is small already, or no constant.
  static Attribute makeSplat(Attribute value) {
    if (auto blob = dyn_cast<DenseResourceElementsAttr>(value))
      return Builder(value.getContext()).getZeroAttr(blob.getType());
    auto dense = dyn_cast<DenseElementsAttr>(value);
    if (!dense || dense.isSplat() || dense.size() <= maxSmallConstant)
      return nullptr;
    return DenseElementsAttr::get(dense.getType(),
                                  *dense.value_begin<Attribute>());
  }

  void addDrop(Operation *op, StandIn standIn) {
    edits.emplace_back([this, op, standIn] { editor.dropOp(op, standIn); });
  }

  ModuleEditor &editor;
  std::vector<std::function<void()>> edits;
  /// They go together, since they may refer to each other.
  SmallVector<Operation *> symbols;
};
} // namespace

static constexpr Places::Kind kinds[] = {
    &Places::findSymbols,
    &Places::findLargeConstants,
    &Places::findBodies,
    &Places::findOps,
    &Places::findOpsToMakeArguments,
    &Places::findRegionsToHoist,
    &Places::findFunctionsToInline,
    &Places::findBranches,
    &Places::findResults,
    &Places::findUnusedArguments,
    &Places::findOpsToMakePlaceholders,
    &Places::findRegionsToEmpty,
    &Places::findAttributes,
    &Places::findArgumentAttributes,
};

LogicalResult mlird::shrink(ModuleOp module, const v1::ShrinkEdit &edit,
                            v1::ShrinkReport &report) {
  if (edit.kind() >= std::size(kinds))
    return module.emitError() << "there is no edit of kind " << edit.kind();
  if (edit.count()) {
    ModuleEditor editor(module);
    Places(module, editor, kinds[edit.kind()]).edit(edit.first(), edit.count());
    if (kinds[edit.kind()] == &Places::findBranches) {
      IRRewriter rewriter(module.getContext());
      (void)eraseUnreachableBlocks(rewriter, module->getRegions());
    }
    if (failed(verify(module)))
      return failure();
  }
  ModuleEditor editor(module);
  for (Places::Kind kind : kinds)
    report.add_places(Places(module, editor, kind).size());
  return success();
}
