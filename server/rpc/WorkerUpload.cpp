//===- WorkerUpload.cpp - Receiving a compressed worker -------------------===//

#include "server/rpc/WorkerUpload.h"

#include "proto/Protocol.h"
#include "support/Digest.h"

#include <zstd.h>

using namespace mlird;
using absl::InvalidArgumentError;

absl::StatusOr<std::string> server::receiveWorker(
    const std::function<const v1::CompileRequest *()> &receive, uint64_t size,
    int descriptor) {
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decoder(
      ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_setParameter(decoder.get(), ZSTD_d_windowLogMax, workerWindowLog);
  Digest digest;
  std::string buffer(streamChunkSize, '\0');
  uint64_t received = 0, written = 0;
  for (bool hasEnded = false; !hasEnded;) {
    const v1::CompileRequest *piece = receive();
    if (!piece)
      return absl::CancelledError("the upload of the worker broke off");
    const std::string &bytes = piece->worker();
    if (bytes.empty() || !piece->input().empty() || !piece->files().empty())
      return InvalidArgumentError("all of `worker` must come before the input");
    received += bytes.size();
    ZSTD_inBuffer input = {bytes.data(), bytes.size(), 0};
    for (bool isFull = false;
         !hasEnded && (isFull || input.pos < input.size);) {
      ZSTD_outBuffer output = {buffer.data(), buffer.size(), 0};
      size_t left = ZSTD_decompressStream(decoder.get(), &output, &input);
      if (ZSTD_isError(left))
        return InvalidArgumentError(absl::StrCat(
            "cannot decompress the worker: ", ZSTD_getErrorName(left)));
      written += output.pos;
      if (written > size || received > ZSTD_compressBound(size))
        return InvalidArgumentError("the worker is larger than `worker_size`");
      std::string_view plain(buffer.data(), output.pos);
      digest.add(plain);
      if (!writeAll(descriptor, plain).ok())
        return systemError("cannot store the worker");
      isFull = output.pos == output.size;
      hasEnded = left == 0;
    }
  }
  if (written != size)
    return InvalidArgumentError("the worker is smaller than `worker_size`");
  return digest.finishAsHex();
}
