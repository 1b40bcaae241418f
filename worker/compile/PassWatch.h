//===- PassWatch.h - Following a job's passes -------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_PASSWATCH_H
#define MLIRD_WORKER_COMPILE_PASSWATCH_H

namespace mlir {
class PassManager;
} // namespace mlir

namespace mlird {

struct CrashPage;

/// Has `manager` keep `page` current, and say why when a pass
/// fails for want of another program.
void watchPasses(mlir::PassManager &manager, CrashPage &page);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_PASSWATCH_H
