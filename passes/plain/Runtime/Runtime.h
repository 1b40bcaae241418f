//===- Runtime.h - What a plain library holds beside its model ----*- C -*-===//

// The build turns this folder into the LLVM dialect, as it does the code
// generator's runtime. Its state is global, as is that of a module in the LLVM
// dialect, so a library has one instance at a time.

#ifndef MLIRD_PASSES_PLAIN_RUNTIME_RUNTIME_H
#define MLIRD_PASSES_PLAIN_RUNTIME_RUNTIME_H

#include "passes/codegen/Library/Tables.h"
#include "passes/plain/Runtime/Layout.h"

#include <stdbool.h>
#include <stddef.h>

/// Dense and row-major. It is written to only while it has one reference.
typedef struct Tensor {
  char *data;
  int64_t rank, references, elementBytes;
  /// The tensor that holds `data`: this one, another, or null for a constant.
  struct Tensor *owner;
  struct Tensor *nextOutput;
  int64_t sizes[];
} Tensor;

_Static_assert(offsetof(Tensor, data) == 8 * TensorData, "see Layout.h");
_Static_assert(offsetof(Tensor, rank) == 8 * TensorRank, "see Layout.h");
_Static_assert(offsetof(Tensor, sizes) == 8 * TensorSizes, "see Layout.h");

// In Calls.c.
extern const unsigned char *unsetByte;
_Noreturn void fail(int64_t status, const char *format, int64_t a, int64_t b,
                    int64_t c, int64_t d, int64_t e, int64_t f);
void require(int64_t holds, const char *format, int64_t a, int64_t b);

// In Memory.c.
void *allocate(uint64_t bytes);
void deallocate(void *memory);
void deallocateAll(void);

// In Tensors.c.
void release(Tensor *tensor);

#endif // MLIRD_PASSES_PLAIN_RUNTIME_RUNTIME_H
