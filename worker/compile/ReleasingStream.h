//===- ReleasingStream.h - Output that holds no weights ---------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_RELEASINGSTREAM_H
#define MLIRD_WORKER_COMPILE_RELEASINGSTREAM_H

#include "worker/compile/Host.h"

#include "llvm/Support/raw_ostream.h"

namespace mlird {

/// Weights are written straight from the request's files. This lets go of their
/// pages as it passes them on, so that they are never all in memory.
class ReleasingStream : public llvm::raw_ostream {
public:
  ReleasingStream(llvm::raw_ostream &output, CompileHost &host)
      : output(output), host(host) {}
  ~ReleasingStream() override { flush(); }

private:
  void write_impl(const char *data, size_t size) override {
    constexpr size_t period = 8 << 20;
    for (llvm::StringRef rest(data, size); !rest.empty();) {
      llvm::StringRef piece = rest.take_front(period - written % period);
      output << piece;
      rest = rest.drop_front(piece.size());
      if ((written += piece.size()) % period == 0)
        host.releaseFiles();
    }
  }
  uint64_t current_pos() const override { return written; }

  llvm::raw_ostream &output;
  CompileHost &host;
  uint64_t written = 0;
};

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_RELEASINGSTREAM_H
