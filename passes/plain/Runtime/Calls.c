//===- Calls.c - The instance, its calls and their failures ---------------===//

#include "passes/plain/Runtime/Runtime.h"

int snprintf(char *, size_t, const char *, ...);
__attribute__((returns_twice)) int _setjmp(void *);
_Noreturn void _longjmp(void *, int);

typedef void Initializer(void);
/// Calls an entry point with the header's two structs.
typedef void Invoker(void *inputs, void *outputs);

const unsigned char *unsetByte;
/// Null while there is no instance.
static Initializer *initialize;
/// Larger than any target's jmp_buf.
static _Alignas(16) char onFailure[1024];
static char message[2048];
static int lastStatus;
/// The outputs of dynamic size that the last call has lent its caller.
static Tensor *lentOutputs;

__attribute__((noinline)) _Noreturn void fail(int64_t status,
                                              const char *format, int64_t a,
                                              int64_t b, int64_t c, int64_t d,
                                              int64_t e, int64_t f) {
  snprintf(message, sizeof message, format, a, b, c, d, e, f);
  lastStatus = (int)status;
  _longjmp(onFailure, 1);
}

void require(int64_t holds, const char *format, int64_t a, int64_t b) {
  if (!holds)
    fail(StatusCheckFailed, format, a, b, 0, 0, 0, 0);
}

/// These two stand for puts and abort, which upstream makes of a cf.assert.
int keepMessage(const char *text) {
  return snprintf(message, sizeof message, "%s", text);
}

_Noreturn void failWithMessage(void) {
  if (!message[0])
    keepMessage("the code calls abort");
  lastStatus = StatusCheckFailed;
  _longjmp(onFailure, 1);
}

/// Takes the reference, and gives the elements.
char *lend(Tensor *output) {
  output->nextOutput = lentOutputs;
  lentOutputs = output;
  return output->data;
}

int run(void *instance, void *inputs, void *outputs, Invoker *invoke) {
  if (!instance)
    return StatusBadArgument;
  Tensor *earlier = lentOutputs;
  lentOutputs = NULL;
  message[0] = '\0';
  if (_setjmp(onFailure))
    return lastStatus;
  invoke(inputs, outputs);
  // Only now, since they may have been this call's inputs.
  for (Tensor *next; earlier; earlier = next) {
    next = earlier->nextOutput;
    release(earlier);
  }
  message[0] = '\0';
  return StatusOk;
}

/// Also frees what failed calls have left, and what the module never freed.
__attribute__((noinline)) void reset(void *instance) {
  if (!instance)
    return;
  deallocateAll();
  lentOutputs = NULL;
  message[0] = '\0';
  initialize();
}

void *create(Initializer *initializer, const unsigned char *byte) {
  if (initialize)
    return NULL;
  initialize = initializer;
  unsetByte = byte;
  reset(message);
  return message;
}

void destroy(void *instance) {
  if (!instance)
    return;
  deallocateAll();
  initialize = NULL;
}

const char *getError(const void *instance) {
  return instance ? message : "the instance is null";
}

int setThreads(void *instance, int count) {
  return instance && count > 0 ? StatusOk : StatusBadArgument;
}
