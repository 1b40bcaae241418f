//===- Search.cpp - Which candidates are tried, and when ------------------===//

#include "client/mlird/reduce/Search.h"

#include "support/Mutex.h"
#include "support/Status.h"

#include <set>
#include <thread>

using namespace mlird;
using namespace mlird::client;

namespace {
/// Kind 0 drops passes, and the others are the worker's edits.
class Search {
public:
  Search(Case start, const Trials &trials, size_t parallelism,
         const SearchListener &listener)
      : best(std::move(start)), trials(trials), parallelism(parallelism),
        listener(listener), visited{hash(best)} {}

  absl::Status run();

private:
  using MakeCandidate = std::function<Candidate(size_t index)>;

  static size_t hash(const Case &known) {
    return std::hash<std::string>()(known.getPipeline() + '\0' + known.module);
  }
  size_t countPlaces(size_t kind) const {
    if (kind == 0)
      return best.passes.size();
    return kind <= best.places.size() ? best.places[kind - 1] : 0;
  }

  absl::Status shrink();
  absl::StatusOr<bool> sweep(size_t kind, size_t length);
  Candidate dropRun(size_t kind, size_t first, size_t count) const;
  /// Makes the first of the candidates that still fails the best, and gives its
  /// index.
  absl::StatusOr<std::optional<size_t>> takeFirst(size_t count,
                                                  const MakeCandidate &make);
  Candidate keepIfFailing(Candidate candidate) const;

  // These change only while no candidate is in flight.
  Case best;
  const Trials &trials;
  const size_t parallelism;
  const SearchListener &listener;
  /// Each case that has been the best. An edit may change nothing.
  std::set<size_t> visited;
  /// The kinds and lengths that have been swept in vain on `best`.
  std::set<std::pair<size_t, size_t>> exhausted;
};
} // namespace

Candidate Search::keepIfFailing(Candidate candidate) const {
  listener.onTrial();
  MLIRD_ASSIGN_OR_RETURN(std::optional<Case> made, std::move(candidate));
  if (!made || visited.contains(hash(*made)))
    return std::nullopt;
  MLIRD_ASSIGN_OR_RETURN(bool fails, trials.stillFails(*made));
  return fails ? std::move(made) : std::nullopt;
}

absl::StatusOr<std::optional<size_t>>
Search::takeFirst(size_t count, const MakeCandidate &make) {
  Mutex mutex;
  size_t next = 0, winner = count;
  Candidate won = std::nullopt;
  auto work = [&] {
    for (MutexLock lock(mutex); next < winner;) {
      size_t index = next++;
      lock.unlock();
      Candidate candidate = keepIfFailing(make(index));
      lock.lock();
      if ((!candidate.ok() || *candidate) && index < winner) {
        winner = index;
        won = std::move(candidate);
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    while (threads.size() < std::min(parallelism, count))
      threads.emplace_back(work);
  }
  MLIRD_ASSIGN_OR_RETURN(std::optional<Case> smaller, std::move(won));
  if (!smaller)
    return std::nullopt;
  best = *std::move(smaller);
  visited.insert(hash(best));
  exhausted.clear();
  MLIRD_RETURN_IF_ERROR(listener.onSmaller(best));
  return winner;
}

Candidate Search::dropRun(size_t kind, size_t first, size_t count) const {
  if (kind == 0) {
    Case shorter = best;
    auto start = shorter.passes.begin() + first;
    shorter.passes.erase(start, start + count);
    return shorter;
  }
  v1::ShrinkEdit edit;
  edit.set_kind(kind - 1);
  edit.set_first(first);
  edit.set_count(count);
  return trials.edit(best, edit);
}

/// Tries each run of `length` places, and says whether any could go. It starts
/// at the end, so the places that are still to come keep their numbers.
absl::StatusOr<bool> Search::sweep(size_t kind, size_t length) {
  if (exhausted.contains({kind, length}))
    return false;
  bool shrank = false;
  for (size_t end = countPlaces(kind); end > 0;) {
    auto getEnd = [&](size_t run) { return end - std::min(end, run * length); };
    auto drop = [&](size_t run) {
      return dropRun(kind, getEnd(run + 1), getEnd(run) - getEnd(run + 1));
    };
    MLIRD_ASSIGN_OR_RETURN(std::optional<size_t> taken,
                           takeFirst((end + length - 1) / length, drop));
    if (!taken)
      break;
    shrank = true;
    end = std::min(getEnd(*taken + 1), countPlaces(kind));
  }
  if (!shrank)
    exhausted.emplace(kind, length);
  return shrank;
}

/// Every kind has its turn with long runs before any gets shorter ones, since
/// what one kind cannot drop another often can.
absl::Status Search::shrink() {
  for (size_t pieces = 2;;) {
    bool shrank = false;
    size_t mostPlaces = 0;
    for (size_t kind = 0; kind <= best.places.size(); ++kind) {
      for (bool again = true; again; shrank |= again) {
        size_t length = (countPlaces(kind) + pieces - 1) / pieces;
        MLIRD_ASSIGN_OR_RETURN(again, sweep(kind, length));
      }
      mostPlaces = std::max(mostPlaces, countPlaces(kind));
    }
    if (!shrank && pieces >= mostPlaces)
      return absl::OkStatus();
    if (!shrank)
      pieces *= 2;
  }
}

absl::Status Search::run() {
  while (true) {
    MLIRD_RETURN_IF_ERROR(shrink());
    // Passes that cannot be dropped prepare the failure. Their result will do.
    size_t leading = std::max<size_t>(best.passes.size(), 1) - 1;
    auto runAhead = [&](size_t i) {
      return trials.runAhead(best, leading - i);
    };
    MLIRD_ASSIGN_OR_RETURN(std::optional<size_t> taken,
                           takeFirst(leading, runAhead));
    if (!taken)
      return absl::OkStatus();
  }
}

absl::Status client::search(Case start, const Trials &trials,
                            size_t parallelism,
                            const SearchListener &listener) {
  return Search(std::move(start), trials, parallelism, listener).run();
}
