//===- Search.h - Which candidates are tried, and when ----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_REDUCE_SEARCH_H
#define MLIRD_CLIENT_MLIRD_REDUCE_SEARCH_H

#include "client/mlird/reduce/Trials.h"

namespace mlird::client {

/// Is told of the search, from any thread.
struct SearchListener {
  std::function<void()> onTrial;
  /// An error ends the search.
  std::function<absl::Status(const Case &)> onSmaller;
};

/// Shrinks `start` until no single edit keeps the failure. Up to `parallelism`
/// candidates are in flight, but the first in a fixed order wins, so the result
/// depends on neither that number nor timing.
absl::Status search(Case start, const Trials &trials, size_t parallelism,
                    const SearchListener &listener);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_REDUCE_SEARCH_H
