//===- OwnPasses.cpp - What mlird adds to upstream ------------------------===//

#include "mlird/Worker.h"

#include "passes/LowerToLLVM.h"
#include "passes/Registration.h"
#include "passes/codegen/Emit/Emit.h"
#include "passes/codegen/Library/Header.h"
#include "passes/codegen/Target/Checking.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/onnx/Format/Import.h"
#include "passes/stablehlo/Format/Files.h"
#include "passes/summary/Summary.h"
#include "passes/tf/Format/Import.h"
#include "passes/tflite/Format/Files.h"
#include "support/DiagnosticCode.h"

static mlir::OwningOpRef<mlir::ModuleOp>
importSavedModel(llvm::MemoryBufferRef input, mlir::MLIRContext *context,
                 mlird::FileReader readFile) {
  mlird::ScopedErrorCode code(context, mlird::ErrorCode::SavedModelInput);
  return mlird::tf::importModel(input, context, readFile);
}

static mlir::OwningOpRef<mlir::ModuleOp>
importTFLite(llvm::MemoryBufferRef input, mlir::MLIRContext *context,
             mlird::FileReader) {
  mlird::ScopedErrorCode code(context, mlird::ErrorCode::CannotImportTFLite);
  return mlird::tflite::importModel(input, context);
}

static mlir::OwningOpRef<mlir::ModuleOp>
importOnnx(llvm::MemoryBufferRef input, mlir::MLIRContext *context,
           mlird::FileReader readFile) {
  mlird::ScopedErrorCode code(context, mlird::ErrorCode::CannotImportOnnx);
  return mlird::onnx::importModel(input, context, readFile);
}

template <auto Import>
static mlir::OwningOpRef<mlir::ModuleOp>
importStablehlo(llvm::MemoryBufferRef input, mlir::MLIRContext *context,
                mlird::FileReader) {
  mlird::ScopedErrorCode code(context, mlird::ErrorCode::StableHLOBytecode);
  return Import(input, context);
}

static mlir::LogicalResult exportTFLite(mlir::ModuleOp module,
                                        llvm::raw_ostream &output) {
  mlird::ScopedErrorCode code(module.getContext(),
                              mlird::ErrorCode::CannotExportTFLite);
  return mlird::tflite::exportModel(module, output);
}

template <auto Emit>
static mlir::LogicalResult exportNative(mlir::ModuleOp module,
                                        llvm::raw_ostream &output) {
  mlird::ScopedErrorCode code(module.getContext(),
                              mlird::ErrorCode::CannotMakeNative);
  // A team's own exporter may call this one without running its passes.
  auto passes = mlir::PassManager::on<mlir::ModuleOp>(module.getContext());
  mlird::addStepsToLLVM(module, passes);
  if (!passes.empty() && failed(passes.run(module)))
    return mlir::failure();
  return Emit(module, output);
}

static mlir::LogicalResult prepareNative(mlir::ModuleOp module,
                                         const mlird::ExportOptions &options) {
  using namespace mlird::codegen;
  if (failed(noteSettings(module, {options.targetTriple, options.targetCpu,
                                   options.targetFeatures, options.symbolPrefix,
                                   options.timeNodes})))
    return mlir::failure();
  noteDefaultPrefix(module, options.inputName);
  auto mark = mlir::UnitAttr::get(module.getContext());
  if (options.plain)
    module->setAttr(plainAttribute, mark);
  if (options.plain || options.callMemrefs)
    module->setAttr(callMemrefsAttribute, mark);
  return mlir::success();
}

void mlird::registerOwn(mlir::DialectRegistry &registry,
                        std::vector<Importer> &importers) {
  registerDialects(registry);
  registerPasses();
  importers.push_back({stablehlo::looksLikeArtifact,
                       importStablehlo<stablehlo::importArtifact>,
                       /*takesBytecode=*/true});
  importers.push_back({tflite::looksLikeModel, importTFLite});
  importers.push_back(
      {stablehlo::looksLikeExport, importStablehlo<stablehlo::importExport>});
  importers.push_back({tf::looksLikeModel, importSavedModel});
  importers.push_back({onnx::looksLikeModel, importOnnx});
}

std::vector<mlird::Exporter> mlird::getOwnExporters() {
  const char *nativeCode = getName(ErrorCode::CannotMakeNative);
  return {{"tflite", exportTFLite, nullptr},
          {"summary", writeSummary, nullptr},
          {"llvm", exportNative<codegen::emitLLVM>, prepareNative,
           addStepsToLLVM, nativeCode},
          {"header", exportNative<codegen::emitHeader>, prepareNative,
           addStepsToLLVM, nativeCode},
          {"obj", exportNative<codegen::emitObject>, prepareNative,
           addStepsToLLVM, nativeCode},
          {"shared", exportNative<codegen::emitShared>, prepareNative,
           addStepsToLLVM, nativeCode}};
}
