//===- ModuleImporter.h - A meta graph as a module --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_MODULEIMPORTER_H
#define MLIRD_PASSES_TF_FORMAT_MODULEIMPORTER_H

#include "passes/tf/Format/Variables.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlird::tf::importer {

/// Makes an exported function of each signature, and imports the variables and
/// functions that those reach.
class ModuleImporter {
public:
  ModuleImporter(const MetaGraph &meta, WireReader &wire, const Folder &folder,
                 mlir::ModuleOp module);

  mlir::LogicalResult run();

private:
  std::optional<Graph> findGraph(llvm::StringRef key,
                                 const SignatureDef &signature);
  mlir::LogicalResult addVariables(const Graph &graph);
  mlir::func::FuncOp addFunction(llvm::StringRef name, mlir::Location loc);
  mlir::LogicalResult importBody(Graph &graph, mlir::func::FuncOp function,
                                 llvm::ArrayRef<int64_t> resultTypes,
                                 bool bindsVariables);
  mlir::LogicalResult importSignature(llvm::StringRef key,
                                      const SignatureDef &signature,
                                      Graph &graph);
  mlir::LogicalResult importInitializer(Graph &graph);
  mlir::LogicalResult importFunction(const FunctionDef &def,
                                     mlir::FlatSymbolRefAttr symbol);
  /// Queues the function to be imported, if it is new.
  mlir::FlatSymbolRefAttr findFunction(llvm::StringRef name);

  const MetaGraph &meta;
  const Folder &folder;
  mlir::ModuleOp module;
  mlir::OpBuilder b;
  Library library;
  TensorImporter tensors;
  Symbols symbols;
  Variables variables;
  llvm::MapVector<const FunctionDef *, mlir::FlatSymbolRefAttr> functions;
};

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_MODULEIMPORTER_H
