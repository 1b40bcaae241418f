//===- PassWatch.cpp - Following a job's passes ---------------------------===//

#include "worker/compile/PassWatch.h"

#include "proto/CrashPage.h"
#include "worker/compile/Host.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/SmallString.h"

#include <pthread.h>

using namespace mlir;
using namespace mlird;

template <size_t Size>
static void storeText(char (&field)[Size], StringRef text) {
  text = text.take_front(Size - 1);
  *llvm::copy(text, field) = '\0';
}

/// Gives "func.func @main at model.mlir:3:1".
static SmallString<128> describe(Operation *op) {
  SmallString<128> text = op->getName().getStringRef();
  llvm::raw_svector_ostream stream(text);
  if (auto name = op->getAttrOfType<StringAttr>("sym_name"))
    stream << " @" << name.getValue();
  if (auto place = dyn_cast<FileLineColLoc>(op->getLoc()))
    stream << " at " << place.getFilename().getValue() << ':' << place.getLine()
           << ':' << place.getColumn();
  return text;
}

namespace {
/// Keeps each thread's innermost pass in the crash page.
class ActivityRecorder : public PassInstrumentation {
public:
  explicit ActivityRecorder(CrashPage &page) : page(page) {}

  // The pass manager makes these calls under one lock.
  void runBeforePass(Pass *pass, Operation *op) override {
    CrashPage::Activity &current = getSlot();
    interrupted[pthread_self()].push_back(current);
    if (pass->getArgument().empty())
      return; // It only runs a nested pipeline.
    storeText(current.pass, pass->getArgument());
    storeText(current.op, describe(op));
  }
  void runAfterPass(Pass *, Operation *) override {
    getSlot() = interrupted[pthread_self()].pop_back_val();
  }
  void runAfterPassFailed(Pass *pass, Operation *op) override {
    runAfterPass(pass, op);
  }

private:
  CrashPage::Activity &getSlot() {
    for (CrashPage::Activity &slot : page.activities) {
      if (!slot.thread)
        slot.thread = pthread_self();
      if (slot.thread == pthread_self())
        return slot;
    }
    return overflow;
  }

  CrashPage &page;
  CrashPage::Activity overflow = {};
  DenseMap<pthread_t, SmallVector<CrashPage::Activity, 4>> interrupted;
};

/// Upstream would only say that it cannot find ptxas or ld.lld.
class NativeToolExplainer : public PassInstrumentation {
  void runAfterPassFailed(Pass *pass, Operation *op) override {
    if (pass->getArgument() != "gpu-module-to-binary")
      return;
    std::string options;
    llvm::raw_string_ostream stream(options);
    pass->printAsTextualPipeline(stream);
    if (StringRef(options).contains("format=bin") ||
        StringRef(options).contains("format=fatbin"))
      emitError(op->getLoc())
          << "GPU binaries are made by programs such as ptxas, and a job may "
             "not start native code; use format=isa or format=llvm";
  }
};

class FileReleaser : public PassInstrumentation {
public:
  explicit FileReleaser(CompileHost &host) : host(host) {}

  void runBeforePass(Pass *, Operation *op) override {
    if (!op->getParentOp())
      host.releaseFiles();
  }

private:
  CompileHost &host;
};
} // namespace

void mlird::releaseFilesBetweenPasses(PassManager &manager, CompileHost &host) {
  manager.addInstrumentation(std::make_unique<FileReleaser>(host));
}

void mlird::watchPasses(PassManager &manager, CrashPage &page) {
  manager.addInstrumentation(std::make_unique<ActivityRecorder>(page));
  manager.addInstrumentation(std::make_unique<NativeToolExplainer>());
  page.stage = CrashPage::Stage::RunningPasses;
}
