//===- Output.cpp - Writing a module as MLIR ------------------------------===//

#include "worker/compile/Output.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/JSON.h"

using namespace mlir;

static OpPrintingFlags getFlags(const mlird::v1::CompileOptions &options) {
  return OpPrintingFlags()
      .assumeVerified()
      .enableDebugInfo(options.print_locations())
      .printGenericOpForm(options.print_generic());
}

static void print(ModuleOp module, const OpPrintingFlags &flags,
                  FallbackAsmResourceMap &resources, raw_ostream &output) {
  AsmState state(module, flags, /*locationMap=*/nullptr, &resources);
  module->print(output, state);
  output << '\n'; // As mlir-opt does.
}

void mlird::printModule(ModuleOp module, const v1::CompileOptions &options,
                        FallbackAsmResourceMap &resources, raw_ostream &output,
                        bool isValid) {
  OpPrintingFlags flags = getFlags(options);
  print(module, isValid ? flags : flags.printGenericOpForm(), resources,
        output);
}

/// lower-to-llvm keeps small weights as strings, which MLIR's printer never
/// elides.
static void elideBinaryStrings(ModuleOp module, int64_t limit) {
  Builder builder(module);
  std::optional<DenseResourceElementsHandle> elided;
  module.walk([&](Operation *op) {
    auto value = op->getName().getStringRef() == "llvm.mlir.global"
                     ? op->getAttrOfType<StringAttr>("value")
                     : nullptr;
    if (!value || int64_t(value.size()) <= limit)
      return;
    // A message, such as that of a failed check, is text with a zero at its
    // end.
    StringRef text = value.getValue().drop_back();
    if (!text.contains('\0') && llvm::json::isUTF8(text))
      return;
    if (!elided)
      elided =
          DenseResourceElementsHandle::getManagerInterface(module.getContext())
              .insert("__elided__");
    auto type = RankedTensorType::get(value.size(), builder.getI8Type());
    op->setAttr("value", DenseResourceElementsAttr::get(type, *elided));
  });
}

void mlird::printResult(ModuleOp module, const v1::CompileOptions &options,
                        FallbackAsmResourceMap &resources,
                        raw_ostream &output) {
  if (!options.elide_constants())
    return printModule(module, options, resources, output);
  OpPrintingFlags flags =
      getFlags(options).elideLargeElementsAttrs().elideLargeResourceString(0);
  OwningOpRef<ModuleOp> copy = module.clone();
  elideBinaryStrings(*copy, *flags.getLargeElementsAttrLimit());
  std::string text;
  llvm::raw_string_ostream stream(text);
  print(*copy, flags, resources, stream);
  // MLIR still opens the section of the resources that it leaves out.
  StringRef kept = text;
  if (kept.consume_back("\n{-#\n\n#-}\n\n"))
    output << kept << '\n';
  else
    output << text;
}

LogicalResult mlird::writeMlir(ModuleOp module,
                               const v1::CompileOptions &options,
                               FallbackAsmResourceMap &resources,
                               raw_ostream &output) {
  if (options.emit() == v1::OUTPUT_FORMAT_BYTECODE)
    return writeBytecodeToFile(module, output, BytecodeWriterConfig(resources));
  printResult(module, options, resources, output);
  return success();
}
