// Calls a compiled ONNX model:
//
//   mlird compile examples/row_sum.onnx --emit header -o row_sum.h
//   mlird compile examples/row_sum.onnx --emit obj -o row_sum.o
//   cc -I. examples/row_sum.c row_sum.o -lm -o row_sum

#include "row_sum.h"

#include <stdio.h>

int main(void) {
  mlird_row_sum_instance *model = mlird_row_sum_create();
  if (!model) {
    fputs("out of memory\n", stderr);
    return 1;
  }

  const float values[] = {1, 2, 3, 4, 10, 20, 30, 40, 0.5f, 0.25f, 0, -1};
  mlird_row_sum_inputs_main inputs = {.matrix = {values, {3, 4}}};
  mlird_row_sum_outputs_main outputs;
  mlird_status status = mlird_row_sum_run_main(model, &inputs, &outputs);
  if (status == MLIRD_OK) {
    // The sums have a dynamic size, so the instance owns them.
    for (int64_t row = 0; row < outputs.sums.sizes[0]; ++row)
      printf("%g\n", outputs.sums.data[row]);
  } else {
    fprintf(stderr, "%s\n", mlird_row_sum_error(model));
  }

  mlird_row_sum_destroy(model);
  return status == MLIRD_OK ? 0 : 1;
}
