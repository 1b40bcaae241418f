// Calls compiled code where Python cannot: under an emulator. It is linked with
// one object and counting_allocator.c, and foreign_object.py talks to it.
//
// All numbers are 64-bit words. A request is the symbol and the count of inputs
// and of results, then each input's descriptor and bytes, and each result's
// rank and element size. The symbol, a descriptor and bytes follow their
// length. The reply is each input's bytes after the call; each result's
// descriptor, bytes and whether it could be freed; and the count of live
// buffers.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MaxArguments = 12, MaxResultWords = 1024 };

// Surplus arguments do no harm in these calling conventions.
typedef void Entry(void *, void *, void *, void *, void *, void *, void *,
                   void *, void *, void *, void *, void *);

void *__real_malloc(size_t size);
int release(char *memory);
void run_destructors(void);
extern _Atomic int64_t live_buffers;

static void require(int condition, const char *problem) {
  if (condition)
    return;
  fprintf(stderr, "foreign_caller: %s\n", problem);
  exit(1);
}

static int64_t read_word(void) {
  int64_t word;
  require(fread(&word, sizeof word, 1, stdin) == 1, "the request is cut off");
  return word;
}

// The process is short-lived, so these are never freed.
static void *read_block(int64_t *size) {
  *size = read_word();
  void *block = __real_malloc(*size + 1);
  require(fread(block, 1, *size, stdin) == *size, "the request is cut off");
  return block;
}

static void write_word(int64_t word) { fwrite(&word, sizeof word, 1, stdout); }

static void write_block(const void *block, int64_t size) {
  write_word(size);
  fwrite(block, 1, size, stdout);
}

static void serve_call(void) {
  int64_t size, returned[MaxResultWords], input_sizes[MaxArguments];
  void *slots[1 + MaxArguments] = {returned}, *inputs[MaxArguments];
  Entry *entry = (Entry *)dlsym(RTLD_DEFAULT, read_block(&size));
  require(entry != NULL, "no such entry point");
  int64_t input_count = read_word(), result_count = read_word();
  require(input_count < MaxArguments, "too many inputs");
  for (int n = 0; n < input_count; ++n) {
    void **descriptor = slots[1 + n] = read_block(&size);
    descriptor[0] = descriptor[1] = inputs[n] = read_block(&input_sizes[n]);
  }

  void **a = result_count ? slots : slots + 1;
  entry(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10],
        a[11]);

  for (int n = 0; n < input_count; ++n)
    write_block(inputs[n], input_sizes[n]);
  for (int64_t *descriptor = returned; result_count--;) {
    int64_t rank = read_word(), bytes = read_word(), words = 3 + 2 * rank;
    require(descriptor + words <= returned + MaxResultWords,
            "too many results");
    for (int axis = 0; axis < rank; ++axis)
      bytes *= descriptor[3 + axis];
    write_block(descriptor, words * sizeof *descriptor);
    write_block((void *)descriptor[1], bytes);
    write_word(release((char *)descriptor[0]));
    descriptor += words;
  }
  run_destructors();
  write_word(live_buffers);
  fflush(stdout);
}

int main(void) {
  while (ungetc(getchar(), stdin) != EOF)
    serve_call();
  return 0;
}
