//===- Runtime.c - What each object holds beside its model ----------------===//

// The build turns this file into the LLVM dialect, and codegen-add-instances
// copies from that what a module needs. It serves every target, so it declares
// the C library's functions itself and uses no type whose layout differs.
//
// The instance is null in a call of PREFIX_NAME. Such a call uses malloc and
// the object's own state, and aborts if it fails.

#include "passes/codegen/Library/Tables.h"

#include <stdbool.h>
#include <stddef.h>

void *malloc(size_t);
void *calloc(size_t, size_t);
void free(void *);
_Noreturn void abort(void);
int snprintf(char *, size_t, const char *, ...);
long write(int, const void *, size_t);
int usleep(unsigned);
uintptr_t pthread_self(void);
__attribute__((returns_twice)) int _setjmp(void *);
_Noreturn void _longjmp(void *, int);

#define NO_INLINE __attribute__((noinline))

enum { MessageBytes = 2048, OnHeap = -1 };

typedef struct Block {
  struct Block *next, *previous;
  /// The number of the call that took it.
  uint64_t call;
  /// Or OnHeap, if it is not part of the scratch memory.
  int32_t sizeClass;
  /// Whether the caller has it as an output.
  int32_t isLent;
} Block;
_Static_assert(sizeof(Block) == BlockHeaderBytes, "see Tables.h");

typedef void Initializer(char *state);

/// The frame, the state and the scratch memory follow it in one allocation.
typedef struct {
  /// Larger than any target's jmp_buf.
  _Alignas(16) char onFailure[1024];
  const int64_t *model;
  Initializer *initialize;
  char *state;
  /// The head of a ring of the blocks that are in use.
  Block used;
  Block *unused[SizeClassCount];
  uint64_t call;
  int64_t isBusy, status;
  bool usesScratch, hasChangedState, needsReset;
  char message[MessageBytes];
  _Alignas(16) char frame[];
} Instance;

//===----------------------------------------------------------------------===//
// What the model's code calls
//===----------------------------------------------------------------------===//

NO_INLINE _Noreturn void fail(Instance *instance, int64_t status,
                              const char *format, int64_t a, int64_t b,
                              int64_t c, int64_t d, int64_t e, int64_t f) {
  char line[MessageBytes];
  char *message = instance ? instance->message : line;
  size_t size = snprintf(message, MessageBytes, format, a, b, c, d, e, f);
  if (instance) {
    instance->status = status;
    _longjmp(instance->onFailure, 1);
  }
  size = size < MessageBytes ? size : MessageBytes - 1;
  line[size] = '\n';
  write(2, line, size + 1);
  abort();
}

/// `subject` starts the message of a failure.
NO_INLINE void *allocate(Instance *instance, uint64_t bytes,
                         const char *subject) {
  if (bytes >> ImpossibleSizeBits)
    fail(instance, StatusCheckFailed,
         "%sthe sizes of a tensor are negative or far too large",
         (int64_t)subject, 0, 0, 0, 0, 0);
  Block *block = instance && instance->usesScratch
                     ? instance->unused[getSizeClass(bytes)]
                     : NULL;
  if (block) {
    instance->unused[block->sizeClass] = block->next;
  } else {
    block = malloc(instance ? bytes + sizeof(Block) : bytes + !bytes);
    if (!block)
      fail(instance, StatusOutOfMemory, "%sno memory for %lld bytes",
           (int64_t)subject, bytes, 0, 0, 0, 0);
    if (!instance)
      return block;
    block->sizeClass = OnHeap;
  }
  block->call = instance->call;
  block->isLent = false;
  block->previous = &instance->used;
  block->next = instance->used.next;
  block->previous->next = block->next->previous = block;
  return block + 1;
}

NO_INLINE void release(Instance *instance, void *memory) {
  if (instance) {
    Block *block = memory = (Block *)memory - 1;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    if (block->sizeClass != OnHeap) {
      block->next = instance->unused[block->sizeClass];
      instance->unused[block->sizeClass] = block;
      return;
    }
  }
  free(memory);
}

char *readState(Instance *instance, char *ownState) {
  return instance ? instance->state : ownState;
}

char *changeState(Instance *instance, char *ownState) {
  if (instance)
    instance->hasChangedState = true;
  return readState(instance, ownState);
}

/// Repeats `pattern` until `bytes` are written.
NO_INLINE void fill(char *target, uint64_t bytes, const char *pattern,
                    uint64_t patternBytes) {
  __builtin_memcpy(target, pattern, patternBytes);
  for (uint64_t done = patternBytes; done < bytes; done *= 2)
    __builtin_memcpy(target + done, target,
                     done < bytes - done ? done : bytes - done);
}

//===----------------------------------------------------------------------===//
// The lock on the object's own state
//===----------------------------------------------------------------------===//

