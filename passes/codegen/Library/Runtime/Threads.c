//===- Threads.c - Shares the trips of a loop among threads ---------------===//

#include "passes/codegen/Library/Runtime/Instance.h"

// Before 2.34, glibc has some of these in a library of their own.
#define WEAK __attribute__((weak))
WEAK int pthread_attr_init(void *);
WEAK int pthread_attr_setstacksize(void *, size_t);
WEAK int pthread_create(uintptr_t *, const void *, void *(*)(void *), void *);
WEAK int pthread_join(uintptr_t, void **);
WEAK int pthread_mutex_init(void *, const void *);
WEAK int pthread_mutex_lock(void *);
WEAK int pthread_mutex_unlock(void *);
WEAK int pthread_cond_init(void *, const void *);
WEAK int pthread_cond_wait(void *, void *);
WEAK int pthread_cond_broadcast(void *);
WEAK int pthread_cond_destroy(void *);
int sched_yield(void);
int getpid(void);
/// RuntimeLinker.cpp puts in the target's hint that a loop is waiting.
void relax(void);

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define ADD(place, amount)                                                     \
  __atomic_add_fetch(&(place), amount, __ATOMIC_SEQ_CST)

enum {
  MostThreads = 1024,
  /// musl's default is too small for the scratch memory of kernels.
  StackBytes = 8 << 20,
  /// About half a millisecond, which outlasts the gaps between kernels.
  SpinsBeforeSleep = 1 << 14,
  SpinsPerYield = 128,
  /// Less work is not worth a turn at the shared counter.
  LeastChunkCycles = 4000,
};

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// Like every function it takes an instance, but it uses none.
typedef void Trips(void *values, int64_t begin, int64_t end,
                   Instance *instance);

typedef struct {
  Trips *run;
  void *values;
  int64_t next, count, leastChunk, threadCount;
} Loop;

/// Takes chunks until none is left. They shrink, so that all threads end at
/// about the same time.
static void takeChunks(void *context, int64_t index) {
  (void)index;
  Loop *loop = context;
  for (int64_t left; (left = loop->count - LOAD(loop->next)) > 0;) {
    int64_t chunk = left / (2 * loop->threadCount);
    chunk = chunk < loop->leastChunk ? loop->leastChunk : chunk;
    int64_t end = ADD(loop->next, chunk);
    if (end - chunk < loop->count)
      loop->run(loop->values, end - chunk,
                end < loop->count ? end : loop->count, NULL);
  }
}

/// Runs `count` trips of about `cycles` each.
NO_INLINE void share(Instance *instance, Trips *run, void *values,
                     int64_t count, int64_t cycles) {
  if (!instance || !instance->parallelFor || count < 2 ||
      count < LeastSharedCycles / cycles) {
    run(values, 0, count, NULL);
    return;
  }
  Loop loop = {run,
               values,
               0,
               count,
               LeastChunkCycles / cycles + 1,
               instance->threadCount};
  instance->parallelFor(instance->pool, takeChunks, &loop,
                        count < loop.threadCount ? count : loop.threadCount);
}

//===----------------------------------------------------------------------===//
// The instance's own threads
//===----------------------------------------------------------------------===//

/// Larger than any target's mutex, condition or thread attributes.
typedef struct {
  _Alignas(16) char bytes[128];
} Opaque;

typedef struct {
  Opaque mutex, condition;
  /// Odd while threads may join a task, and negative once they are to end.
  int64_t round;
  int64_t workingCount, sleepingCount;
  Task *task;
  void *context;
  /// The child of a fork has none of the threads.
  int64_t process;
  int64_t threadCount;
  uintptr_t threads[];
} Pool;

/// Lets others run now and then, in case threads outnumber the cores.
static void spin(uint64_t spins) {
  if (spins % SpinsPerYield)
    relax();
  else
    sched_yield();
}

static void *serve(void *argument) {
  Pool *pool = argument;
  for (int64_t seen = 0, spins = 0; seen >= 0;) {
    int64_t round = LOAD(pool->round);
    if (round != seen) {
      seen = round, spins = 0;
      if (round % 2 != 1)
        continue;
      ADD(pool->workingCount, 1);
      if (LOAD(pool->round) == round)
        pool->task(pool->context, 0);
      ADD(pool->workingCount, -1);
    } else if (++spins < SpinsBeforeSleep) {
      spin(spins);
    } else {
      pthread_mutex_lock(&pool->mutex);
      ADD(pool->sleepingCount, 1);
      if (LOAD(pool->round) == seen)
        pthread_cond_wait(&pool->condition, &pool->mutex);
      ADD(pool->sleepingCount, -1);
      pthread_mutex_unlock(&pool->mutex);
    }
  }
  return NULL;
}

