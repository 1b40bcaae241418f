//===- Steps.cpp - Running a pipeline one pass at a time ------------------===//

// There is still one run of one manager, with the same passes. A run for each
// pass would load dialects later, and so change what `canonicalize` does; and
// a pass that is built again from its text loses what its options do not say.

#include "worker/compile/Steps.h"

#include "proto/Protocol.h"
#include "support/Text.h"
#include "worker/compile/Diagnostics.h"
#include "worker/compile/Host.h"
#include "worker/compile/InvalidIr.h"
#include "worker/compile/Pipeline.h"

#include "mlir/Pass/Pass.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlird;

/// Longer text is printed twice, to measure it and to send it, so that a trace
/// does not take a job over its limit on memory.
static constexpr size_t maxKeptText = 8 << 20;

/// A module of up to this size is printed whole, so that any tool can read it.
static constexpr size_t maxSmallModule = 1 << 20;

namespace {
/// Hands on what is written to it, in pieces that fit in a message.
class PieceStream : public raw_ostream {
public:
  explicit PieceStream(function_ref<void(StringRef)> take) : take(take) {
    SetBufferSize(streamChunkSize);
  }
  ~PieceStream() override { flush(); }

private:
  void write_impl(const char *data, size_t size) override {
    position += size;
    for (size_t start = 0; start < size; start += streamChunkSize)
      take(StringRef(data, size).substr(start, streamChunkSize));
  }
  uint64_t current_pos() const override { return position; }

  function_ref<void(StringRef)> take;
  uint64_t position = 0;
};

/// Runs between two passes. It also keeps MLIR from joining their nestings.
struct Pause : PassWrapper<Pause, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Pause)

  explicit Pause(function_ref<void()> action) : action(action) {}

  void runOnOperation() override {
    action();
    markAllAnalysesPreserved();
  }

  function_ref<void()> action;
};

/// A manager can only append, but its iterator leads to where it keeps a pass.
struct PassSlot : OpPassManager::pass_iterator {
  std::unique_ptr<Pass> take() const { return std::move(*wrapped()); }
};
} // namespace

void StepRunner::listPasses(OpPassManager &manager) {
  for (Pass &pass : manager) {
    llvm::raw_string_ostream stream(passes.emplace_back());
    pass.printAsTextualPipeline(stream);
  }
}

uint64_t StepRunner::printStep(bool isValid,
                               function_ref<void(StringRef)> takeText,
                               ConstantSplitter::TakeConstant takeConstant) {
  PieceStream text(takeText);
  if (!takeConstant) {
    print(text, isValid);
    return text.tell();
  }
  ConstantSplitter splitter(constants, text, takeConstant);
  auto split = [&](StringRef piece) { splitter.add(piece); };
  PieceStream whole(split);
  print(whole, isValid);
  whole.flush();
  splitter.finish();
  return whole.tell();
}

void StepRunner::sendWithIr(v1::TraceStep step) {
  bool isValid = !step.invalid();
  module.walk([&](Operation *) { step.set_op_count(step.op_count() + 1); });
  llvm::BLAKE3 hasher;
  std::string kept;
  uint64_t size = 0, sentConstants = constants.fileSize;
  auto measure = [&](StringRef piece) {
    hasher.update(piece);
    if ((size += piece.size()) <= maxKeptText)
      kept += piece;
  };
  auto ignore = [](uint64_t, StringRef) {};
  bool shares = options.share_constants();
  auto ifShares = [&](ConstantSplitter::TakeConstant take) {
    return shares ? take : nullptr;
  };
  if (printStep(isValid, measure, ifShares(ignore)) <= maxSmallModule &&
      sentConstants == 0 && constants.fileSize > 0) {
    shares = false;
    constants = {};
    hasher.init();
    kept.clear();
    size = 0;
    printStep(isValid, measure, nullptr);
  }
  if (auto digest = hasher.final();
      std::exchange(lastDigest, digest) == digest) {
    step.set_unchanged(true);
    return host.report(std::move(step));
  }

  step.set_ir_size(size);
  step.set_constants_size(constants.fileSize - sentConstants);
  auto sendPiece = [&] {
    host.report(std::exchange(step, {}));
    step.set_index(index);
  };
  auto sendText = [&](StringRef piece) {
    step.set_ir(piece.str());
    sendPiece();
  };
  if (kept.size() == size && step.constants_size() == 0) {
    PieceStream(sendText) << kept;
    return;
  }
  auto sendBytes = [&](StringRef piece) {
    step.set_constants(piece.str());
    sendPiece();
  };
  PieceStream newConstants(sendBytes);
  auto sendIfNew = [&](uint64_t offset, StringRef bytes) {
    if (offset == sentConstants + newConstants.tell())
      newConstants << bytes;
  };
  printStep(isValid, sendText, ifShares(sendIfNew));
}

void StepRunner::send(bool failed, IrState state, v1::TraceStep step) {
  if (ended)
    return;
  step.set_invalid(state == IrState::Invalid);
  step.set_index(index);
  if (index > 0) {
    step.mutable_pass()->set_name(nextName);
    step.mutable_pass()->set_ms(stopwatch.milliseconds());
    step.mutable_pass()->set_failed(failed);
  }
  // If the next pass crashes, this step is what names it.
  if (index == pipelineSize && !failed &&
      (!options.verify_only_at_end() || isValid(module)))
    listPasses(getLaterPasses());
  step.set_remaining_pipeline(
      toValidUtf8("builtin.module(" +
                  llvm::join(ArrayRef(passes).drop_front(index), ",") + ")"));
  nextName =
      index < passes.size() ? toValidUtf8(namePasses(passes[index])) : "";
  step.set_next_pass(nextName);
  if (options.trace() && (state == IrState::Valid ||
                          (step.invalid() && canPrintGenerically(module))))
    sendWithIr(std::move(step));
  else
    host.report(std::move(step));
  ended = failed || index == passes.size();
  ++index;
  stopwatch.lap();
}

LogicalResult StepRunner::runPipeline(PassManager &manager,
                                      const v1::Replay &replay) {
  listPasses(manager);
  pipelineSize = passes.size();
  v1::TraceStep input;
  if (replay.ByteSizeLong() > 0)
    *input.mutable_replay() = replay;
  send(/*failed=*/false, IrState::Valid, std::move(input));
  return run(manager);
}

LogicalResult StepRunner::run(PassManager &manager) {
  bool started = false;
  auto beforeFirst = [&] {
    started = true;
    stopwatch.lap();
  };
  auto afterEach = [&] {
    bool isInvalid =
        options.trace() && options.verify_only_at_end() && !isValid(module);
    send(reporter.hasErrors(), isInvalid ? IrState::Invalid : IrState::Valid);
  };

  std::vector<std::unique_ptr<Pass>> taken;
  for (PassSlot slot{manager.begin()}; slot != manager.end(); ++slot)
    taken.push_back(slot.take());
  manager.clear();
  manager.addPass(std::make_unique<Pause>(beforeFirst));
  for (std::unique_ptr<Pass> &pass : taken) {
    manager.addPass(std::move(pass));
    manager.addPass(std::make_unique<Pause>(afterEach));
  }

  LogicalResult result = manager.run(module);
  // MLIR may refuse the pipeline as a whole, and then no pass is to blame.
  if (failed(result) && started)
    send(/*failed=*/true, reporter.hasError(ErrorCode::InvalidIr)
                              ? IrState::Invalid
                              : IrState::Unknown);
  return result;
}
