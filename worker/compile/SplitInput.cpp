//===- SplitInput.cpp - Keeps --split-input-file linear -------------------===//

// Upstream's driver gives each chunk a new SourceMgr, which holds the whole
// file and the chunk, and which indexes all the lines of the file again. The
// driver has no hook there, so the linker leads its call of the parser through
// this file, and each chunk takes over the index of the one before.

#include "worker/process/Job.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlird;

using Sources = std::shared_ptr<llvm::SourceMgr>;

// worker/CMakeLists.txt has the name too.
#define PARSE_SOURCE_FILE                                                      \
  "_ZN4mlir15parseSourceFileERKSt10shared_ptrIN4llvm9SourceMgrEEPNS_"          \
  "5BlockERKNS_12ParserConfigEPNS_12LocationAttrE"

LogicalResult parseUpstream(const Sources &, Block *, const ParserConfig &,
                            LocationAttr *) asm("__real_" PARSE_SOURCE_FILE);
LogicalResult parseChunk(const Sources &, Block *, const ParserConfig &,
                         LocationAttr *) asm("__wrap_" PARSE_SOURCE_FILE);

/// The text must outlive its chunk, as that of the request does.
static bool holdsChunk(const llvm::SourceMgr &sources, const Job &job) {
  if (sources.getNumBuffers() != 2)
    return false;
  const char *start = sources.getMemoryBuffer(1)->getBufferStart();
  return start >= job.getContents().begin() && start < job.getContents().end();
}

static void takeLineIndex(llvm::SourceMgr &from, llvm::SourceMgr &to) {
  StringRef indexed = from.getMemoryBuffer(1)->getBuffer();
  StringRef text = to.getMemoryBuffer(1)->getBuffer();
  if (indexed.data() == text.data() && indexed.size() == text.size())
    std::swap(from.getBufferInfo(1).OffsetCache,
              to.getBufferInfo(1).OffsetCache);
}

LogicalResult parseChunk(const Sources &sources, Block *block,
                         const ParserConfig &config, LocationAttr *location) {
  if (Job *job = Job::getCurrent(); job && holdsChunk(*sources, *job))
    if (Sources last = std::exchange(job->getLastChunk(), sources))
      takeLineIndex(*last, *sources);
  return parseUpstream(sources, block, config, location);
}
