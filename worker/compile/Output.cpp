//===- Output.cpp - Writing a module as MLIR ------------------------------===//

#include "worker/compile/Output.h"

#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;

void mlird::printModule(ModuleOp module, const v1::CompileOptions &options,
                        FallbackAsmResourceMap &resources, raw_ostream &output,
                        bool isValid) {
  OpPrintingFlags flags;
  flags.assumeVerified()
      .enableDebugInfo(options.print_locations())
      .printGenericOpForm(options.print_generic() || !isValid);
  AsmState state(module, flags, /*locationMap=*/nullptr, &resources);
  module->print(output, state);
  output << '\n'; // As mlir-opt does.
}

LogicalResult mlird::writeMlir(ModuleOp module,
                               const v1::CompileOptions &options,
                               FallbackAsmResourceMap &resources,
                               raw_ostream &output) {
  if (options.emit() == v1::OUTPUT_FORMAT_BYTECODE)
    return writeBytecodeToFile(module, output, BytecodeWriterConfig(resources));
  printModule(module, options, resources, output);
  return success();
}
