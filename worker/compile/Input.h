//===- Input.h - From a request's bytes to a module -------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_INPUT_H
#define MLIRD_WORKER_COMPILE_INPUT_H

#include "mlird/Worker.h"

#include "mlir/IR/AsmState.h"

namespace mlird {

class CompileHost;
class DiagnosticReporter;

/// Returns null for an input that is left to MLIR's own readers.
const Importer *findImporter(llvm::StringRef input,
                             llvm::ArrayRef<Importer> importers);

/// Tells the kind of a request's input from its content, reads it and verifies
/// it. On failure, emits an error that names the cause and gives null. The
/// parser must not verify, since a workaround comes between the two.
mlir::OwningOpRef<mlir::ModuleOp> readInput(llvm::MemoryBufferRef file,
                                            const mlir::ParserConfig &config,
                                            llvm::ArrayRef<Importer> importers,
                                            CompileHost &host,
                                            DiagnosticReporter &reporter);

/// The same for a file that must be MLIR, as text or bytecode.
mlir::OwningOpRef<mlir::ModuleOp> readMlir(llvm::MemoryBufferRef file,
                                           const mlir::ParserConfig &config,
                                           DiagnosticReporter &reporter);

/// Gives the end of the comment, the string or else the byte at `start` in MLIR
/// text. For a string that the text leaves open, that is beyond the text's end.
size_t skipToken(llvm::StringRef text, size_t start);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_INPUT_H
