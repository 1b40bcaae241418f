//===- Calls.c - A call through the header, and its failure ---------------===//

#include "passes/codegen/Library/Runtime/Instance.h"

_Noreturn void abort(void);
int snprintf(char *, size_t, const char *, ...);
long write(int, const void *, size_t);
__attribute__((returns_twice)) int _setjmp(void *);
_Noreturn void _longjmp(void *, int);

NO_INLINE _Noreturn void fail(Instance *instance, int64_t status,
                              const char *format, int64_t a, int64_t b,
                              int64_t c, int64_t d, int64_t e, int64_t f) {
  char line[MessageBytes];
  char *message = isPlain(instance) ? line : instance->message;
  size_t size = snprintf(message, MessageBytes, format, a, b, c, d, e, f);
  if (!isPlain(instance)) {
    instance->status = status;
    _longjmp(instance->onFailure, 1);
  }
  size = size < MessageBytes ? size : MessageBytes - 1;
  line[size] = '\n';
  write(2, line, size + 1);
  abort();
}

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

NO_INLINE static int64_t countBytes(const int64_t *port, const int64_t *sizes) {
  int64_t bytes = port[PortElementBytes];
  for (int64_t axis = 0; axis < port[PortRank]; ++axis)
    bytes *= sizes[axis];
  return bytes;
}

static int64_t getStaticBytes(const int64_t *port) {
  return countBytes(port, port + PortWords);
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
  char *source = isScalar ? (char *)tensor : tensor->data;
  if (source != at.field->data)
    __builtin_memcpy(at.field->data, source, getStaticBytes(at.port));
  if (!isScalar && tensor->allocated)
    giveBack(instance, tensor->allocated);
}

/// The size of the caller's memory for a port, once the inputs are taken.
static uint64_t getGivenBytes(Cursor at, bool isInput) {
  if (at.port[PortKind] != DynamicTensor)
    return getStaticBytes(at.port);
  return isInput ? countBytes(at.port, at.field->sizes) : 0;
}

/// Where to compute a static output once the call can no longer fail: in the
/// caller's memory, unless another input or output shares that.
NO_INLINE char *findOutput(Instance *instance, int64_t number, char *scratch) {
  if (isPlain(instance))
    return scratch;
  int64_t inputCount = instance->entry[EntryInputCount];
  int64_t portCount = inputCount + instance->entry[EntryOutputCount];
  char *output = NULL;
  uint64_t outputBytes = 0;
  // The first round finds the output, and the second compares it.
  for (int round = 0; round < 2; ++round) {
    Cursor at = {instance->entry + EntryWords, instance->inputs};
    for (int64_t n = 0; n < portCount; ++n, advance(&at)) {
      if (n == inputCount)
        at.field = instance->outputs;
      uint64_t bytes = getGivenBytes(at, n < inputCount);
      uint64_t distance = (uintptr_t)at.field->data - (uintptr_t)output;
      if (n == inputCount + number)
        output = at.field->data, outputBytes = bytes;
      else if (round && bytes && (distance < outputBytes || -distance < bytes))
        return scratch;
    }
  }
  return output;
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

  instance->entry = entry;
  instance->inputs = inputs;
  instance->outputs = outputs;
  invoke(instance->frame, instance);

  at = firstOutput;
  for (int64_t n = entry[EntryOutputCount]; n > 0; --n, advance(&at))
    giveOutput(instance, at);
  // Only now, since they may have been this call's inputs.
  giveBackBlocks(instance, EarlierOutputs);
}

NO_INLINE int run(Instance *instance, void *inputs, void *outputs,
                  const int64_t *model, const int64_t *entry, const char *names,
                  Invoker *invoke) {
  if (!claim(instance))
    return StatusBadArgument;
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
    giveBackBlocks(instance, BlocksOfThisCall);
  }
  endCall(instance);
  return unclaim(instance);
}
