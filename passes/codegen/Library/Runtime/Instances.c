//===- Instances.c - The life of an instance ------------------------------===//

#include "passes/codegen/Library/Runtime/Instance.h"

static Instance *setUp(char *allocation) {
  Instance *instance = (Instance *)alignUp(allocation, BufferAlignment);
  __builtin_memset(instance, 0, sizeof(Instance));
  instance->allocation = allocation;
  instance->used.next = instance->used.previous = &instance->used;
  return instance;
}

Instance *create(const int64_t *model, Initializer *initialize) {
  char *allocation =
      calloc(1, BufferAlignment + sizeof(Instance) + model[ModelScratchBytes] +
                    model[ModelFrameBytes] + model[ModelStateAlignment] +
                    model[ModelStateBytes]);
  if (!allocation)
    return NULL;
  Instance *instance = setUp(allocation);
  instance->model = model;
  instance->initialize = initialize;
  instance->frame = instance->scratch + model[ModelScratchBytes];
  instance->state = alignUp(instance->frame + model[ModelFrameBytes],
                            model[ModelStateAlignment]);
  initialize(instance->state);
  return instance;
}

void reset(Instance *instance) {
  if (!instance)
    return;
  giveBackBlocks(instance, AllBlocks);
  freeIdleBlocks(instance);
  instance->mostTakenBytes = 0;
  __builtin_memset(instance->state, 0, instance->model[ModelStateBytes]);
  instance->initialize(instance->state);
  instance->needsReset = false;
  instance->message[0] = '\0';
}

NO_INLINE void destroy(Instance *instance) {
  if (!instance)
    return;
  dropThreads(instance);
  giveBackBlocks(instance, AllBlocks);
  freeIdleBlocks(instance);
  free(instance->allocation);
}

const char *getError(const Instance *instance) {
  return instance ? instance->message : "the instance is null";
}

int needsReset(const Instance *instance) {
  return instance && instance->needsReset;
}

//===----------------------------------------------------------------------===//
// The instance of a plain call
//===----------------------------------------------------------------------===//

/// Null while a call has it. Another call then makes its own.
static Instance *spare;

NO_INLINE Instance *takeSpare(uint64_t scratchBytes) {
  Instance *instance = __atomic_exchange_n(&spare, NULL, __ATOMIC_ACQUIRE);
  uint64_t bytes = BufferAlignment + sizeof(Instance) + scratchBytes;
  return instance ? instance : setUp(allocateOrFail(NULL, bytes, bytes, ""));
}

NO_INLINE void keepSpare(Instance *instance) {
  if (instance)
    endCall(instance);
  destroy(__atomic_exchange_n(&spare, instance, __ATOMIC_ACQ_REL));
}

/// Runs when the object is unloaded.
void dropSpare(void) { keepSpare(NULL); }
