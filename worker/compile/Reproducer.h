//===- Reproducer.h - Writing a reproducer ----------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_REPRODUCER_H
#define MLIRD_WORKER_COMPILE_REPRODUCER_H

#include "mlird/v1/compile.pb.h"

#include "mlir/IR/DialectRegistry.h"

namespace mlird {

class CompileHost;

/// Answers a request with the option `reproducer`. It cannot fail: `module` is
/// parsed only to put scripts into it, and otherwise they are carried as files.
v1::ReproducerReport writeReproducer(const mlir::DialectRegistry &registry,
                                     const v1::CompileRequest &settings,
                                     llvm::StringRef module, CompileHost &host);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_REPRODUCER_H
