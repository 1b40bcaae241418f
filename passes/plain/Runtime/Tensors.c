//===- Tensors.c - Tensors that are copied when a shared one is written ---===//

#include "passes/plain/Runtime/Runtime.h"

__attribute__((noinline)) static int64_t countElements(int64_t rank,
                                                       const int64_t *sizes) {
  int64_t count = 1;
  bool isEmpty = false, isTooLarge = false;
  for (int64_t axis = 0; axis < rank; ++axis) {
    require(sizes[axis] >= 0,
            "the sizes of a tensor are negative or far too large", 0, 0);
    isEmpty |= sizes[axis] == 0;
    isTooLarge |= __builtin_mul_overflow(count, sizes[axis], &count) ||
                  count >> (ImpossibleSizeBits - 8);
  }
  require(isEmpty || !isTooLarge,
          "the sizes of a tensor are negative or far too large", 0, 0);
  return count;
}

/// `dataBytes` follow the sizes in the same allocation.
__attribute__((noinline)) static Tensor *createHeader(int64_t elementBytes,
                                                      int64_t rank,
                                                      const int64_t *sizes,
                                                      int64_t dataBytes) {
  int64_t sizeBytes = (int64_t)sizeof(int64_t) * rank;
  int64_t headerBytes =
      ((int64_t)sizeof(Tensor) + sizeBytes + BufferAlignment - 1) &
      -BufferAlignment;
  Tensor *tensor = allocate(headerBytes + dataBytes);
  *tensor = (Tensor){
      (char *)tensor + headerBytes, rank, 1, elementBytes, tensor, NULL};
  __builtin_memcpy(tensor->sizes, sizes, sizeBytes);
  return tensor;
}

Tensor *createTensor(int64_t elementBytes, int64_t rank, const int64_t *sizes) {
  return createHeader(elementBytes, rank, sizes,
                      elementBytes * countElements(rank, sizes));
}

/// For elements that outlive the tensor, and are never written.
Tensor *wrap(char *data, int64_t elementBytes, int64_t rank,
             const int64_t *sizes) {
  Tensor *tensor = createHeader(elementBytes, rank, sizes, 0);
  tensor->data = data;
  tensor->owner = NULL;
  return tensor;
}

void retain(Tensor *tensor) {
  if (tensor)
    ++tensor->references;
}

__attribute__((noinline)) void release(Tensor *tensor) {
  if (!tensor || --tensor->references)
    return;
  if (tensor->owner != tensor)
    release(tensor->owner);
  deallocate(tensor);
}

/// Takes the reference, and gives one to the same values that no other shares.
Tensor *makeWritable(Tensor *tensor) {
  if (tensor->references == 1 && tensor->owner &&
      tensor->owner->references == 1)
    return tensor;
  int64_t bytes =
      tensor->elementBytes * countElements(tensor->rank, tensor->sizes);
  Tensor *own =
      createHeader(tensor->elementBytes, tensor->rank, tensor->sizes, bytes);
  __builtin_memcpy(own->data, tensor->data, bytes);
  release(tensor);
  return own;
}

/// Takes the reference. `format` is the message for other counts of elements.
Tensor *reshape(Tensor *tensor, int64_t rank, const int64_t *sizes,
                const char *format) {
  int64_t before = countElements(tensor->rank, tensor->sizes);
  int64_t after = countElements(rank, sizes);
  require(before == after, format, before, after);
  Tensor *view = wrap(tensor->data, tensor->elementBytes, rank, sizes);
  retain(view->owner = tensor->owner);
  release(tensor);
  return view;
}

__attribute__((noinline)) static void
copyRows(char *to, const char *from, int64_t elementBytes, int64_t rank,
         const int64_t *sizes, const int64_t *toStrides,
         const int64_t *fromStrides) {
  if (rank == 0 || (rank == 1 && *toStrides == 1 && *fromStrides == 1)) {
    __builtin_memmove(to, from, elementBytes * (rank ? *sizes : 1));
    return;
  }
  for (int64_t n = 0; n < *sizes; ++n)
    copyRows(to + n * *toStrides * elementBytes,
             from + n * *fromStrides * elementBytes, elementBytes, rank - 1,
             sizes + 1, toStrides + 1, fromStrides + 1);
}

/// `words` are the sizes, the strides of `to` and the strides of `from`.
void copy(char *to, const char *from, int64_t elementBytes, int64_t rank,
          const int64_t *words) {
  if (countElements(rank, words))
    copyRows(to, from, elementBytes, rank, words, words + rank,
             words + 2 * rank);
}

/// As MLIR lays out a memref of unknown rank. The strides follow the sizes.
typedef struct {
  int64_t rank;
  struct {
    char *allocated, *data;
    int64_t offset, sizes[];
  } *descriptor;
} Unranked;

/// Stands for memrefCopy, which upstream's lowering calls in MLIR's library.
void copyUnranked(int64_t elementBytes, Unranked *from, Unranked *to) {
  int64_t rank = from->rank;
  copyRows(to->descriptor->data + to->descriptor->offset * elementBytes,
           from->descriptor->data + from->descriptor->offset * elementBytes,
           elementBytes, rank, from->descriptor->sizes,
           to->descriptor->sizes + rank, from->descriptor->sizes + rank);
}

/// For math.ipowi.
int64_t raiseInteger(int64_t base, int64_t exponent) {
  if (exponent < 0) {
    require(base != 0, "math.ipowi: 0 has no negative power", 0, 0);
    if (base != 1 && base != -1)
      return 0;
  }
  uint64_t power = 1, square = base;
  for (uint64_t left = exponent; left; left >>= 1, square *= square)
    if (left & 1)
      power *= square;
  return (int64_t)power;
}