NO_INLINE static void announce(Pool *pool, int64_t round) {
  __atomic_store_n(&pool->round, round, __ATOMIC_SEQ_CST);
  if (!LOAD(pool->sleepingCount) || pool->process != getpid())
    return;
  pthread_mutex_lock(&pool->mutex);
  pthread_cond_broadcast(&pool->condition);
  pthread_mutex_unlock(&pool->mutex);
}

/// Any one run of `takeChunks` leaves no work, so this does not wait for a
/// thread that is still waking up.
static void runInPool(void *argument, Task *task, void *context,
                      int64_t count) {
  (void)count;
  Pool *pool = argument;
  pool->task = task;
  pool->context = context;
  announce(pool, pool->round + 1);
  task(context, 0);
  ADD(pool->round, 1);
  for (uint64_t spins = 1; LOAD(pool->workingCount); ++spins) {
    if (spins == SpinsBeforeSleep && pool->process != getpid())
      break;
    spin(spins);
  }
}

NO_INLINE static void stopPool(void *argument) {
  Pool *pool = argument;
  if (pool->process == getpid()) {
    announce(pool, -1);
    while (pool->threadCount)
      pthread_join(pool->threads[--pool->threadCount], NULL);
    pthread_cond_destroy(&pool->condition);
  }
  free(pool);
}

/// Null if not all of `count` threads start.
static Pool *startPool(int64_t count) {
  // A static program has only the functions that it asks for.
  if (!pthread_attr_init || !pthread_attr_setstacksize || !pthread_create ||
      !pthread_join || !pthread_mutex_init || !pthread_mutex_lock ||
      !pthread_mutex_unlock || !pthread_cond_init || !pthread_cond_wait ||
      !pthread_cond_broadcast || !pthread_cond_destroy)
    return NULL;
  Pool *pool = calloc(1, sizeof(Pool) + count * sizeof(uintptr_t));
  if (!pool)
    return NULL;
  Opaque attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, StackBytes);
  pthread_mutex_init(&pool->mutex, NULL);
  pthread_cond_init(&pool->condition, NULL);
  pool->process = getpid();
  for (; pool->threadCount < count; ++pool->threadCount) {
    if (pthread_create(&pool->threads[pool->threadCount], &attributes, serve,
                       pool)) {
      stopPool(pool);
      return NULL;
    }
  }
  return pool;
}

//===----------------------------------------------------------------------===//
// What the header declares
//===----------------------------------------------------------------------===//

void dropThreads(Instance *instance) {
  if (instance->stopPool)
    instance->stopPool(instance->pool);
  instance->stopPool = NULL;
  instance->parallelFor = NULL;
}

#define REPORT(instance, failure, text)                                        \
  ((instance)->status = (failure),                                             \
   __builtin_memcpy((instance)->message, text, sizeof(text)))

/// Leaves a claimed instance with one thread, unless `count` is wrong.
NO_INLINE static bool expectThreads(Instance *instance, int count) {
  if (count < 1 || count > MostThreads) {
    REPORT(instance, StatusBadArgument,
           "the number of threads must be from 1 to 1024");
    return false;
  }
  dropThreads(instance);
  instance->threadCount = count;
  return count > 1;
}

NO_INLINE int setParallelFor(Instance *instance, ParallelFor *parallelFor,
                             void *pool, int count) {
  if (!claim(instance))
    return StatusBadArgument;
  if (expectThreads(instance, count)) {
    instance->parallelFor = parallelFor;
    instance->pool = pool;
  }
  return unclaim(instance);
}

int setThreads(Instance *instance, int count) {
  if (!claim(instance))
    return StatusBadArgument;
  if (expectThreads(instance, count)) {
    instance->pool = startPool(count - 1);
    if (instance->pool) {
      instance->parallelFor = runInPool;
      instance->stopPool = stopPool;
    } else {
      REPORT(instance, StatusNoThreads,
             "cannot start the threads; ask for fewer, or link with -pthread");
    }
  }
  return unclaim(instance);
}

/// Stands in for `setThreads` in a model that has no loop to share.
int setNoThreads(Instance *instance, int count) {
  return setParallelFor(instance, NULL, NULL, count);
}
