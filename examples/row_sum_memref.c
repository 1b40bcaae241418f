// Calls a compiled ONNX model through MLIR's own C interface, with no header:
//
//   mlird compile examples/row_sum.onnx --emit obj -o row_sum.o
//   cc examples/row_sum_memref.c row_sum.o -lm -o row_sum

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  float *allocated, *data;
  int64_t offset, sizes[1], strides[1];
} Vector;

typedef struct {
  float *allocated, *data;
  int64_t offset, sizes[2], strides[2];
} Matrix;

void row_sum_main(Vector *sums, const Matrix *matrix);

int main(void) {
  float values[] = {1, 2, 3, 4, 10, 20, 30, 40, 0.5f, 0.25f, 0, -1};
  Matrix matrix = {values, values, 0, {3, 4}, {4, 1}};
  Vector sums;
  row_sum_main(&sums, &matrix);
  for (int64_t row = 0; row < sums.sizes[0]; ++row)
    printf("%g\n", sums.data[row]);
  free(sums.allocated);
  return 0;
}
