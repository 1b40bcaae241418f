// Uses a model through its header, as C99 or as C++. test_programs.py writes
// case.h, which has one recorded call:
//
//   RUN, Inputs, Outputs        the entry point and its structs
//   set_inputs, set_outputs     fill the structs; `bad` chooses a mistake
//   write_outputs               writes the outputs' bytes to a file
//
// It prints the status and the message of each bad call.

#include "model.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "case.h"

#ifdef __cplusplus
extern "C" {
#endif
extern int64_t live_buffers, allocation_count, failing_allocation;
#ifdef __cplusplus
}
#endif

typedef struct {
  mlird_model_instance *instance;
  Memory memory;
  Outputs outputs;
} User;

static User users[2];

static mlird_status call(User *user, int bad) {
  Inputs inputs;
  set_inputs(&inputs, bad);
  set_outputs(&user->outputs, &user->memory);
  return RUN(user->instance, &inputs, &user->outputs);
}

static void save(User *user, const char *name) {
  FILE *file = fopen(name, "wb");
  write_outputs(&user->outputs, file);
  fclose(file);
}

static void *repeat(void *argument) {
  User *user = (User *)argument;
  for (int n = 0; n < 30; ++n) {
    mlird_model_reset(user->instance);
    assert(call(user, 0) == MLIRD_OK);
  }
  return NULL;
}

static void recover(User *user) {
  if (mlird_model_needs_reset(user->instance)) {
    assert(call(user, 0) == MLIRD_NEEDS_RESET);
    mlird_model_reset(user->instance);
  }
}

int main(void) {
  failing_allocation = 0;
  assert(!mlird_model_create());

  pthread_t threads[2];
  for (int n = 0; n < 2; ++n) {
    users[n].instance = mlird_model_create();
    pthread_create(&threads[n], NULL, repeat, &users[n]);
  }
  for (int n = 0; n < 2; ++n) {
    pthread_join(threads[n], NULL);
    save(&users[n], n ? "second.bin" : "first.bin");
  }

  User *user = &users[0];
  mlird_model_reset(user->instance);
  for (int bad = 1; bad <= MISTAKE_COUNT; ++bad) {
    mlird_status status = call(user, bad);
    printf("%d %s\n", (int)status, mlird_model_error(user->instance));
    recover(user);
  }

  // Each allocation of a call fails in turn. The reset frees the buffers that
  // earlier calls have left.
  int failures = 0;
  for (;; ++failures) {
    mlird_model_reset(user->instance);
    failing_allocation = allocation_count + failures;
    mlird_status status = call(user, 0);
    failing_allocation = -1;
    if (status == MLIRD_OK)
      break;
    assert(status == MLIRD_OUT_OF_MEMORY);
    assert(strstr(mlird_model_error(user->instance), "no memory for"));
    recover(user);
  }
  printf("%d\n", failures);
  save(user, "afterwards.bin");

  for (int n = 0; n < 2; ++n)
    mlird_model_destroy(users[n].instance);
  assert(live_buffers == 0);
  return 0;
}
