//===- BlockDigest.cpp - A digest that cores can share --------------------===//

#include "support/BlockDigest.h"

#include "support/Digest.h"

#include <atomic>
#include <functional>
#include <pthread.h>
#include <thread>
#include <vector>

using namespace mlird;

/// Unlike std::thread, this makes do when threads run out.
static void runOnThreads(size_t count, std::function<void()> work) {
  auto run = [](void *work) -> void * {
    (*static_cast<std::function<void()> *>(work))();
    return nullptr;
  };
  std::vector<pthread_t> helpers;
  for (pthread_t helper; helpers.size() + 1 < count &&
                         pthread_create(&helper, nullptr, run, &work) == 0;)
    helpers.push_back(helper);
  work();
  for (pthread_t helper : helpers)
    pthread_join(helper, nullptr);
}

absl::StatusOr<std::string> mlird::digestBlocks(int descriptor, uint64_t size) {
  constexpr size_t blockSize = 1 << 20, leastBlocksForThread = 4;
  // A batch or a server hashes several files at once.
  constexpr size_t maxThreads = 8;
  size_t blocks = (size + blockSize - 1) / blockSize;
  std::string digests(blocks * Digest::size, '\0');
  std::atomic<size_t> next = 0;
  std::atomic<bool> isWhole = true;
  size_t threads =
      std::min<size_t>({std::thread::hardware_concurrency(), maxThreads,
                        blocks / leastBlocksForThread});
  runOnThreads(threads, [&] {
    std::string buffer(blockSize, '\0');
    for (size_t i; isWhole && (i = next++) < blocks;) {
      size_t count = std::min<uint64_t>(blockSize, size - i * blockSize);
      if (pread(descriptor, buffer.data(), count, i * blockSize) !=
          ssize_t(count))
        isWhole = false;
      Digest()
          .add({buffer.data(), count})
          .finish()
          .copy(&digests[i * Digest::size], Digest::size);
    }
  });
  if (char more; !isWhole || pread(descriptor, &more, 1, size) != 0)
    return absl::DataLossError(
        "it cannot be read to its end, or is being written");
  return Digest().add(digests).finishAsHex();
}