// A pthread_mutex_t differs between systems. The lock is recursive, since a
// function in C that the model calls may call the model.
static uintptr_t lockOwner;
static uint64_t lockDepth;
static bool isOwnStateReady;

NO_INLINE void lock(char *ownState, Initializer *initialize) {
  uintptr_t self = pthread_self(), owner = 0;
  while (!__atomic_compare_exchange_n(&lockOwner, &owner, self, false,
                                      __ATOMIC_ACQUIRE, __ATOMIC_RELAXED) &&
         owner != self) {
    owner = 0;
    usleep(50);
  }
  ++lockDepth;
  if (!isOwnStateReady)
    initialize(ownState);
  isOwnStateReady = true;
}

NO_INLINE void unlock(void) {
  if (--lockDepth == 0)
    __atomic_store_n(&lockOwner, 0, __ATOMIC_RELEASE);
}

//===----------------------------------------------------------------------===//
// Instances
//===----------------------------------------------------------------------===//

static char *alignUp(char *address, uint64_t alignment) {
  return address + (-(uintptr_t)address & (alignment - 1));
}

Instance *create(const int64_t *model, Initializer *initialize) {
  Instance *instance =
      calloc(1, sizeof(Instance) + model[ModelFrameBytes] +
                    model[ModelStateAlignment] + model[ModelStateBytes] +
                    sizeof(Block) + model[ModelScratchBytes]);
  if (!instance)
    return NULL;
  instance->model = model;
  instance->initialize = initialize;
  instance->used.next = instance->used.previous = &instance->used;
  instance->state = alignUp(instance->frame + model[ModelFrameBytes],
                            model[ModelStateAlignment]);
  char *scratch =
      alignUp(instance->state + model[ModelStateBytes], sizeof(Block));
  const int64_t *reservation = model + ModelWords;
  for (int64_t n = model[ModelReservationCount]; n > 0; --n, reservation += 2) {
    for (int64_t count = reservation[1]; count > 0; --count) {
      Block *block = (Block *)scratch;
      block->sizeClass = reservation[0];
      block->next = instance->unused[block->sizeClass];
      instance->unused[block->sizeClass] = block;
      scratch += getBlockBytes(reservation[0]);
    }
  }
  initialize(instance->state);
  return instance;
}

typedef enum { AllBlocks, BlocksOfThisCall, EarlierOutputs } Choice;

NO_INLINE static void releaseBlocks(Instance *instance, Choice choice) {
  for (Block *block = instance->used.next; block != &instance->used;) {
    Block *next = block->next;
    bool isNew = block->call == instance->call;
    if (choice == AllBlocks ||
        (choice == BlocksOfThisCall ? isNew : block->isLent && !isNew))
      release(instance, block + 1);
    block = next;
  }
}

void reset(Instance *instance) {
  if (!instance)
    return;
  releaseBlocks(instance, AllBlocks);
  __builtin_memset(instance->state, 0, instance->model[ModelStateBytes]);
  instance->initialize(instance->state);
  instance->needsReset = false;
  instance->message[0] = '\0';
}

void destroy(Instance *instance) {
  if (instance)
    releaseBlocks(instance, AllBlocks);
  free(instance);
}

const char *getError(const Instance *instance) {
  return instance ? instance->message : "the instance is null";
}

