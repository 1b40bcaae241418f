//===- PassWatch.h - Following a job's passes -------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_PASSWATCH_H
#define MLIRD_WORKER_COMPILE_PASSWATCH_H

namespace mlir {
class PassManager;
} // namespace mlir

namespace mlird {

class CompileHost;
struct CrashPage;

/// Has `manager` keep `page` current, and say why when a pass
/// fails for want of another program.
void watchPasses(mlir::PassManager &manager, CrashPage &page);

/// Has `host` release its files before each pass on the whole module, so that
/// weights that were rewritten no longer count twice.
void releaseFilesBetweenPasses(mlir::PassManager &manager, CompileHost &host);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_PASSWATCH_H