int needsReset(const Instance *instance) {
  return instance && instance->needsReset;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

/// A field of the header's structs. Only a dynamic tensor has `sizes`.
typedef struct {
  char *data;
  int64_t sizes[];
} Field;

/// As MLIR lays out a memref. The strides follow the sizes.
typedef struct {
  char *allocated, *data;
  int64_t offset, sizes[];
} Descriptor;

/// Passes the inputs in `frame` to an entry point, and leaves its results
/// there.
typedef void Invoker(char *frame, Instance *instance);

/// Walks through the ports of a table and the fields of a struct together.
typedef struct {
  const int64_t *port;
  Field *field;
} Cursor;

static void advance(Cursor *at) {
  int64_t rank = at->port[PortRank];
  at->field = (Field *)&at->field
                  ->sizes[at->port[PortKind] == DynamicTensor ? rank : 0];
  at->port += PortWords + rank;
}

NO_INLINE _Noreturn static void refuse(Instance *instance, const char *format,
                                       const char *name, int64_t a, int64_t b,
                                       int64_t c) {
  fail(instance, StatusBadArgument, format, (int64_t)name, a, b, c, 0, 0);
}

static void takeInput(Instance *instance, Cursor at, const char *name) {
  const int64_t *wanted = at.port + PortWords;
  const int64_t *sizes =
      at.port[PortKind] == DynamicTensor ? at.field->sizes : wanted;
  int64_t rank = at.port[PortRank], count = 1;
  Descriptor *tensor =
      (Descriptor *)(instance->frame + at.port[PortFrameOffset]);
  for (int64_t axis = rank - 1; axis >= 0; --axis) {
    int64_t size = sizes[axis];
    if (wanted[axis] >= 0 && size != wanted[axis])
      refuse(instance, "%s has size %lld along axis %lld, but must have %lld",
             name, size, axis, wanted[axis]);
    tensor->sizes[axis] = size;
    tensor->sizes[rank + axis] = count;
    if (size < 0 || __builtin_mul_overflow(count, size, &count) ||
        (uint64_t)count >> (ImpossibleSizeBits - 4))
      refuse(instance, "%s has the impossible size %lld along axis %lld", name,
             size, axis, 0);
  }
  if (!at.field->data && count)
    refuse(instance, "%s is a null pointer", name, 0, 0, 0);
  if (at.port[PortKind] == Scalar) {
    __builtin_memcpy(tensor, at.field->data, at.port[PortElementBytes]);
    return;
  }
  tensor->allocated = tensor->data = at.field->data;
  tensor->offset = 0;
}

static int64_t getStaticBytes(const int64_t *port) {
  int64_t bytes = port[PortElementBytes];
  for (int64_t axis = 0; axis < port[PortRank]; ++axis)
    bytes *= port[PortWords + axis];
  return bytes;
}

static void giveOutput(Instance *instance, Cursor at) {
  Descriptor *tensor =
      (Descriptor *)(instance->frame + at.port[PortFrameOffset]);
  if (at.port[PortKind] == DynamicTensor) {
    at.field->data = tensor->data;
    __builtin_memcpy(at.field->sizes, tensor->sizes,
                     sizeof(int64_t) * at.port[PortRank]);
    ((Block *)tensor->allocated - 1)->isLent = true;
    return;
  }
  bool isScalar = at.port[PortKind] == Scalar;
  __builtin_memcpy(at.field->data, isScalar ? (char *)tensor : tensor->data,
                   getStaticBytes(at.port));
  if (!isScalar)
    release(instance, tensor->allocated);
}

/// Returns only if the call succeeds. No output is written before that is sure.
NO_INLINE static void call(Instance *instance, void *inputs, void *outputs,
                           const int64_t *entry, const char *names,
                           Invoker *invoke) {
  if ((!inputs && entry[EntryInputCount]) ||
      (!outputs && entry[EntryOutputCount]))
    refuse(instance, "the struct of inputs or of outputs is a null pointer", "",
           0, 0, 0);
  Cursor at = {entry + EntryWords, inputs};
  for (int64_t n = entry[EntryInputCount]; n > 0; --n, advance(&at))
    takeInput(instance, at, names + at.port[PortNameOffset]);
  at.field = outputs;
  Cursor firstOutput = at;
  for (int64_t n = entry[EntryOutputCount]; n > 0; --n, advance(&at))
    if (at.port[PortKind] != DynamicTensor && !at.field->data &&
        getStaticBytes(at.port))
      refuse(instance, "%s is a null pointer; give it memory for %lld bytes",
             names + at.port[PortNameOffset], getStaticBytes(at.port), 0, 0);

  invoke(instance->frame, instance);

  at = firstOutput;
  for (int64_t n = entry[EntryOutputCount]; n > 0; --n, advance(&at))
    giveOutput(instance, at);
  // Only now, since they may have been this call's inputs.
  releaseBlocks(instance, EarlierOutputs);
}

/// Only a call that keeps no block afterwards may use the scratch memory.
NO_INLINE int run(Instance *instance, void *inputs, void *outputs,
                  const int64_t *model, const int64_t *entry, const char *names,
                  Invoker *invoke, int64_t usesScratch) {
  // The message belongs to the call that is running.
  if (!instance || __atomic_exchange_n(&instance->isBusy, 1, __ATOMIC_ACQUIRE))
    return StatusBadArgument;
  ++instance->call;
  instance->status = StatusOk;
  instance->message[0] = '\0';
  instance->usesScratch = usesScratch;
  instance->hasChangedState = false;
  if (_setjmp(instance->onFailure) == 0) {
    if (instance->model != model)
      refuse(instance,
             "the instance is one of another model with this prefix; give each "
             "model its own --symbol-prefix",
             "", 0, 0, 0);
    if (instance->needsReset)
      fail(instance, StatusNeedsReset,
           "an earlier call failed after it had changed the model's state; "
           "reset the instance",
           0, 0, 0, 0, 0, 0);
    call(instance, inputs, outputs, entry, names, invoke);
  } else if (instance->hasChangedState) {
    // The state may hold some of this call's blocks, so the reset frees them.
    instance->needsReset = true;
  } else {
    releaseBlocks(instance, BlocksOfThisCall);
  }
  int status = instance->status;
  __atomic_store_n(&instance->isBusy, 0, __ATOMIC_RELEASE);
  return status;
}
